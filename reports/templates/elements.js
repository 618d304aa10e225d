// Elements and numbers. Text enters the page only as text nodes, never as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    // The security policy refuses style attributes, but not the style object.
    if (name === "style") Object.assign(node.style, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const span = (kind, ...children) => html("span", { class: kind }, ...children);
const byId = (id) => document.getElementById(id);
const along = (share) => `${100 * share}%`;

function table(columns, rows) {
  return html("table", {},
    html("thead", {}, html("tr", {}, columns.map((name) => html("th", { scope: "col" }, name)))),
    html("tbody", {}, rows.map((row) => html("tr", {}, row.map((cell) => html("td", {}, cell))))));
}

const formats = new Map();

function format(value, digits, notation = "standard") {
  const key = digits + notation;
  if (!formats.has(key)) {
    formats.set(key, new Intl.NumberFormat("en", { maximumSignificantDigits: digits, notation }));
  }
  return formats.get(key).format(value || 0).replace("E", "e").replace(/^-/, "−");
}

const isExtreme = (value) => value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e15);

// Whole digits are never rounded away. JSON has null for a NaN.
function number(value, digits = 4) {
  if (!Number.isFinite(value)) return "–";
  if (isExtreme(value)) return format(value, digits, "scientific");
  return format(value, Math.max(digits, Math.floor(Math.log10(Math.abs(value))) + 1));
}

// A value of the data. Four digits are not grouped, since they may be a year or a time of day.
const datum = (value, digits) =>
  Math.abs(value) < 1e4 ? number(value, digits).replace(",", "") : number(value, digits);

// The fewest digits, from four, in which these numbers differ and their range shows.
function digitsFor(values, [least, most]) {
  const distinct = new Set(values.filter(Number.isFinite));
  const places = (value) => Math.floor(Math.log10(Math.abs(value)));
  const forRange = most > least && Number.isFinite(most - least)
    ? places(Math.max(-least, most)) - places(most - least) + 2 : 0;
  let digits = Math.max(4, forRange);
  while (digits < 15 && new Set([...distinct].map((value) => number(value, digits))).size < distinct.size) digits++;
  return Math.min(digits, 15);
}

// Never 0% or 100%, unless it is.
function percent(share) {
  if (share === null) return "–";
  if (share > 0 && share < 0.0001) return "<0.01%";
  if (share < 1 && share > 0.999) return ">99.9%";
  return `${format(100 * share, share < 0.1 ? 2 : 3)}%`;
}

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// As short as they can be without being rounded.
function tickLabels(values) {
  const short = values.map((value) => format(value, 15, isExtreme(value) ? "scientific" : "compact"));
  const isShorter = values.some((value) => Math.abs(value) >= 1e4) && short.every((text) => text.length < 10);
  return isShorter ? short : values.map((value) => datum(value, 15));
}
