// Keeps the work's key in the address, and says when the server is out of reach.

import { element, ofWork, pause, token } from "./live.js";

const BEAT_MS = 2_000;
const PATIENT_BEATS = 6; // the longer a cut, the longer Streamlit waits before it tries again
const ANSWER_MS = 15_000;
const VIEW_PX = 600;
const COPY = "smotecls";

let latest = null;

export function show(component) {
  const { parameter, work, open, lost, copy } = component.data;
  // On a new connection Streamlit sends the address that the page was loaded with, not today's.
  if (latest?.data.open && latest.data.work !== work) return location.reload();
  // Streamlit gives its theme to components only.
  const background = getComputedStyle(component.parentElement).getPropertyValue("--st-background-color");
  document.body.style.setProperty("--sc-background", background);
  const first = !latest;
  latest = component;
  const address = new URL(location);
  if (first) {
    watch();
    const saved = lost && JSON.parse(storage((held) => held.getItem(COPY)) ?? "null");
    if (saved && saved.work === address.searchParams.get(parameter)) component.setStateValue("recovered", saved);
  }
  if (copy) storage((held) => held.setItem(COPY, JSON.stringify({ ...copy, work })));
  if (open && address.searchParams.get(parameter) !== work) {
    address.searchParams.set(parameter, work);
    history.replaceState(history.state, "", address);
  }
  if (open) import("./plot.js"); // so that Plotly is ready by the time that training is done
}

/** The tab's own storage may be forbidden, or full. */
function storage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

// The views lie under the plot, so one that is chosen near the window's edge is brought up.
document.addEventListener("click", ({ target }) => {
  const tabs = target.closest?.("[role=tab]")?.closest("[role=tablist]");
  if (tabs && innerHeight - tabs.getBoundingClientRect().top < VIEW_PX) tabs.scrollIntoView();
});

async function watch() {
  const banner = Object.assign(element("p", "sc-offline", document.body), { role: "status" });
  let waited = 0;
  for (;;) {
    await pause(BEAT_MS);
    const { work, tab } = latest.data;
    const signal = AbortSignal.timeout(ANSWER_MS);
    const response = await fetch(ofWork(work, `tabs/${tab}`), { signal }).catch(() => null);
    if (work !== latest.data.work || tab !== latest.data.tab) continue;
    if (response?.status === 410) return location.reload();
    const answer = response?.ok && (await response.json().catch(() => null));
    banner.textContent = answer?.connected
      ? ""
      : "No connection to smotecls. Your work is safe while it runs, and this page keeps trying.";
    // After a long cut Streamlit connects afresh, and would ignore the user's next click.
    waited = answer && !answer.connected ? waited + 1 : 0;
    if (waited) latest.setStateValue("nudge", token());
    if (waited > PATIENT_BEATS) return location.reload();
  }
}
