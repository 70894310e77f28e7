// Our copy of Plotly, and all that we take from beyond its public interface.

import { element } from "./live.js";

// Streamlit may put a Plotly of its own on the window later, so we hold on to ours.
export const Plotly = await new Promise((resolve) => {
  const script = element("script", "", document.head);
  script.onload = () => resolve(window.Plotly);
  script.src = new URL("plotly.min.js", import.meta.url);
});

/** The axes' ranges, also in the middle of a drag. */
export const rangesOf = ({ _fullLayout: { xaxis, yaxis } }) => [xaxis.range, yaxis.range];

/** The plot area within the graph, in pixels: `{ l, t, w, h }`. */
export const areaOf = (graph) => graph._fullLayout._size;

/** Whether a pointer event is on the plot area, and not on the legend, an axis or a button. */
export const inArea = (event) => event.target.matches(".nsewdrag");
