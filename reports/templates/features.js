// A feature's row: what it is, its figures, and its chart.

const FIGURE_ORDER = [
  "distinct", "min", "earliest", "shortest", "median", "max", "latest", "longest", "mean", "std dev", "zeros",
];

// The extremes come as text, which keeps infinities and large integers whole.
const extremes = (side) => ["min", "max"].map((name) => Number(side?.figures[name]));
// A schema holds a float in 32 bits, whose last digits nobody wrote.
const asWritten = (bound, { isIntegral }) => Number(bound.toPrecision(isIntegral ? 15 : 7));

function figureText(name, side, digits) {
  const value = side.figures[name];
  const mark = side.approximate?.includes(name) ? "≈\u00a0" : "";
  if (name === "zeros") return percent(value);
  if (name === "median" || name === "mean") return mark + (typeof value === "string" ? value : datum(value, digits));
  if (typeof value !== "string") return mark + (name === "std dev" ? datum : number)(value);
  if (name !== "min" && name !== "max") return mark + value;
  if (/^-?\d{16,}$/.test(value)) return value;
  return value.endsWith("inf") ? value.replace("inf", "∞") : datum(Number(value), digits);
}

function figures(feature, { current, baseline }) {
  const place = (name) => (FIGURE_ORDER.includes(name) ? FIGURE_ORDER.indexOf(name) : Infinity);
  const names = Object.keys(current?.figures ?? {}).sort((a, b) => place(a) - place(b) || 0);
  const [least, most] = extremes(current);
  const [min, max] = (feature.bounds ?? [null, null]).map((bound) => (bound === null ? NaN : asWritten(bound, feature)));
  const digits = digitsFor([least, most, least < min && min, most > max && max], [least, most]);
  return html("dl", { class: "figures" }, names.map((name) => html("div", {},
    html("dt", {}, name),
    html("dd", { title: current.figures[name] ?? "NaN" }, figureText(name, current, digits)),
    baseline && name in baseline.figures && html("dd", { class: "other" }, figureText(name, baseline, digits)))));
}

function presence({ current, baseline }) {
  const share = current?.present ?? 0;
  const differs = baseline && percent(baseline.present) !== percent(share);
  return html("p", { class: "presence" },
    span("meter", html("i", { style: { width: along(share) } })),
    span("", share ? `${percent(share)} present` : "Absent",
      share > 0 && current.missing > 0 && span("muted", `, ${number(current.missing)} missing`)),
    differs && span("other", percent(baseline.present)));
}

function valueCounts({ lengths }) {
  const levels = lengths.map(([least, most, mean], level) => {
    const noun = level < lengths.length - 1 ? (level ? "list" : "step") : "value";
    if (least === most) return counted(least, noun);
    return `${number(least)} to ${counted(most, noun)} (mean\u00a0${number(mean, 3)})`;
  });
  return levels.join(" of ") + (levels.length === 1 ? " each" : "");
}

function flagLine({ severity, text, slice }, index) {
  const link = { href: "#features", "data-feature": index, "data-slice": slice };
  return html("p", { class: `flag mark ${severity}` }, slice ? html("a", link, text) : span("", text));
}

function featureRow({ index, feature, entry, flags }, names) {
  return html("article", { class: "feature" },
    html("div", { class: "about" },
      html("h3", {}, span("name", feature.name), span("type", feature.type)),
      presence(entry),
      entry.current?.lengths.length > 0 && html("p", { class: "muted" }, valueCounts(entry.current)),
      feature.declared && html("p", { class: "muted" }, `Schema: ${feature.declared}`),
      flags.map((flag) => flagLine(flag, index))),
    figures(feature, entry),
    chart(feature, entry, names));
}
