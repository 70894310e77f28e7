/** Marching squares: adds the line where a grid of `values` crosses `level` to the current path. */
export function traceContour(context, xs, ys, values, level) {
  const across = xs.length;
  for (let row = 0; row < ys.length - 1; row++) {
    for (let column = 0; column < across - 1; column++) {
      const at = row * across + column;
      const a = values[at] - level;
      const b = values[at + 1] - level;
      const c = values[at + across + 1] - level;
      const d = values[at + across] - level;
      if (a > 0 === b > 0 && b > 0 === c > 0 && c > 0 === d > 0) continue;

      const [left, right, low, high] = [xs[column], xs[column + 1], ys[row], ys[row + 1]];
      const corners = [[left, low, a], [right, low, b], [right, high, c], [left, high, d]];
      let started = false;
      corners.forEach(([x, y, from], index) => {
        const [nextX, nextY, to] = corners[(index + 1) % 4];
        if (from > 0 === to > 0) return;
        const share = from / (from - to);
        context[started ? "lineTo" : "moveTo"](x + share * (nextX - x), y + share * (nextY - y));
        started = !started;
      });
    }
  }
}
