// The sliders and counts. Every number is looked up in tables that Python sent.

import { count, element, live, publish, token } from "./live.js";

const ARROWS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 };
const TILES = { kept: "Rare rows kept", removed: "Removed", new: "Synthetic" };
const percent = (share) => `${Number((100 * share).toFixed(1))}%`;

let panel = null;
let moves = new Map(); // made here, and not yet seen in Python's data
let lastEvent = null;
let unsent = false; // something has moved since the last event

export function show({ parentElement, data, setStateValue }) {
  if (panel?.root.parentNode !== parentElement || panel.thresholds.length !== data.thresholds.length) {
    panel?.root.remove();
    panel = build(parentElement, data);
    moves = new Map();
    unsent = false;
    document.querySelector(".st-key-masthead").scrollIntoView(); // Train may lie far down the page
  }
  if (data.applied === lastEvent && !unsent) moves.clear();
  Object.assign(panel, { data, setStateValue });
  live.flush = send;
  refresh();
}

const keyOf = (field) => (field.startsWith("keep") ? `${field} ${panel.data.label}` : field);
const moved = (field) => moves.get(keyOf(field))?.value;

function move(field, value) {
  moves.set(keyOf(field), { field, label: panel.data.label, value });
  unsent = true;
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
  const thresholds = data.thresholds.map((_, index) => slider(root, 0.1, () => panel.data.thresholds[index]));
  const advice = element("p", "sc-note", root);
  const ratio = slider(root, 1, () => panel.data.ratio);
  const [focus, oversampler] = data.focus ? mixing(root, data.oversampler.titles) : [];
  const counts = element("dl", "sc-counts", root);
  const tiles = {};
  for (const [name, title] of Object.entries(TILES)) {
    const tile = element("div", "", counts);
    element("dt", "", tile, title);
    (tiles[name] = element("dd", "", tile)).dataset.count = name;
  }
  const total = element("p", "sc-note", root);
  total.dataset.count = "total";
  const refusal = Object.assign(element("p", "sc-error", root), { role: "alert" });
  const truth = element("p", "sc-truth", root);
  return { root, thresholds, advice, ratio, focus, oversampler, tiles, total, refusal, truth };
}

function mixing(root, titles) {
  const focus = slider(root, 1, () => panel.data.focus, 1);
  const choice = Object.assign(element("select", "", focus.foot), { ariaLabel: "Oversampler" });
  for (const [value, title] of Object.entries(titles)) element("option", "", choice, title).value = value;
  choice.onchange = () => {
    move("oversampler", choice.value);
    send();
  };
  return [focus, choice];
}

/** The input shows `scale` times the value: shares are in per cent. */
function slider(root, step, table, scale = 100) {
  const box = element("div", "sc-slider", root);
  const head = element("div", "sc-head", box);
  const [title, reading] = [element("span", "", head), element("b", "", head)];
  const track = element("div", "sc-track", box);
  const input = Object.assign(element("input", "", track), { type: "range", min: 0, step });
  const mark = element("span", "sc-mark", track);
  const foot = element("div", "sc-foot", box);
  const [detail, reset] = [element("span", "", foot), element("button", "sc-link", foot)];

  const read = () => move(table().field, Math.round(input.value * 10) / (10 * scale));
  input.oninput = read;
  // A drag that ends where it began fires no change event.
  input.onchange = input.onpointerup = input.onblur = send;
  input.onkeydown = (event) => {
    // Streamlit takes any input for a text box, and would ignore the keys that decide on suspects.
    if (event.key.length === 1) document.body.dispatchEvent(new KeyboardEvent("keydown", event));
    if (!(event.key in ARROWS) || event.shiftKey) return;
    event.preventDefault();
    input.value = Number(input.value) + ARROWS[event.key];
    read();
    send();
  };
  reset.onclick = () => {
    move(table().field, "auto");
    send();
  };

  /** The slider's value, and where its numbers stand in Python's tables. */
  function position() {
    const wanted = moved(table().field);
    if (wanted === undefined) return { value: table().value, at: (entries) => entries.at(-1) };
    const value = wanted === "auto" ? table().suggested : wanted;
    return { value, at: (entries) => entries[Math.round((scale * value) / step)] };
  }
  function display(name, readingText, detailText, disabled = false) {
    const [{ suggested, colour, most = 1 }, { value }] = [table(), position()];
    Object.assign(input, { max: scale * most, value: scale * value, disabled });
    input.ariaLabel = title.textContent = name;
    input.ariaValueText = `${readingText}, ${detailText}`;
    reading.textContent = readingText;
    detail.textContent = detailText;
    box.style.setProperty("--colour", colour ?? "var(--st-primary-color)");
    box.style.setProperty("--value", value / most);
    mark.hidden = reset.hidden = suggested === undefined || disabled;
    box.style.setProperty("--suggested", suggested ?? 0);
    reset.textContent = `▲ suggested ${percent(suggested ?? 0)}`;
  }
  return { position, display, foot };
}

function refresh() {
  const { data } = panel;
  const own = { kept: 0, trusted: 0, caught: 0, lost: 0 };
  const pools = data.thresholds.map((table, index) => {
    const { value, at } = panel.thresholds[index].position();
    for (const name in own) own[name] += table[name] ? at(table[name]) : 0;
    const tau = at(table.tau) < 0 ? "" : ` · density ≥ ${at(table.tau).toPrecision(2)}`;
    const detail = table.rows ? `${count(at(table.trusted))} of ${count(table.rows)} rows${tau}` : "No such rows";
    panel.thresholds[index].display(table.title, table.rows ? `keep ${percent(value)}` : "", detail, table.disabled);
    return { cutoff: at(table.cutoff), level: at(table.level) };
  });
  panel.advice.textContent = data.advice ? `Why these suggestions: ${data.advice}` : "";

  const ratio = panel.ratio.position();
  const target = ratio.at(data.ratio.target);
  const size = ratio.value ? `${count(target)} rows, as a share of the largest class` : "Cleaned only: no new rows";
  panel.ratio.display("Fill up to", percent(ratio.value), size);
  if (panel.focus) refreshMixing(!ratio.value);
  refreshCounts(own, target, ratio.at(data.ratio.new));
  publish({ scene: data.scene, pools });
}

function refreshMixing(idle) {
  const { data, focus, oversampler } = panel;
  oversampler.value = moved("oversampler") ?? data.oversampler.value;
  oversampler.disabled = idle;
  const [{ value }, focuses] = [focus.position(), ["crossover", "smote"].includes(oversampler.value)];
  const likeness = value ? `the ${value < data.focus.most / 2 ? "clearer" : "clearest"} ones` : "all rare rows";
  focus.display("New rows look like", focuses ? likeness : "borderline rows", focuses ? `Focus ${value}` : "", idle || !focuses);
}

/** The tiles count every class, as the files do. */
function refreshCounts(own, target, othersNew) {
  const { data, tiles } = panel;
  const [kept, removed] = [own.kept + data.joined, data.rows - own.kept];
  const added = data.fills ? Math.max(0, target - kept) : 0;
  const refused = data.refused || own.trusted + data.joined < data.fewest;
  tiles.kept.textContent = count(data.rest.kept + kept);
  tiles.removed.textContent = count(data.rest.removed + removed);
  tiles.new.textContent = refused ? "–" : count(othersNew + added);
  const part = `Of these, “${data.label}” has ${count(kept)} kept, ${count(removed)} removed and ${count(added)} synthetic. `;
  const whose = data.several ? (data.thresholds.length ? part : "") : `The rare class is “${data.label}”. `;
  const total = data.rest.rows + othersNew + kept + added;
  panel.total.textContent = refused ? "" : `${whose}The ${data.product} has ${count(total)} rows.`;
  if (panel.refusal.textContent !== data.refused) {
    panel.refusal.textContent = data.refused;
    if (data.refused) panel.refusal.scrollIntoView({ block: "nearest" });
  }
  const good = data.thresholds.reduce((sum, { rows }) => sum + rows, 0) - data.trueNoise;
  panel.truth.textContent = data.trueNoise
    ? `Noise caught: ${own.caught} of ${data.trueNoise} · Good rows lost: ${own.lost} of ${good}`
    : "";
}
