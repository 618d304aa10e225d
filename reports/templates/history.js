// A history's page: a calendar to choose a partition in, and trends that are drawn as they come in view.

const MONTHS = new Intl.DateTimeFormat("en", { month: "long", year: "numeric", timeZone: "UTC" });
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

const { period, partitions, times, features, labels } = JSON.parse(byId("history").textContent);
const charts = [];
let chosen = partitions.length - 1;

// The block of the calendar that a partition is in, and its row and column there.
function placeInCalendar(at) {
  const [year, month, day, hour = 0] = at.match(/\d+/g).map(Number);
  const first = new Date(Date.UTC(year, month - 1));
  if (period === "hour") return [MONTHS.format(first), day - 1, hour];
  if (period === "month") return [year, 0, month - 1];
  if (period === "week") {
    const week = Math.floor((Date.UTC(year, month - 1, day) - Date.UTC(year, 0)) / (7 * 86400e3));
    return [year, Math.floor(week / 14), week % 14];
  }
  const place = ((first.getUTCDay() + 6) % 7) + day - 1;
  return [MONTHS.format(first), Math.floor(place / 7), place % 7];
}

function drawCalendar() {
  const blocks = new Map();
  const taken = new Set();
  const cells = partitions.map(({ at, look }, index) => {
    let [block, row, column] = placeInCalendar(at);
    // Clocks that are put back show an hour twice.
    if (taken.has(String([block, row, column]))) column = { hour: 24, day: 7, week: 14, month: 12 }[period];
    taken.add(String([block, row, column]));
    const title = `${at}: ${labels[look]}`;
    const cell = html("button", { class: `cell ${look}`, title, "aria-label": title, tabindex: -1, style: { gridArea: `${row + 1} / ${column + 1}` } });
    cell.addEventListener("click", () => choose(index));
    if (!blocks.has(block)) blocks.set(block, html("div", { class: "cells" }));
    blocks.get(block).append(cell);
    return cell;
  });
  fill(byId("calendar"), {}, [...blocks].map(([name, grid]) => html("div", {}, html("h3", {}, String(name)), grid)));
  return cells;
}

// The charts have no point for a partition that is missing, or is older than they go back.
const placeInCharts = () => times.indexOf(partitions[chosen].at);

function choose(index) {
  fill(cells[chosen], { "aria-pressed": false, tabindex: -1 }, []);
  fill(cells[(chosen = index)], { "aria-pressed": true, tabindex: 0 }, []);
  const { at, look, records, hadLimits, findings, report, advice, command } = partitions[index];
  byId("chosen").replaceChildren();
  fill(byId("chosen"), {}, [
    html("h3", {}, at, span(`mark ${look}`, labels[look]),
      records !== null && span("muted", counted(records, "record")),
      report && html("a", { href: report }, "Its report")),
    hadLimits === false && html("p", { class: "muted" }, "Too few partitions came before it to learn limits from."),
    findings.map(([severity, text]) => html("p", {}, span(`mark ${severity}`), html("bdi", {}, text))),
    command && html("div", { class: "next" }, span("", advice),
      html("div", { class: "command" }, html("code", {}, command), html("button", {}, "Copy"))),
  ]);
  if (placeInCharts() >= 0) charts.forEach((chart) => chart.choose(placeInCharts()));
}

function drawTrends(card) {
  const { trends, steady } = features[card.dataset.feature];
  const drawn = trends.map((trend) => trendChart(trend, times, placeInCharts() < 0 ? undefined : placeInCharts()));
  charts.push(...drawn);
  const always = steady.map(({ title, unit, value }) => `${title} is ${inUnit(value, unit)}`);
  fill(card, {}, [
    html("div", { class: "trends" }, drawn.map(({ figure }) => figure)),
    always.length > 0 && html("p", { class: "steady" }, html("bdi", {}, `Throughout, ${always.join("; ")}.`)),
  ]);
}

const cards = [...document.querySelectorAll("[data-feature]")];
const undrawn = new Set(cards);
const draw = (card) => undrawn.delete(card) && drawTrends(card);
const watcher = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => draw(target)),
  { rootMargin: "400px" });
cards.forEach((card) => watcher.observe(card));
addEventListener("beforeprint", () => cards.forEach(draw));

byId("search").addEventListener("input", ({ target }) => {
  for (const card of cards) {
    card.hidden = !card.querySelector(".name").textContent.toLowerCase().includes(target.value.toLowerCase());
  }
  byId("nothing").hidden = cards.some((card) => !card.hidden);
});
byId("calendar").addEventListener("keydown", ({ key }) => {
  if (!cells[chosen + ARROWS[key]]) return;
  choose(chosen + ARROWS[key]);
  cells[chosen].focus();
});
for (const button of document.querySelectorAll("#notable button")) {
  button.addEventListener("click", () => {
    choose(Number(button.dataset.partition));
    byId("chosen").scrollIntoView({ block: "center" });
  });
}

const cells = drawCalendar();
if (cells.length) choose(chosen);
