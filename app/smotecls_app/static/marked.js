// The selected and decided rows. They come apart from the scene, which is large and sent once.

import { live } from "./live.js";

/** Row masks travel as base64, eight rows to a byte. */
export function pack(rows, size) {
  const bytes = new Uint8Array(Math.ceil(size / 8));
  for (const row of rows) bytes[row >> 3] |= 1 << (row & 7);
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function unpack(text) {
  const bytes = atob(text);
  const rows = [];
  for (let row = 0; row < 8 * bytes.length; row++) {
    if ((bytes.charCodeAt(row >> 3) >> (row & 7)) & 1) rows.push(row);
  }
  return rows;
}

export const marked = { scene: null };

export function show({ data: { scene, selected, kept, dropped } }) {
  const version = [scene, selected, kept, dropped].join();
  if (version === marked.version) return;
  Object.assign(marked, { version, scene, selected: unpack(selected), kept: unpack(kept), dropped: unpack(dropped) });
  live.redraw();
}
