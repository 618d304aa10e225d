// The controls. A slice is parsed when it is first shown, and rows are drawn as they come in view.

const BATCH = 30;
const SEVERITIES = ["error", "warning", "skipped", "note"];

const outline = JSON.parse(byId("outline").textContent);
const SHIFTED = outline.hasVerdict ? "Shifted, though no check rests on it" : "Shifted";
const sliceSources = document.querySelectorAll("script.slice");
const parsedSlices = [];

const parsed = (index) => (parsedSlices[index] ??= JSON.parse(sliceSources[index].textContent));

// The features of one slice, beside one baseline. A slice that it lacks is set beside all the records.
function viewOf(sliceIndex, baseline) {
  const slice = parsed(sliceIndex);
  const whole = sliceIndex > 0 && !slice.inBaselines[baseline] ? parsed(0) : null;
  const items = outline.features.map((feature, index) => {
    const entry = slice.entries[index];
    const other = whole ? inLabelsOf(entry, whole.entries[index]) : entry.baselines?.[baseline];
    return { index, feature, entry: { ...entry, baseline: other }, flags: [], drift: null };
  });
  for (const [index, severity, text, slice_] of slice.flags) {
    const flags = items[index]?.flags;
    if (flags?.every((flag) => flag.text !== text)) flags.push({ severity, text, slice: slice_ });
  }
  const drifts = slice.drift.filter((drift) => drift.isChecked || drift.baseline === baseline);
  for (const drift of drifts) {
    const item = items[drift.feature];
    if (!item.drift || standing(drift) > standing(item.drift)) item.drift = drift;
    const isTime = item.feature.edgeNames !== undefined; // Times are meant to move on.
    if (drift.failed && !drift.isChecked && !isTime) item.flags.push({ severity: "note", text: SHIFTED });
  }
  const names = whole ? [slice.name, whole.name] : [outline.name, outline.baselines[baseline]];
  return { items, drifts, names, sliceName: sliceIndex > 0 && slice.name };
}

function inLabelsOf({ labels }, { current, labels: own }) {
  if (!current?.shares || !own) return current;
  const shares = labels.map((label) => current.shares[own.indexOf(label)] ?? null);
  return { ...current, shares: shares.length ? shares : undefined };
}

const ORDERS = {
  name: () => 0,
  type: ({ feature }) => feature.type,
  missing: ({ entry }) => entry.current?.present ?? 0,
  drift: ({ drift }) => (drift ? -standing(drift) : Infinity),
  severity: ({ flags }) => Math.min(SEVERITIES.length, ...flags.map((f) => SEVERITIES.indexOf(f.severity))),
};

// All that the reader has chosen. The browser's history keeps it, so that Back restores it.
const START = { search: "", feature: null, slice: 0, baseline: 0, sort: "name", problems: false };
let choice = START;

let view = { items: [], drawn: 0, names: [], isGrouped: true };

function drawMore(count = BATCH) {
  const { items, drawn, names, isGrouped } = view;
  view.drawn = Math.min(drawn + count, items.length);
  for (let i = drawn; i < view.drawn; i++) {
    const { parent } = items[i].feature;
    const row = featureRow(items[i], names);
    if (parent && isGrouped) {
      if (parent !== items[i - 1]?.feature.parent) byId("rows").append(html("h3", { class: "parent" }, parent));
      row.classList.add("child");
    }
    byId("rows").append(row);
  }
  byId("more").hidden = view.drawn === items.length;
  byId("more").textContent = `Show more (${number(items.length - view.drawn)} left)`;
}

function show(chosen) {
  choice = chosen;
  for (const id of ["search", "slice", "baseline", "sort"]) {
    if (byId(id).value !== String(choice[id])) byId(id).value = choice[id];
  }
  byId("problems").checked = choice.problems;
  const sought = choice.search.trim().toLowerCase();
  const isSought = (name) =>
    (choice.feature === null ? name.toLowerCase().includes(sought) : name === outline.features[choice.feature].name);
  showFindings(isSought);

  const { items: all, drifts, names, sliceName } = viewOf(choice.slice, choice.baseline);
  const key = ORDERS[choice.sort];
  const isShown = (item) => isSought(item.feature.name) && (!choice.problems || item.flags.length > 0);
  const items = all.filter(isShown).sort((a, b) => (key(a) > key(b)) - (key(a) < key(b)));
  view = { items, drawn: 0, names, isGrouped: key === ORDERS.name };

  byId("drift").replaceChildren(...driftSection(drifts.filter((drift) => isShown(all[drift.feature])), outline));
  byId("legend").replaceChildren(...(names[1] ? legend(names) : []));
  byId("shown").replaceChildren(`${number(items.length)} of ${number(all.length)}`,
    ...(sliceName ? [", in ", html("bdi", {}, sliceName)] : []));
  byId("everything").hidden = items.length === all.length;
  byId("rows").replaceChildren(items.length ? "" : html("p", { class: "empty" }, "No features to show"));
  drawMore(Math.max(BATCH, choice.drawn ?? 0));
}

function showFindings(isSought) {
  const findings = [...document.querySelectorAll("#findings [data-name]")];
  for (const finding of findings) finding.hidden = !isSought(finding.dataset.name);
  const hidden = findings.filter((finding) => finding.hidden).length;
  byId("findings-shown")?.replaceChildren(hidden ? `The search hides ${number(hidden)}.` : "");
  const rest = document.querySelector("#findings .rest");
  if (!rest) return;
  rest.hidden = !rest.querySelector("[data-name]:not([hidden])");
  rest.open = rest.querySelector("summary").hidden = hidden > 0;
}

function drawEvidence() {
  for (const place of document.querySelectorAll(".evidence[data-trend]")) {
    place.append(trendChart(outline.trends[place.dataset.trend], outline.times).figure);
  }
  for (const place of document.querySelectorAll(".evidence[data-chart]")) {
    const { items, names } = viewOf(Number(place.dataset.slice), Number(place.dataset.baseline));
    const { feature, entry } = items[place.dataset.chart];
    fill(place, {}, [
      presence(entry),
      chart(feature, entry, names),
      entry.baseline?.shares && html("p", { class: "legend" }, legend(names)),
    ]);
  }
}

// In a notebook's frame, a link to "#features" would load the notebook's own address.
function follow(link) {
  const { feature, slice = choice.slice, baseline = choice.baseline } = link.dataset;
  let chosen = { ...choice, search: "", feature: null, drawn: 0 };
  if (feature !== undefined) chosen = { ...chosen, slice: Number(slice), baseline: Number(baseline), problems: false };
  if (feature) chosen = { ...chosen, search: outline.features[feature].name, feature: Number(feature) };
  history.replaceState({ ...choice, drawn: view.drawn }, "");
  history.pushState(chosen, "");
  show(chosen);
  const target = byId(feature === undefined ? link.getAttribute("href").slice(1) : "explorer");
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

function choose({ id, value, checked }) {
  const change = { search: { search: value, feature: null }, sort: { sort: value }, problems: { problems: checked } };
  show({ ...choice, drawn: 0, ...(change[id] ?? { [id]: Number(value) }) });
  // A search narrows the findings too. The other controls change only what lies below those.
  const target = id === "search" ? document.querySelector("main") : byId("explorer");
  const { top } = target.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) target.scrollIntoView();
  history.replaceState(choice, "");
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  follow(link);
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});
byId("tools").addEventListener("input", ({ target }) => choose(target));
addEventListener("popstate", () => show(history.state ?? START));
byId("more").addEventListener("click", () => drawMore());
new IntersectionObserver(([seen]) => seen.isIntersecting && drawMore(), { rootMargin: "800px" })
  .observe(byId("more"));
addEventListener("beforeprint", () => {
  drawMore(Infinity);
  byId("drift").querySelector(".more:not([hidden])")?.click();
  for (const rest of document.querySelectorAll("details.rest")) rest.open = true;
});

byId("tools").hidden = byId("explorer").hidden = outline.features.length === 0;
drawEvidence();
const [opening] = performance.getEntriesByType("navigation");
// After a reload the file may be of another run, with other features and slices.
show((opening?.type === "back_forward" && history.state) || START);
