// Brings the place where it is mounted into view, once for each id.

const revealed = new Set();

export function show({ parentElement, data: { id } }) {
  if (!revealed.has(id)) parentElement.scrollIntoView({ block: "nearest" });
  revealed.add(id);
}
