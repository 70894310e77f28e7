// An error that follows from a click, brought into view.

import { element } from "./live.js";

export function show({ parentElement, data }) {
  const alert = parentElement.querySelector(".sc-error") ?? element("p", "sc-error", parentElement);
  Object.assign(alert, { role: "alert", textContent: data.text });
  alert.scrollIntoView({ block: "nearest" });
}
