// Keeps the work's key in the address, and says when the server is out of reach.

import { element, ofWork, pause, token } from "./live.js";

const BEAT_MS = 2_000;
const ANSWER_MS = 15_000;

let latest = null;

export function show(component) {
  const { parameter, work, open } = component.data;
  // On a new connection Streamlit sends the address that the page was loaded with, not today's.
  if (latest?.data.open && latest.data.work !== work) return location.reload();
  if (!latest) watch();
  latest = component;
  if (open) {
    const address = new URL(location);
    address.searchParams.set(parameter, work);
    history.replaceState(history.state, "", address);
    import("./plot.js"); // so that Plotly is ready by the time that training is done
  }
}

async function watch() {
  const banner = Object.assign(element("p", "sc-offline", document.body), { role: "status" });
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
    if (answer && !answer.connected) latest.setStateValue("nudge", token());
  }
}
