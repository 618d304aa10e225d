// Drift, ranked, each score beside its threshold and the level that chance reaches.

const METRICS = {
  L_INFTY: "L∞",
  JENSEN_SHANNON_DIVERGENCE: "Jensen–Shannon",
  NORMALIZED_ABSOLUTE_DIFFERENCE: "Normalized difference",
};
const MOST_DRIFTS = 8;

// What chance explains ranks below all else, and last where chance explains anything, as with ids.
const standing = ({ score, chance }) => (score > chance ? score : chance < 0.5 ? score - 1 : -1);

const fails = ({ failed, isChecked }) => failed && isChecked;

function driftStatus({ failed, score, chance, isChecked }) {
  if (failed) return isChecked ? span("mark error", "Over threshold") : span("mark note", "Shifted");
  return score <= chance ? "Within chance" : isChecked ? "Under threshold" : "Slight";
}

// A range of times wraps between its ends, and not within one.
const unbroken = (label) => label.split(/ (?=to )/).map((end, i) => [i > 0 && " ", span("", end)]);

function driftRow(drift, { features, baselines }, widest) {
  const { score, threshold, chance, sizes, moves, isChecked } = drift;
  // A square root keeps a threshold of 0.01 apart from zero beside a score of 1.
  const at = (value) => along(Math.sqrt(Math.min(value / widest, 1)));
  const metric = (drift.isSkew ? "Skew, " : "") + (METRICS[drift.metric] ?? drift.metric);
  const short = (value) => (value > 0 && value < 1e-4 ? "<0.0001" : number(value, 2));
  return html("li", {},
    html("div", {},
      html("a", { class: "name", href: "#features", "data-feature": drift.feature, "data-baseline": drift.baseline },
        features[drift.feature].name),
      baselines.length > 1 && html("small", {}, "against ", html("bdi", {}, baselines[drift.baseline])),
      html("small", {}, `${metric}, ${sizes.map((size) => number(size)).join(" → ")} records`)),
    html("div", {},
      span(`gauge ${fails(drift) ? "over" : score > chance ? "" : "idle"}`,
        html("i", { class: "chance", style: { width: at(chance) } }),
        html("i", { class: "score", style: { width: at(score) } }),
        isChecked && html("i", { class: "threshold", style: { left: at(threshold) } })),
      html("small", {}, `${isChecked ? `threshold ${number(threshold)}` : "for information"}, chance ${short(chance)}`)),
    html("div", {}, html("strong", {}, short(score)), html("small", {}, driftStatus(drift))),
    html("div", { class: "moves" }, score > chance && moves.map(([brief, label, before, after]) =>
      html("small", {}, html("bdi", { title: label }, unbroken(brief)), span("", `${percent(before)} → ${percent(after)}`)))));
}

// What the scores cover, so that nobody takes a quiet list for more than it is.
function coverage(drifts, { features, hasVerdict }) {
  const featuresIn = (some) => new Set(some.map((drift) => drift.feature)).size;
  const [measured, checked] = [featuresIn(drifts), featuresIn(drifts.filter((drift) => drift.isChecked))];
  const text = `Measured for ${number(measured)} of ${counted(features.length, "feature")}.`;
  if (!hasVerdict || checked === measured) return text;
  return `${text} ${checked ? `A check rests on ${number(checked)} of them` : "No check rests on these scores"}.`;
}

function driftSection(drifts, outline) {
  if (!drifts.length) return [];
  const ranked = [...drifts].sort((a, b) => fails(b) - fails(a) || standing(b) - standing(a));
  const widest = drifts.reduce((most, d) => Math.max(most, d.score, d.threshold), 0.01) * 1.05;
  const rows = (some) => some.map((drift) => driftRow(drift, outline, widest));
  const shown = Math.min(drifts.filter((drift) => standing(drift) > 0).length, MOST_DRIFTS);
  const names = [...new Set(drifts.map((drift) => outline.features[drift.feature].name))];
  const calm = html("li", { class: "calm" },
    names.length > 1 ? `None of these ${counted(names.length, "feature")} has` : [html("bdi", {}, names[0]), " has not"],
    " moved by more than chance can explain.");
  const list = html("ol", { class: "drifts" }, shown ? rows(ranked.slice(0, shown)) : calm);
  const more = html("button", { class: "more" }, `Show all ${counted(ranked.length, "score")}`);
  more.hidden = ranked.length === shown;
  more.addEventListener("click", () => {
    list.replaceChildren(...rows(ranked));
    list.children[shown].querySelector("a").focus({ preventScroll: true });
    more.remove();
  });
  const aside = html("p", {}, coverage(drifts, outline));
  const keys = html("p", { class: "legend" }, span("key score", "score, on a square-root scale"),
    drifts.some((drift) => drift.isChecked) && span("key threshold", "threshold"), span("key chance", "what chance can give"));
  return [html("div", { class: "heading" }, html("h2", {}, "Drift"), aside, keys), list, more];
}
