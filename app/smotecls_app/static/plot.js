// The latent plot: Plotly's figure over the canvases of rows, with hover, picking and export.

import { fullRanges, isNarrow, layout, traces } from "./figure.js";
import { element, live, token } from "./live.js";
import { pack } from "./marked.js";
import { areaOf, inArea, Plotly, rangesOf } from "./plotly.js";
import { Rows } from "./rows.js";

let shown = null;

export function show({ parentElement, data, setStateValue }) {
  const style = getComputedStyle(parentElement);
  const [text, background, font] = ["text-color", "background-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`).trim(),
  );
  const sameScene = shown?.scene.id === data.id && shown.root.parentNode === parentElement;
  if (!sameScene || shown.colours.text !== text || shown.scene.colouring !== data.colouring) {
    const ranges = sameScene ? rangesOf(shown.graph) : null;
    shown?.remove();
    shown = new LatentPlot(parentElement, data, { text, background, font }, ranges);
  }
  shown.send = (picked) => setStateValue("picked", picked);
}

class LatentPlot {
  constructor(parent, scene, colours, ranges) {
    Object.assign(this, { scene, colours });
    this.root = element("div", "sc-plot", parent);
    Object.assign(this.root, { role: "group", ariaLabel: "Latent plot. The Suspects table lists its rows." });
    this.canvases = ["sc-common", "sc-rare"].map((name) => element("canvas", name, this.root));
    this.graph = element("div", "sc-graph", this.root);
    this.tip = Object.assign(element("div", "sc-tip", this.root), { hidden: true });
    this.rows = new Rows(scene, this.canvases, colours.text);
    this.full = fullRanges(scene, this.rows);

    const button = (name, icon, click) => ({ name, title: name, icon: Plotly.Icons[icon], click });
    const narrow = (this.narrow = isNarrow(this.root.offsetWidth || Infinity));
    Plotly.newPlot(this.graph, traces(scene, colours, narrow), layout(scene, colours, ranges ?? this.full, narrow), {
      scrollZoom: true, displayModeBar: true, displaylogo: false, showSendToCloud: false,
      doubleClick: false, showTips: false,
      modeBarButtons: [
        ["pan2d", "zoom2d", "lasso2d"],
        ["zoomIn2d", "zoomOut2d", button("Show everything", "home", () => this.resetZoom())],
        [button("Save as a picture", "camera", () => this.savePicture())],
      ],
    }).then(() => this.root.isConnected && this.listen());
  }

  listen() {
    const { graph, rows, root } = this;
    live.redraw = () => {
      this.frame ??= requestAnimationFrame(() => {
        this.frame = null;
        rows.draw(live.state);
      });
    };
    graph.on("plotly_afterplot", () => this.place());
    graph.on("plotly_relayout", () => this.place());
    graph.on("plotly_relayouting", () => this.place());
    graph.on("plotly_doubleclick", () => this.resetZoom());
    graph.on("plotly_selected", (event) => {
      if (!event?.lassoPoints) return;
      this.pick(rows.within(event.lassoPoints.x, event.lassoPoints.y));
      Plotly.update(graph, { selectedpoints: null }, { selections: [] });
    });
    root.onpointermove = (event) => this.hover(event);
    root.onpointerleave = () => (this.tip.hidden = true);
    root.onclick = (event) => {
      if (!inArea(event)) return;
      const row = this.rowAt(event);
      this.pick(row < 0 ? [] : [row]);
    };
    this.resizes = new ResizeObserver(() => root.offsetWidth && this.resize());
    this.resizes.observe(root);
    this.place();
  }

  resize() {
    const { graph, scene, colours } = this;
    const narrow = isNarrow(this.root.offsetWidth);
    if (narrow !== this.narrow) {
      this.narrow = narrow;
      Plotly.react(graph, traces(scene, colours, narrow), layout(scene, colours, rangesOf(graph), narrow));
    }
    Plotly.Plots.resize(graph);
  }

  /** Also says which half the rows lie in, so that their card can stand on the other. */
  pick(picked) {
    const { left, size, x } = this.rows;
    const right = picked.reduce((sum, row) => sum + left[row], 0) > (picked.length * size[0]) / 2;
    this.send({ id: token(), scene: this.scene.id, bits: pack(picked, x.length), right });
  }

  /** Lays the canvases under Plotly's plot area, and draws the rows for its current view. */
  place() {
    const { l, t, w, h } = (this.area = areaOf(this.graph));
    const hidden = this.graph.data.filter((trace) => trace.visible === "legendonly").map((trace) => trace.meta);
    const view = JSON.stringify([rangesOf(this.graph), l, t, w, h, hidden]);
    if (view === this.view) return;
    this.view = view;
    for (const { style } of this.canvases) {
      Object.assign(style, { left: `${l}px`, top: `${t}px`, width: `${w}px`, height: `${h}px` });
    }
    this.rows.hidden = new Set(hidden);
    this.rows.setView(rangesOf(this.graph), w, h);
    this.rows.draw(live.state);
  }

  resetZoom() {
    Plotly.relayout(this.graph, { "xaxis.range": [...this.full[0]], "yaxis.range": [...this.full[1]] });
  }

  rowAt({ clientX, clientY }) {
    const { left, top } = this.canvases[0].getBoundingClientRect();
    return this.rows.nearest(clientX - left, clientY - top);
  }

  hover(event) {
    const row = inArea(event) && !event.buttons ? this.rowAt(event) : -1;
    this.tip.hidden = row < 0;
    if (row < 0) return;
    const { left, top, width, height } = this.root.getBoundingClientRect();
    this.tip.textContent = this.rows.describe(row);
    const [x, y] = [event.clientX - left, event.clientY - top];
    const beside = (at, room) => (at > room / 2 ? `calc(${at - 14}px - 100%)` : `${at + 14}px`);
    this.tip.style.translate = `${beside(x, width)} ${beside(y, height)}`;
  }

  async savePicture() {
    const { offsetWidth: width, offsetHeight: height } = this.graph;
    const figure = new Image();
    figure.src = await Plotly.toImage(this.graph, { format: "png", width, height, scale: 2 });
    await figure.decode();
    const context = new OffscreenCanvas(2 * width, 2 * height).getContext("2d");
    context.scale(2, 2);
    context.fillStyle = this.colours.background;
    context.fillRect(0, 0, width, height);
    const { l, t, w, h } = this.area;
    for (const canvas of this.canvases) context.drawImage(canvas, l, t, w, h);
    context.drawImage(figure, 0, 0, width, height);
    const href = URL.createObjectURL(await context.canvas.convertToBlob());
    Object.assign(document.createElement("a"), { href, download: "latent-space.png" }).click();
    URL.revokeObjectURL(href);
  }

  remove() {
    live.redraw = () => {};
    this.resizes?.disconnect();
    Plotly.purge(this.graph);
    this.root.remove();
  }
}
