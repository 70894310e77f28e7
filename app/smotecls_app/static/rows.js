// Draws the rows on two canvases: common rows when the view changes, rare rows on every move.

import { traceContour } from "./contour.js";
import { Layer, sprite } from "./marks.js";

export const REMOVED_COLOUR = "#8A8F98";
const PINNED_KEEP = 1;
const PINNED_DROP = 2;

export class Rows {
  constructor(scene, canvases, textColour) {
    this.scene = scene;
    for (const name of ["x", "y", "group", "number", "score"]) {
      this[name] = scene.points.getChild(name).toArray();
    }
    this.rare = scene.pools[0].rows + scene.pools[1].rows; // the rare rows come first
    this.surfaces = [0, 1].map((pool) => scene[`surface${pool}`]?.getChild("log").toArray());
    [this.fixed, this.moving] = canvases.map((canvas) => new Layer(canvas));
    this.left = new Float32Array(this.x.length);
    this.top = new Float32Array(this.x.length);
    this.pins = new Uint8Array(this.rare);
    this.hidden = new Set();
    this.textColour = textColour;
  }

  /** `ranges` are the axes' ends, and the size is in CSS pixels. */
  setView([[x0, x1], [y0, y1]], width, height) {
    this.scale = devicePixelRatio;
    this.size = [width, height].map((length) => Math.max(1, Math.round(length * this.scale)));
    this.toLeft = (x) => ((x - x0) / (x1 - x0)) * this.size[0];
    this.toTop = (y) => ((y1 - y) / (y1 - y0)) * this.size[1];
    const { x, y, left, top, group, fixed } = this;
    for (let row = 0; row < x.length; row++) {
      left[row] = this.toLeft(x[row]);
      top[row] = this.toTop(y[row]);
    }
    this.makeSprites();
    fixed.begin(...this.size);
    for (let row = this.rare; row < x.length; row++) {
      if (!this.hidden.has(group[row])) fixed.stamp(this.sprites[group[row]], left[row], top[row]);
    }
    fixed.end();
  }

  makeSprites() {
    const radius = (rows, most) => this.scale * Math.max(1.1, Math.min(most, 150 / Math.sqrt(rows)));
    const rare = radius(this.rare, 4.2);
    this.sprites = this.scene.groups.map(({ symbol, colour, rows }, index) =>
      index < 2
        ? sprite(symbol, colour, radius(rows, index ? 3.2 : 2.6), rows > 20000 ? 0.2 : 0.55)
        : sprite(symbol, colour, rare, 0.9),
    );
    this.cross = sprite("x-thin-open", REMOVED_COLOUR, Math.max(rare, 2 * this.scale));
    this.ring = sprite("circle-open", this.textColour, 7 * this.scale, 0.5);
    this.frame = sprite("square-open", this.textColour, 8 * this.scale);
    this.halo = sprite("circle", "#E69F00", 9 * this.scale, 0.5);
  }

  isRemoved(row) {
    if (this.pins[row] || !this.state) return this.pins[row] === PINNED_DROP;
    const first = this.scene.pools[0].rows;
    const { pools } = this.state;
    return row < first ? row >= pools[0].cutoff : row - first >= pools[1].cutoff;
  }

  isShown(row) {
    if (row < this.rare && this.isRemoved(row)) return !this.hidden.has("removed");
    return !this.hidden.has(this.group[row]);
  }

  draw(state) {
    this.state = state?.scene === this.scene.id ? state : null;
    const { pinnedKeep = [], pinnedDrop = [], selected = [], pools = [] } = this.state ?? {};
    this.pins.fill(0);
    for (const row of pinnedKeep) this.pins[row] = PINNED_KEEP;
    for (const row of pinnedDrop) this.pins[row] = PINNED_DROP;

    const { moving, left, top, group } = this;
    const decorate = (rows, mark) => {
      for (const row of rows) if (this.isShown(row)) moving.stamp(mark, left[row], top[row]);
    };
    moving.begin(...this.size);
    decorate(selected, this.halo);
    for (let row = this.rare - 1; row >= 0; row--) {
      if (!this.isShown(row)) continue;
      moving.stamp(this.isRemoved(row) ? this.cross : this.sprites[group[row]], left[row], top[row]);
    }
    if (!this.hidden.has("noise")) decorate(this.scene.trueNoise, this.ring);
    if (!this.hidden.has("pinned")) decorate([...pinnedKeep, ...pinnedDrop], this.frame);
    moving.end();
    if (!this.hidden.has("threshold")) pools.forEach((pool, index) => this.drawThreshold(pool, index));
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

  /** The shown row within reach of a point in CSS pixels, or -1. Rare rows come before others. */
  nearest(x, y) {
    let best = -1;
    let reach = (9 * this.scale) ** 2;
    for (let row = 0; row < this.x.length && !(row === this.rare && best >= 0); row++) {
      const distance = (this.left[row] - x * this.scale) ** 2 + (this.top[row] - y * this.scale) ** 2;
      if (distance < reach && this.isShown(row)) [best, reach] = [row, distance];
    }
    return best;
  }

  /** The numbers of the shown rare rows inside a polygon in axis units. */
  within(xs, ys) {
    const path = new Path2D();
    xs.forEach((x, index) => path.lineTo(this.toLeft(x), this.toTop(ys[index])));
    const { context } = this.moving;
    const inside = (row) => this.isShown(row) && context.isPointInPath(path, this.left[row], this.top[row]);
    return [...this.number.subarray(0, this.rare)].filter((_, row) => inside(row));
  }

  describe(row) {
    const lines = [`Row ${this.number[row]}`, this.scene.groups[this.group[row]].title];
    lines.push(`Doubt ${this.score[row].toFixed(2)}`);
    if (row < this.rare) {
      lines.push((this.isRemoved(row) ? "Filtered out" : "Kept") + (this.pins[row] ? " (pinned)" : ""));
    }
    return lines.join("\n");
  }
}
