// What the sliders show right now, shared with the plot without a trip to the server.

export const live = { state: null, redraw: () => {}, flush: () => {} };

export function publish(state) {
  live.state = state;
  live.redraw();
}

export function element(tag, className, parent, text = "") {
  const made = document.createElement(tag);
  made.className = className;
  made.textContent = text;
  parent.append(made);
  return made;
}

export const count = (number) => number.toLocaleString("en-US");

export const token = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** The address of something that belongs to this visitor's work. */
export const ofWork = (key, path) => new URL(`work/${key}/${path}`, import.meta.url);

export const pause = (ms) => new Promise((done) => setTimeout(done, ms));
