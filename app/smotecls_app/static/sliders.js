// The sliders and counts. Every number is looked up in tables that Python sent.

import { count, element, live, publish, token } from "./live.js";

const ARROWS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
const percent = (share) => `${Number((100 * share).toFixed(1))}%`;

let panel = null;
let moves = new Map(); // made here, and not yet seen in Python's data
let lastEvent = null;
let unsent = false; // a slider has moved since the last event

export function show({ parentElement, data, setStateValue }) {
  if (panel?.root.parentNode !== parentElement || panel.sliders.length !== data.thresholds.length + 1) {
    panel?.root.remove();
    panel = build(parentElement, data);
    moves = new Map();
    unsent = false;
  }
  if (data.applied === lastEvent && !unsent) moves.clear();
  Object.assign(panel, { data, setStateValue });
  live.flush = send;
  refresh();
}

function send() {
  if (!unsent || !panel.root.isConnected) return;
  unsent = false;
  lastEvent = token();
  panel.setStateValue("moved", { id: lastEvent, moves: [...moves.values()] });
}

function build(parent, data) {
  const root = element("div", "sc-panel", parent);
  const sliders = data.thresholds.map((_, index) =>
    slider(root, 0.1, () => panel.data.thresholds[index]),
  );
  const advice = element("p", "sc-note", root);
  sliders.push(slider(root, 1, () => panel.data.ratio));
  const counts = element("dl", "sc-counts", root);
  const tiles = Object.fromEntries(
    ["kept", "removed", "new"].map((name) => {
      const tile = element("div", "", counts);
      element("dt", "", tile, { kept: "Rare rows kept", removed: "Removed", new: "Synthetic" }[name]);
      const value = element("dd", "", tile);
      value.dataset.count = name;
      return [name, value];
    }),
  );
  const total = element("p", "sc-note", root);
  total.dataset.count = "total";
  const truth = element("p", "sc-truth", root);
  return { root, sliders, advice, tiles, total, truth };
}

function slider(root, step, table) {
  const box = element("div", "sc-slider", root);
  const head = element("div", "sc-head", box);
  const [title, share] = [element("span", "", head), element("b", "", head)];
  const track = element("div", "sc-track", box);
  const input = Object.assign(element("input", "", track), { type: "range", min: 0, max: 100, step });
  const mark = element("span", "sc-mark", track);
  const foot = element("div", "sc-foot", box);
  const [detail, reset] = [element("span", "", foot), element("button", "", foot)];

  const key = () => `${table().field} ${table().field === "ratio" ? "" : panel.data.label}`;
  function move(value) {
    moves.set(key(), { field: table().field, label: panel.data.label, value });
    unsent = true;
    refresh();
  }
  const read = () => move(Math.max(Math.round(input.value * 10) / 1000, table().field === "ratio" ? 0.01 : 0));
  input.oninput = read;
  // A drag that ends where it began fires no change event.
  input.onchange = input.onpointerup = input.onblur = send;
  input.onkeydown = (event) => {
    if (!(event.key in ARROWS) || event.shiftKey) return;
    event.preventDefault();
    input.value = Number(input.value) + ARROWS[event.key];
    read();
    send();
  };
  reset.onclick = () => {
    move("auto");
    send();
  };

  /** The slider's value, and where its numbers stand in Python's tables. */
  function position() {
    const moved = moves.get(key())?.value;
    if (moved === undefined) return { value: table().value, at: (entries) => entries.at(-1) };
    const value = moved === "auto" ? table().suggested : moved;
    return { value, at: (entries) => entries[Math.round((100 * value) / step)] };
  }
  function display(name, value, shareText, detailText) {
    const { suggested, colour, disabled } = table();
    input.value = 100 * value;
    input.disabled = Boolean(disabled);
    input.ariaLabel = title.textContent = name;
    input.ariaValueText = `${shareText}, ${detailText}`;
    share.textContent = shareText;
    detail.textContent = detailText;
    box.style.setProperty("--colour", colour ?? "var(--st-primary-color)");
    box.style.setProperty("--value", value);
    mark.hidden = reset.hidden = suggested === undefined || disabled;
    box.style.setProperty("--suggested", suggested ?? 0);
    reset.textContent = `▲ suggested ${percent(suggested ?? 0)}`;
  }
  return { position, display };
}

function refresh() {
  const { data, sliders, tiles } = panel;
  const sums = { kept: 0, trusted: 0, caught: 0 };
  const pools = data.thresholds.map((table, index) => {
    const { value, at } = sliders[index].position();
    for (const name in sums) sums[name] += table[name] ? at(table[name]) : 0;
    const tau = at(table.tau) < 0 ? "" : ` · density ≥ ${at(table.tau).toPrecision(2)}`;
    const detail = `${count(at(table.trusted))} of ${count(table.rows)} rows${tau}`;
    sliders[index].display(table.title, value, `keep ${percent(value)}`, table.rows ? detail : "No such rows");
    return { cutoff: at(table.cutoff), level: at(table.level) };
  });

  const ratio = sliders.at(-1).position();
  const target = ratio.at(data.ratio.target);
  sliders.at(-1).display("Fill up to", ratio.value, percent(ratio.value), `${count(target)} rows, as a share of the largest class`);

  const kept = pools.length ? sums.kept : data.rows;
  const added = Math.max(0, target - kept);
  tiles.kept.textContent = count(kept);
  tiles.removed.textContent = count(data.rows - kept);
  tiles.new.textContent = count(added);
  const total = ratio.at(data.ratio.otherRows) + kept + added;
  panel.total.textContent = `Counts for the class “${data.label}”. The download has ${count(total)} rows.`;
  panel.advice.textContent = data.advice ? `Why these suggestions: ${data.advice}` : "";
  panel.truth.textContent = data.trueNoise
    ? `Noise caught: ${sums.caught} of ${data.trueNoise}\nGood rows lost: ` +
      `${data.rows - sums.trusted - sums.caught} of ${data.rows - data.trueNoise}`
    : "";

  const { scene, pinnedKeep, pinnedDrop, selected } = data;
  publish({ scene, pools, pinnedKeep, pinnedDrop, selected });
}
