// The controls. A slice is parsed when it is first shown, and rows are drawn as they come in view.

const BATCH = 30;
const SEVERITIES = ["error", "warning", "skipped", "note"];

const outline = JSON.parse(byId("outline").textContent);
const sliceSources = document.querySelectorAll("script.slice");
const parsedSlices = [];

function sliceAt(index) {
  if (parsedSlices[index]) return parsedSlices[index];
  const slice = JSON.parse(sliceSources[index].textContent);
  // A slice that the baseline lacks is compared with all the records.
  const whole = index > 0 && !slice.hasBaseline ? sliceAt(0) : null;
  slice.names = whole ? [slice.name, whole.name] : [outline.name, outline.baseline];
  slice.items = outline.features.map((feature, i) => ({
    feature,
    entry: whole ? against(slice.entries[i], whole.entries[i]) : slice.entries[i],
    flags: [],
    drift: null,
  }));
  for (const [i, severity, text] of slice.flags) slice.items[i]?.flags.push({ severity, text });
  for (const drift of slice.drift) {
    const item = slice.items[drift.feature];
    if (!item.drift || standing(drift) > standing(item.drift)) item.drift = drift;
  }
  return (parsedSlices[index] = slice);
}

function against(entry, whole) {
  if (!whole.current?.shares || !whole.labels) return { ...entry, baseline: whole.current };
  const shares = entry.labels.map((label) => whole.current.shares[whole.labels.indexOf(label)] ?? null);
  return { ...entry, baseline: { ...whole.current, shares: shares.length ? shares : undefined } };
}

const ORDERS = {
  name: () => 0,
  type: ({ feature }) => feature.type,
  missing: ({ entry }) => entry.current?.present ?? 0,
  drift: ({ drift }) => (drift ? -standing(drift) : Infinity),
  severity: ({ flags }) => Math.min(SEVERITIES.length, ...flags.map((f) => SEVERITIES.indexOf(f.severity))),
};

const isProblem = ({ flags, drift }) => flags.length > 0 || drift?.failed;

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

function update(only) {
  const slice = sliceAt(byId("slice").selectedIndex);
  const sought = byId("search").value.trim().toLowerCase();
  const key = ORDERS[byId("sort").value];
  const isShown = (item) =>
    (only ? item.feature === only : item.feature.name.toLowerCase().includes(sought)) &&
    (!byId("problems").checked || isProblem(item));
  const items = slice.items.filter(isShown).sort((a, b) => (key(a) > key(b)) - (key(a) < key(b)));
  view = { items, drawn: 0, names: slice.names, isGrouped: key === ORDERS.name };

  const drifts = slice.drift.filter((drift) => isShown(slice.items[drift.feature]));
  byId("drift").replaceChildren(...driftSection(drifts, outline));
  byId("legend").replaceChildren(...(slice.names[1] ? legend(slice.names) : []));
  byId("shown").textContent = `${number(items.length)} of ${number(slice.items.length)}`;
  byId("rows").replaceChildren(items.length ? "" : html("p", { class: "empty" }, "No features to show"));
  drawMore();
}

function drawEvidence() {
  for (const place of document.querySelectorAll(".evidence[data-trend]")) {
    place.append(trendChart(outline.trends[place.dataset.trend], outline.times).figure);
  }
  for (const place of document.querySelectorAll(".evidence[data-chart]")) {
    const { items, names } = sliceAt(Number(place.dataset.slice));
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
  const feature = outline.features[link.dataset.feature];
  if (feature) {
    byId("search").value = feature.name;
    byId("problems").checked = false;
    update(feature);
  }
  const target = byId(feature ? "explorer" : link.getAttribute("href").slice(1));
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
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
document.querySelector(".tools").addEventListener("input", () => {
  update();
  if (byId("explorer").getBoundingClientRect().top < 0) byId("explorer").scrollIntoView();
});
byId("more").addEventListener("click", () => drawMore());
new IntersectionObserver(([seen]) => seen.isIntersecting && drawMore(), { rootMargin: "800px" })
  .observe(byId("more"));
addEventListener("beforeprint", () => {
  drawMore(Infinity);
  byId("drift").querySelector(".more:not([hidden])")?.click();
  for (const rest of document.querySelectorAll("details.rest")) rest.open = true;
});

byId("slice").parentElement.hidden = sliceSources.length < 2;
byId("explorer").hidden = outline.features.length === 0;
drawEvidence();
update();
