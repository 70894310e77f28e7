// What the sliders show right now, shared with the plot without a trip to the server.

export const live = { state: null, redraw: () => {} };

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
