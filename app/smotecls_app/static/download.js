// A download button. Python starts on the file when it sees the click's ticket.

import { element, live, ofWork, pause, token } from "./live.js";

const PATIENCE_MS = 120_000; // without any sign of the work
const RETRY_MS = 400;

export function show({ parentElement, data, setStateValue }) {
  const view = (parentElement.download ??= build(parentElement));
  view.data = data;
  view.button.textContent = data.label;
  view.button.disabled = data.disabled;
  view.button.classList.toggle("sc-primary", data.primary);
  view.button.onclick = async () => {
    if (view.ticket) return;
    live.flush();
    setStateValue("ticket", (view.ticket = token()));
    view.error.textContent = "";
    view.error.textContent = await follow(view, ofWork(data.work, `downloads/${view.ticket}`));
    view.ticket = null;
    view.status.hidden = true;
    if (view.error.textContent) view.error.scrollIntoView({ block: "nearest" });
  };
}

function build(parent) {
  const root = element("div", "sc-download", parent);
  const button = element("button", "sc-button", root);
  const status = Object.assign(element("div", "sc-status", root), { role: "status", hidden: true });
  element("progress", "", status);
  const [step, cancel] = [element("span", "", status), element("button", "sc-link", status, "Cancel")];
  const error = Object.assign(element("p", "sc-error", root), { role: "alert" });
  return { button, status, step, cancel, error };
}

/** Saves the file once it is ready. Returns why not, if it never is. */
async function follow(view, address) {
  const started = Date.now();
  let [heard, cancelled] = [started, false];
  view.cancel.onclick = () => (cancelled = true);
  while (Date.now() - heard < PATIENCE_MS) {
    const response = await fetch(address, { method: cancelled ? "DELETE" : "GET" }).catch(() => null);
    if (response?.status === 204 || (cancelled && !response)) return "The download was cancelled.";
    if (response?.status === 410) return "The server no longer has this table.";
    const answer = response?.ok ? await response.json().catch(() => ({})) : await pause(RETRY_MS);
    if (answer?.error) return answer.error;
    if (answer?.ready && !cancelled) {
      Object.assign(document.createElement("a"), { href: `${address}/file`, download: view.data.name }).click();
      return "";
    }
    if (answer?.step) heard = Date.now();
    const seconds = Math.round((Date.now() - started) / 1000);
    view.step.textContent = `${answer?.step ?? "Waiting for the server"}, ${seconds} s`;
    if (view.status.hidden) {
      view.status.hidden = false;
      view.status.scrollIntoView({ block: "nearest" });
    }
  }
  return "The server did not answer. Reload the page, and try again.";
}
