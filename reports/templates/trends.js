// A metric over time: a line inside the band of its limits, with a mark where it left them.

function duration(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "m"]].find(([size]) => Math.abs(seconds) >= size) ?? [1, "s"];
  return `${number(seconds / size, 3)}${unit}`;
}

const inUnit = (value, unit, digits = 6) =>
  ({ share: percent, seconds: duration })[unit]?.(value) ?? number(value, digits);

// The values, and as much of the limits as leaves the values room to be seen.
function extentOf({ values, lows, highs }) {
  const known = (numbers) => numbers.filter((each) => each !== null);
  const [least, most] = [Math.min(...known(values)), Math.max(...known(values))];
  const room = 3 * (most - least) || Infinity;
  const low = Math.max(Math.min(least, ...known(lows)), least - room);
  const high = Math.min(Math.max(most, ...known(highs)), most + room);
  return low < high ? [low, high] : [low, low + (Math.abs(low) || 1)];
}

function readingAt({ values, lows, highs, unit }, place) {
  const [value, low, high] = [values, lows, highs].map((numbers) => numbers[place]);
  if (value === null) return ["no value", ""];
  const [from, to] = [low, high].map((limit) => inUnit(limit, unit, 4));
  const limits = low === null ? "no limits" : high === null ? `at least ${from}` : `limits ${from} to ${to}`;
  return [inUnit(value, unit), limits];
}

// Gives the figure, and a function that makes it read out another partition.
function trendChart(trend, times, chosen = times.length - 1) {
  const moments = times.map(Date.parse);
  const step = moments.length > 1 ? Math.min(...moments.slice(1).map((moment, i) => moment - moments[i])) : 1;
  const length = moments.at(-1) - moments[0] + step;
  const x = (place, offset = 0) => (100 * (moments[place] - moments[0] + (0.5 + offset) * step)) / length;
  const [low, high] = extentOf(trend);
  const y = (value) => Math.min(Math.max(94 - (88 * (value - low)) / (high - low), 0), 100);
  const follows = (place) => place > 0 && moments[place] - moments[place - 1] < 1.5 * step;

  const band = trend.lows.map((limit, i) => {
    if (limit === null) return "";
    const top = trend.highs[i] === null ? 0 : y(trend.highs[i]);
    return `M${x(i, -0.5)} ${top}H${follows(i + 1) ? x(i + 1, -0.5) : x(i, 0.5)}V${y(limit)}H${x(i, -0.5)}Z`;
  });
  const line = trend.values.map((value, i) => {
    if (value === null) return "";
    return `${follows(i) && trend.values[i - 1] !== null ? "L" : "M"}${x(i)} ${y(value)}h0`;
  });
  const marks = trend.outside.map((i) => `M${x(i)} ${y(trend.values[i])}h0`);
  const cursor = svg("path", { class: "cursor" });
  const plot = svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" },
    svg("path", { class: "band", d: band.join("") }),
    cursor,
    svg("path", { class: "line", d: line.join("") }),
    svg("path", { class: "outside", d: marks.join("") }));
  const readout = html("p", { class: "readout" });

  function read(place) {
    const [value, limits] = readingAt(trend, place);
    const kind = trend.outside.includes(place) ? "is-outside" : "";
    readout.replaceChildren(span("muted", times[place]), html("strong", { class: kind }, value), span("muted", limits));
    cursor.setAttribute("d", `M${x(place)} 0V100`);
    plot.setAttribute("aria-label", `${trend.title} from ${times[0]} to ${times.at(-1)}, outside its limits ${counted(marks.length, "time")}`);
  }

  plot.addEventListener("pointermove", (event) => {
    const { left, width } = plot.getBoundingClientRect();
    const distances = moments.map((_, i) => Math.abs(x(i) - (100 * (event.clientX - left)) / width));
    read(distances.indexOf(Math.min(...distances)));
  });
  plot.addEventListener("pointerleave", () => read(chosen));
  read(chosen);
  const apart = [3, 6, 15].find((digits) => number(low, digits) !== number(high, digits));
  const figure = html("figure", { class: "trend" },
    html("figcaption", {}, html("bdi", {}, trend.title)),
    html("div", { class: "scale" }, [high, low].map((end) => span("", inUnit(end, trend.unit, apart)))),
    plot,
    html("div", { class: "times" }, span("", times[0]), span("", times.at(-1))),
    readout);
  return { figure, choose: (place) => read((chosen = place)) };
}
