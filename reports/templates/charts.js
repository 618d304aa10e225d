// Charts. The data is filled and what it is compared with is outlined, so colour is never needed.

const MOST_BARS = 6;

// The bins that are drawn, each with its place on an axis from 0 to 1. Tails stand apart.
function layOut({ edges, edgeNames, isIntegral }, sides) {
  const last = edges.length;
  const hasTail = (bin) => sides.some((shares) => shares[bin] > 0);
  const tail = Math.max(1.5, last / 12);
  const padding = Math.max(0, 7 - last) / 2;
  const start = padding + (hasTail(0) ? tail + 1 : 0);
  const total = start + last - 1 + (hasTail(last) ? tail + 1 : 0) + padding;
  const names = edgeNames ?? edges.map((edge) => datum(edge, 15));
  const range = (i) => {
    if (edgeNames) return `${names[i]} to before ${names[i + 1]}`;
    if (!isIntegral) return `${names[i]} to under ${names[i + 1]}`;
    const end = edges[i + 1] - 1;
    return end === edges[i] ? names[i] : `${names[i]} to ${datum(end, 15)}`;
  };
  const bin = (index, x, name) => ({ index, name, x: x / total, width: 1 / total });
  const bins = edges.slice(1).map((_, i) => bin(i + 1, start + i, range(i)));
  const tails = [
    hasTail(0) && bin(0, padding, `under ${names[0]}`),
    hasTail(last) && bin(last, total - padding - 1, `${names.at(-1)} or more`),
  ];
  return { bins, tails, all: [tails[0], ...bins, tails[1]].filter(Boolean) };
}

const room = (label) => 0.05 + label.length * 0.026;
const apart = (a, b) => Math.abs(a.x - b.x) >= (room(a.label) + room(b.label)) / 2;

// Edges that come with names, as many as there is room for.
function namedTicks({ edgeNames }, { bins }) {
  const all = edgeNames.map((label, i) => ({ label, x: bins[0].x + i * bins[0].width }));
  const every = [1, 2, 3, 4, 6, 8, 12, 16, 24].find((n) => n < all.length && apart(all[0], all[n]));
  return every ? all.filter((_, i) => i % every === 0) : [all[0]];
}

function ticksOf({ edges, isLog, isIntegral }, { bins, tails }) {
  const { x: start, width } = bins[0];
  const isDiscrete = isIntegral && !isLog && edges[1] - edges[0] === 1;
  const all = (isDiscrete ? edges.slice(0, -1) : edges)
    .map((value, i) => ({ value, x: start + (i + (isDiscrete ? 0.5 : 0)) * width }));
  const step = edges[1] - edges[0];
  const rank = ({ value }) => (isLog ? Math.log10(value) : Math.round(value / step));
  const isRound = (value) => /^-?[125]e/.test(value.toExponential(8).replace(/\.0+e/, "e"));
  const ends = tickLabels([edges[0], edges.at(-1)]);
  const outer = tails.map((bin, i) =>
    bin && { x: bin.x + width / 2, label: (i ? "≥ " : "< ") + ends[i] }).filter(Boolean);
  for (const every of [1, 2, 4, 5, 10, 20, 25, 50, 100]) {
    if (!isLog && !isRound(every * step)) continue;
    const ticks = all.filter((tick) => rank(tick) % every === 0);
    tickLabels(ticks.map(({ value }) => value)).forEach((label, i) => (ticks[i].label = label));
    if (ticks.length && ticks.every((tick, i) => !i || apart(tick, ticks[i - 1]))) {
      return [...outer, ...ticks.filter((tick) => outer.every((end) => apart(tick, end)))];
    }
  }
  return outer.length ? outer : [{ x: start, label: ends[0] }];
}

// Where a bound is on the axis; below 0 or above 1 if the chart does not reach it.
function placeOf(value, { edges, reach }, { bins, tails }) {
  if (value < edges[0]) return tails[0] && value > reach[0] ? tails[0].x + tails[0].width / 2 : -1;
  if (value > edges.at(-1)) return tails[1] && value < reach[1] ? tails[1].x + tails[1].width / 2 : 2;
  const i = Math.max(edges.findIndex((edge) => edge >= value) - 1, 0);
  return bins[i].x + (bins[i].width * (value - edges[i])) / (edges[i + 1] - edges[i]);
}

function boundMarks(feature, layout) {
  return (feature.bounds ?? []).map((bound, isMax) => {
    if (bound === null) return null;
    const x = placeOf(bound + (feature.isIntegral ? isMax : 0), feature, layout);
    const text = `${isMax ? "max" : "min"} ${tickLabels([asWritten(bound, feature)])[0]}`;
    const label = x < 0 ? `← ${text}` : x > 1 ? `${text} →` : text;
    // A label is centred on its line. Two keep to their own halves, so they never collide.
    const [from, to] = feature.bounds.includes(null) ? [0, 1] : [isMax / 2, (isMax + 1) / 2];
    const half = 0.01 * label.length;
    const at = Math.min(Math.max(x, from + half), to - half);
    return svg("g", { class: "bound" },
      x >= 0 && x <= 1 && [
        svg("rect", { x: along(isMax ? x : 0), width: along(isMax ? 1 - x : x), height: "100%" }),
        svg("line", { x1: along(x), x2: along(x), y2: "100%" }),
      ],
      svg("text", { x: along(at), y: -5, "text-anchor": "middle" }, label));
  });
}

function histogram(feature, shares, others) {
  const sides = [shares, others].filter(Boolean);
  const layout = layOut(feature, sides);
  const tallest = Math.max(...sides.flat());
  const top = [0.04, 0.06, 0.08, 0.1, 0.12, 0.16, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8].find((t) => t >= tallest) ?? 1;
  const y = (share) => (share > 0 ? Math.min(1 - share / top, 0.985) : 1);
  const step = ({ index, width }) => (others[index] ? `V${y(others[index])}h${width}` : `V1m${width} 0`);
  const outline = (bins) => `M${bins[0].x} 1${bins.map(step).join("")}V1`;
  const runs = [layout.bins, ...layout.tails.filter(Boolean).map((bin) => [bin])];
  const rows = layout.all.map((bin) => [bin.name, ...sides.map((side) => percent(side[bin.index]))]);
  const anchor = (x, { length }) => (x < length / 90 - 0.11 ? "start" : x > 1.06 - length / 90 ? "end" : "middle");

  const picture = svg("svg", { class: "histogram", role: "img", "aria-label": `Histogram of ${feature.name}` },
    [0, 0.5, 1].map((level) => [
      svg("line", { class: "grid", x2: "100%", y1: along(level), y2: along(level) }),
      svg("text", { x: -6, y: along(level), dy: 4, "text-anchor": "end" }, percent(top * (1 - level))),
    ]),
    boundMarks(feature, layout),
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" },
      shares && layout.all.map(({ index, x, width }) => svg("rect", {
        class: "bar", x: x + 0.003, width: width - 0.006, y: y(shares[index]), height: 1 - y(shares[index]),
      })),
      others && svg("path", { class: "outline", d: runs.map(outline).join("") }),
      layout.all.map(({ x, width }, i) => svg("rect", { class: "hover", x, width, height: 1 },
        svg("title", {}, `${rows[i][0]}: ${rows[i].slice(1).join(" against ")}`)))),
    (feature.edgeNames ? namedTicks : ticksOf)(feature, layout).map(({ x, label }) => [
      svg("line", { class: "tick", x1: along(x), x2: along(x), y1: "100%", y2: "104%" }),
      svg("text", { x: along(x), y: "100%", dy: 16, "text-anchor": anchor(x, label) }, label),
    ]));
  return { picture, rows, title: `Share of values${feature.isLog ? ", on a log axis" : ""}` };
}

function topValues({ labels, shortLabels = labels, strays = [], current }, shares, others) {
  const sides = [shares, others].filter(Boolean);
  const size = (i) => Math.max(...sides.map((side) => side[i] ?? 0));
  const isStray = (i) => strays.includes(i) && shares?.[i] > 0;
  const all = labels.map((_, i) => i);
  const notable = all.filter(isStray).slice(0, MOST_BARS / 2);
  const largest = all.filter((i) => !notable.includes(i)).sort((a, b) => size(b) - size(a));
  const bars = all.length === MOST_BARS + 1 ? all.length : MOST_BARS; // One more takes no more room than "1 other".
  const shown = [...notable, ...largest].slice(0, bars).sort((a, b) => a - b);
  const longest = Math.max(0.1, ...shown.map(size)); // Rare values must not look common.
  const bar = (kind, share) =>
    share > 0 && html("i", { class: kind, style: { width: along(share / longest) } });

  // The values that are not among these: what they are called, and their share of each side.
  const rest = (some) => {
    const distinct = current?.figures.distinct - some.filter((i) => shares?.[i] > 0).length;
    if (!(shares && distinct > 0)) return null;
    const about = current.approximate?.includes("distinct") ? "≈ " : "";
    const left = (side) => (some.some((i) => side[i] === null) ? null : Math.max(some.reduce((share, i) => share - side[i], 1), 1e-9));
    return [about + counted(distinct, "other"), ...sides.map((side) => percent(left(side)))];
  };
  const [unshown, unlisted] = [rest(shown), rest(all)];

  const picture = html("div", { class: "top-values" }, shown.map((i) => [
    html("bdi", { title: labels[i], class: isStray(i) ? "stray" : "" }, shortLabels[i]),
    span("track", bar(isStray(i) ? "bar stray" : "bar", shares?.[i]), bar("outline", others?.[i]),
      isStray(i) && size(i) < longest / 2 &&
        html("em", { style: { left: along(size(i) / longest) } }, "not in the domain")),
    span("share", percent(shares?.[i] ?? null)),
  ]), unshown && [html("bdi", { class: "others" }, unshown[0]), span(""), span("share", unshown[1])]);
  const rows = all.map((i) => [
    [html("bdi", {}, labels[i]), isStray(i) && " (not in the domain)"],
    ...sides.map((side) => percent(side[i])),
  ]);
  if (unlisted) rows.push(unlisted);
  return { picture, rows, title: unshown ? "Top values" : "Share of values" };
}

function chart(feature, entry, names) {
  const { current, baseline } = entry;
  const [shares, others] = [current?.shares, baseline?.shares];
  if (!shares && !others) {
    const why = feature.isHidden ? "Values are hidden" : current?.lengths.length ? "Nothing to chart" : "No values";
    return html("p", { class: "empty" }, why);
  }
  const { picture, rows, title } = feature.edges
    ? histogram(feature, shares, others) : topValues(entry, shares, others);
  const rough = [current, baseline].find((side) => side?.approximate?.includes("chart"));
  const numbers = html("details", {}, html("summary", { "aria-label": `${feature.name} as a table` }, "Table"));
  const columns = ["Value", shares && names[0], others && names[1]].filter(Boolean);
  numbers.addEventListener("toggle", () => numbers.append(table(columns, rows)), { once: true });
  return html("figure", {}, picture, html("figcaption", {},
    span("", title, current?.isWeighted && ", by weight",
      rough && html("abbr", { title: `Approximate: ${rough.caveat}` }, "≈ approximate")),
    numbers));
}

function legend(names) {
  return [span("key current", html("bdi", {}, names[0])), span("key other", html("bdi", {}, names[1]))];
}
