// Draws the rows on two canvases: rare rows on every move of a slider, and the rest when they change.

import { traceContour } from "./contour.js";
import { count } from "./live.js";
import { marked } from "./marked.js";
import { Layer, sprite } from "./marks.js";

export const REMOVED_COLOUR = "#8A8F98";
const GREYED_COLOUR = "#A9ADB4";
const KEPT = 1;
const DROPPED = 2;
const REGION_ROWS = 20; // from this many, a selection is shown by greying out the other rows
const UNMARKED = { selected: [], kept: [], dropped: [] };

export class Rows {
  constructor(scene, canvases, textColour) {
    this.scene = scene;
    for (const name of ["x", "y", "group", "number", "score"]) {
      this[name] = scene.points.getChild(name).toArray();
    }
    this.rare = scene.pools[0].rows + scene.pools[1].rows; // the rare rows come first
    this.firstHard = scene.pools[0].rows;
    this.surfaces = [0, 1].map((pool) => scene[`surface${pool}`]?.getChild("log").toArray());
    [this.fixed, this.moving] = canvases.map((canvas) => new Layer(canvas));
    this.left = new Float32Array(this.x.length);
    this.top = new Float32Array(this.x.length);
    this.decisions = new Uint8Array(this.x.length);
    this.outside = new Uint8Array(this.x.length);
    // A row's look is its group's shape in its shade's colour.
    const shades = scene.shades?.getChild("shade").toArray();
    this.look = Uint8Array.from(this.group, (group, row) => 4 * (shades?.[row] ?? 0) + group);
    this.hidden = new Set();
    this.textColour = textColour;
  }

  /** `ranges` are the axes' ends, and the size is in CSS pixels. */
  setView([[x0, x1], [y0, y1]], width, height) {
    this.scale = devicePixelRatio;
    this.size = [width, height].map((length) => Math.max(1, Math.round(length * this.scale)));
    this.toLeft = (x) => ((x - x0) / (x1 - x0)) * this.size[0];
    this.toTop = (y) => ((y1 - y) / (y1 - y0)) * this.size[1];
    const { x, y, left, top } = this;
    for (let row = 0; row < x.length; row++) {
      left[row] = this.toLeft(x[row]);
      top[row] = this.toTop(y[row]);
    }
    this.makeSprites();
    this.drawn = null;
  }

  radius(rows, most) {
    return this.scale * Math.max(1.1, Math.min(most, 150 / Math.sqrt(rows)));
  }

  /** A look that the legend hides has no sprite. */
  makeSprites() {
    const { groups, paint } = this.scene;
    const rare = this.radius(this.rare, 4.2);
    this.sprites = (paint?.legend ?? [null]).flatMap((shade, at) =>
      groups.map(({ symbol, colour, rows }, index) => {
        if (this.hidden.has(index) || this.hidden.has(`shade ${at}`)) return null;
        if (index >= 2) return sprite(symbol, shade?.colour ?? colour, rare, 0.9);
        const opacity = (rows > 20000 ? 0.2 : 0.55) + (shade ? 0.2 : 0);
        return sprite(symbol, shade?.colour ?? colour, this.radius(rows, index ? 3.2 : 2.6), opacity);
      }),
    );
    this.greyed = groups.map(({ symbol, rows }) => sprite(symbol, GREYED_COLOUR, this.radius(rows, 2.6), 0.25));
    const cross = sprite("x-thin-open", REMOVED_COLOUR, Math.max(rare, 2 * this.scale));
    this.cross = this.hidden.has("removed") ? null : cross;
    this.ring = sprite("circle-open", this.textColour, 7 * this.scale, 0.5);
  }

  isRemoved(row) {
    if (this.decisions[row] || row >= this.rare) return this.decisions[row] === DROPPED;
    return row < this.firstHard ? row >= this.cutoffs[0] : row - this.firstHard >= this.cutoffs[1];
  }

  spriteOf(row) {
    const mark = this.isRemoved(row) ? this.cross : this.sprites[this.look[row]];
    return mark && this.outside[row] ? this.greyed[this.group[row]] : mark;
  }

  stamp(layer, rows, mark) {
    for (const row of rows) if (this.spriteOf(row)) layer.stamp(mark, this.left[row], this.top[row]);
  }

  draw(state) {
    const pools = state?.scene === this.scene.id ? state.pools : [];
    this.cutoffs = [0, 1].map((index) => pools[index]?.cutoff ?? Infinity);
    const marks = marked.scene === this.scene.id ? marked : UNMARKED;
    if (this.drawn !== marks.selected) this.drawFixed(marks);

    const { moving, left, top } = this;
    moving.begin(...this.size);
    for (let row = this.rare - 1; row >= 0; row--) {
      const mark = this.spriteOf(row);
      if (mark) moving.stamp(mark, left[row], top[row]);
    }
    if (!this.hidden.has("noise")) this.stamp(moving, this.scene.trueNoise, this.ring);
    moving.end();
    if (!this.hidden.has("threshold")) pools.forEach((pool, index) => this.drawThreshold(pool, index));
  }

  drawFixed({ selected, kept, dropped }) {
    const { fixed, left, top, decisions } = this;
    this.drawn = selected;
    decisions.fill(0);
    for (const row of kept) decisions[row] = KEPT;
    for (const row of dropped) decisions[row] = DROPPED;

    const region = selected.length >= REGION_ROWS;
    this.outside.fill(region);
    for (const row of selected) this.outside[row] = 0;

    const stampCommon = (row) => {
      const mark = row >= this.rare && this.spriteOf(row);
      if (mark) fixed.stamp(mark, left[row], top[row]);
    };
    fixed.begin(...this.size);
    for (let row = this.rare; row < left.length; row++) stampCommon(row);
    if (!region) {
      this.stamp(fixed, selected, sprite("circle", "#E69F00", 9 * this.scale, 0.55));
      this.stamp(fixed, selected, sprite("circle-open", this.textColour, 10 * this.scale));
    }
    selected.forEach(stampCommon);
    if (!this.hidden.has("decided")) {
      const decided = [...kept, ...dropped];
      this.stamp(fixed, decided, sprite("square-open", this.textColour, this.radius(decided.length / 4, 8)));
    }
    fixed.end();
  }

  drawThreshold({ cutoff, level }, index) {
    if (!cutoff) return;
    const { x, y, colour } = this.scene.pools[index];
    const { context } = this.moving;
    context.beginPath();
    traceContour(context, x.map(this.toLeft), y.map(this.toTop), this.surfaces[index], level);
    Object.assign(context, { strokeStyle: colour, lineWidth: 2.5 * this.scale, lineCap: "round" });
    context.stroke();
  }

  /** The shown row nearest to a point in CSS pixels, or -1 if none is within reach. */
  nearest(x, y) {
    let best = -1;
    let reach = (9 * this.scale) ** 2;
    for (let row = 0; row < this.x.length; row++) {
      const distance = (this.left[row] - x * this.scale) ** 2 + (this.top[row] - y * this.scale) ** 2;
      if (distance < reach && this.spriteOf(row)) [best, reach] = [row, distance];
    }
    return best;
  }

  /** The shown rows inside a polygon in axis units. */
  within(xs, ys) {
    const mask = new OffscreenCanvas(...this.size).getContext("2d", { willReadFrequently: true });
    xs.forEach((x, index) => mask.lineTo(this.toLeft(x), this.toTop(ys[index])));
    mask.fill("evenodd");
    const [width, height] = this.size;
    const { data } = mask.getImageData(0, 0, width, height);
    return [...this.x.keys()].filter((row) => {
      const [x, y] = [Math.floor(this.left[row]), Math.floor(this.top[row])];
      return x >= 0 && x < width && data[4 * (y * width + x) + 3] > 127 && this.spriteOf(row);
    });
  }

  describe(row) {
    const { groups, cellNames, cells } = this.scene;
    const fate = this.isRemoved(row) ? "Filtered out" : "Kept";
    return [
      `Row ${count(this.number[row])} · ${groups[this.group[row]].title}`,
      ...cellNames.map((name, at) => `${name}: ${cells.getChild(`${at}`).get(row)}`),
      `Doubt ${this.score[row].toFixed(2)} · ${[fate, "Kept by you", "Dropped by you"][this.decisions[row]]}`,
    ].join("\n");
  }
}
