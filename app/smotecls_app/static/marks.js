// Stamps marks straight into a canvas's pixels: drawing paths is too slow for 200,000 rows.

const OUTLINES = {
  square: [[-0.85, -0.85], [0.85, -0.85], [0.85, 0.85], [-0.85, 0.85]],
  "triangle-up": [[0, -1.2], [1.15, 0.85], [-1.15, 0.85]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
};

/** A mark as a list of pixels. Symbols have Plotly's names, so that the legend matches. */
export function sprite(symbol, colour, radius, opacity = 1) {
  const half = Math.ceil(1.3 * radius + 1);
  const size = 2 * half + 1;
  const context = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
  context.translate(size / 2, size / 2);
  context.fillStyle = context.strokeStyle = colour;
  context.lineWidth = Math.min(1.4 * devicePixelRatio, radius / 2);
  const [shape, open] = symbol.split(/-(?=open)/);
  if (shape === "x-thin") {
    for (const side of [-0.8, 0.8]) {
      context.moveTo(-0.8 * radius, side * radius);
      context.lineTo(0.8 * radius, -side * radius);
    }
  } else if (shape === "circle") {
    context.arc(0, 0, radius, 0, 2 * Math.PI);
  } else {
    for (const [x, y] of OUTLINES[shape]) context.lineTo(x * radius, y * radius);
    context.closePath();
  }
  if (open) context.stroke();
  else context.fill();

  const { data } = context.getImageData(0, 0, size, size);
  const pixels = [];
  let strongest = 0;
  for (let at = 0; at < size * size; at++) {
    const alpha = data[4 * at + 3];
    if (alpha > data[4 * strongest + 3]) strongest = at;
    if (alpha > 24) pixels.push((at % size) - half, Math.floor(at / size) - half, alpha * opacity);
  }
  const rgb = new Uint32Array(data.buffer)[strongest] & 0xffffff;
  return { half, rgb, pixels: Int32Array.from(pixels) };
}

export class Layer {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  begin(width, height) {
    if (this.image?.width !== width || this.image.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.image = this.context.createImageData(width, height);
      this.pixels = new Uint32Array(this.image.data.buffer);
      [this.width, this.height] = [width, height];
    }
    this.pixels.fill(0);
  }

  stamp({ half, rgb, pixels: mark }, x, y) {
    const { width, height, pixels } = this;
    if (!(x >= half && y >= half && x < width - half && y < height - half)) return;
    const centre = (y | 0) * width + (x | 0);
    for (let at = 0; at < mark.length; at += 3) {
      const where = centre + mark[at + 1] * width + mark[at];
      const below = pixels[where] >>> 24;
      const alpha = mark[at + 2];
      // A faint edge thickens what is below, but does not recolour it.
      const colour = 2 * alpha >= below ? rgb : pixels[where] & 0xffffff;
      pixels[where] = ((below + ((alpha * (255 - below)) >> 8)) << 24) | colour;
    }
  }

  end() {
    this.context.putImageData(this.image, 0, 0);
  }
}
