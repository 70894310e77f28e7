// The part of the latent plot that Plotly draws: axes, legend, KDE contours and prior centres.

import { count } from "./live.js";
import { REMOVED_COLOUR } from "./rows.js";

// Each trace's `meta` names what its legend entry shows and hides.
const legendEntry = (name, meta, style) => ({
  type: "scatter", x: [null], y: [null], mode: "markers", name, meta, ...style,
});
const outlined = (symbol, color) => ({ marker: { symbol, color, size: 10, line: { width: 1.4, color } } });

/** Below this many pixels, a full legend would take a third of the plot. */
export const isNarrow = (width) => width < 560;

export function traces(scene, colours, narrow) {
  const groups = scene.groups.flatMap(({ title, colour: own, symbol, rows, surface }, index) => {
    if (!title) return [];
    const colour = scene.paint ? REMOVED_COLOUR : own;
    const legendgroup = `group ${index}`;
    const marker = { color: colour, symbol, size: 9 };
    const entry = legendEntry(`${title} (${count(rows)})`, index, { marker, legendgroup });
    if (!surface) return [entry];
    return [
      entry,
      {
        ...surface, type: "contour", legendgroup, showlegend: false, showscale: false, opacity: 0.75,
        contours: { coloring: "none", start: 0.15, end: 0.9, size: 0.25 },
        line: { color: colour, width: 1 }, hoverinfo: "skip",
      },
    ];
  });
  const [x, y] = [0, 1].map((axis) => scene.groups.map(({ centre }) => centre[axis]));
  return [
    ...groups,
    legendEntry("Filtered out", "removed", outlined("x-thin", REMOVED_COLOUR)),
    legendEntry("Threshold", "threshold", { showlegend: !narrow, mode: "lines", line: { color: colours.text, width: 2.5 } }),
    legendEntry("Prior centre", "centres", { showlegend: !narrow, x, y, hoverinfo: "none", ...outlined("cross-thin", colours.text) }),
    legendEntry("Decided", "decided", { showlegend: !narrow, ...outlined("square-open", colours.text) }),
    ...(scene.paint?.legend ?? []).flatMap(({ title, colour, drawn }, index) =>
      drawn ? [legendEntry(title, `shade ${index}`, { legend: "legend2", marker: { color: colour, size: 11 } })] : [],
    ),
    ...(scene.trueNoise.length ? [legendEntry("True noise", "noise", outlined("circle-open", colours.text))] : []),
  ];
}

export function layout(scene, colours, ranges, narrow) {
  const font = { size: narrow ? 10 : 13 };
  const axis = (index) => ({
    title: { text: scene.axes[index], standoff: 10 }, automargin: true, range: [...ranges[index]], zeroline: false,
    gridcolor: "rgba(128, 128, 128, 0.12)", linecolor: "rgba(128, 128, 128, 0.4)", mirror: true,
  });
  return {
    xaxis: axis(0),
    yaxis: axis(1),
    margin: { l: 52, r: 34, t: 10, b: 46 },
    paper_bgcolor: "rgba(0, 0, 0, 0)",
    plot_bgcolor: "rgba(0, 0, 0, 0)",
    font: { color: colours.text, family: colours.font, size: 13 },
    legend: {
      font, orientation: "h", y: 1.01, yanchor: "bottom", traceorder: "normal", itemdoubleclick: false,
      x: narrow ? -0.2 : 0, xanchor: "left", // over the axis' labels, which makes room for two columns
    },
    legend2: {
      title: { text: scene.paint?.title }, orientation: "h", x: 0, y: 0, yref: "container", yanchor: "bottom",
      font, itemdoubleclick: false,
    },
    modebar: { orientation: "v", bgcolor: "rgba(0, 0, 0, 0)", color: REMOVED_COLOUR, activecolor: colours.text },
    dragmode: "pan",
    hovermode: false,
  };
}

/** Axis ranges that hold every row and centre, with room for the contours. */
export function fullRanges(scene, rows) {
  return [rows.x, rows.y].map((values, axis) => {
    const centres = scene.groups.map(({ centre }) => centre[axis]);
    const low = values.reduce((a, b) => Math.min(a, b), Math.min(...centres) - 0.3);
    const high = values.reduce((a, b) => Math.max(a, b), Math.max(...centres) + 0.3);
    const margin = 0.12 * (high - low);
    return [low - margin, high + margin];
  });
}
