const DASHES = ["", "7 4", "2 3", "10 3 2 3"];
const MOST_DOTS = 1500;

function figure(caption, height, draw) {
  const node = html("figure", {}, html("figcaption", {}, caption));
  byId("plots").append(node);
  // Drawn once all figures are placed, at the width that each really has, so that text keeps its size.
  return () => {
    const width = node.clientWidth;
    node.append(svg("svg", { width, height, role: "img", "aria-label": caption }, draw(width)));
  };
}

function scale(top, from, to) {
  const rough = Math.max(top, 1e-9) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
  const steps = Math.max(1, Math.ceil(top / step - 1e-9));
  const place = (value) => from + (Math.min(value, steps * step) / (steps * step)) * (to - from);
  return Object.assign(place, { ticks: Array.from({ length: steps + 1 }, (_, at) => +(at * step).toPrecision(6)) });
}

const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor, "dominant-baseline": "central" }, text);

const xAxis = (x, top, bottom) =>
  x.ticks.map((tick) => [
    svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: top, y2: bottom }),
    label(x(tick), bottom + 11, "middle", String(tick)),
  ]);

const yAxis = (y, left, right) =>
  y.ticks.map((tick) => [
    svg("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    label(left - 6, y(tick), "end", String(tick)),
  ]);

function series(system, points) {
  const line = svg("polyline", { class: "trace", points: points.join(" "), "stroke-dasharray": DASHES[system % 4] });
  return svg("g", { class: colour(system) }, line, points.map(([x, y]) => label(x, y, "middle", data.systems[system].symbol)));
}

function aspectPlot(key, name) {
  const levels = [...data.aspects, ["", "Overall"]];
  const band = 14 + 13 * data.systems.length;
  const bottom = band * levels.length;
  return figure(`${name}, with its 95% interval`, bottom + 24, (width) => {
    const x = scale(100, 96, width - 16);
    const mark = (code, title, top) => (system, at) => {
      const { scores, intervals } = system.levels[code];
      if (scores[key] === null) return null;
      const y = top + 13.5 + 13 * at;
      const [low, high] = intervals[key];
      return svg("g", { class: `point ${colour(at)}` },
        svg("title", {}, `${system.name}, ${title}: ${shown(scores[key])} (${shown(low)} to ${shown(high)})`),
        svg("line", { class: "trace", x1: x(100 * low), x2: x(100 * high), y1: y, y2: y }),
        fill(label(x(100 * scores[key]), y - 1, "middle", system.symbol), { "font-size": 16 }, []));
    };
    return [
      levels.map((_, at) => at % 2 === 1 && svg("rect", { class: "band", y: at * band, width, height: band })),
      xAxis(x, 0, bottom),
      levels.map(([code, title], at) => [
        fill(label(4, (at + 0.5) * band, "start", title), { "font-weight": code ? 400 : 700 }, []),
        ...data.systems.map(mark(code, title, at * band)),
      ]),
    ];
  });
}

function spreadPlot(metric, name) {
  const shares = data.systems.map((_, system) => {
    const bins = new Array(20).fill(0);
    for (const row of data.rows) bins[Math.min(19, Math.floor(row.answers[system].scores[metric] / 5))] += 100 / data.rows.length;
    return bins;
  });
  return figure(`Percent of rows (up) by ${name} (across), in steps of 5`, 250, (width) => {
    const [x, y] = [scale(100, 34, width - 16), scale(Math.max(...shares.flat()), 226, 10)];
    return [yAxis(y, 34, width - 16), xAxis(x, 10, 226),
      shares.map((bins, system) => series(system, bins.map((share, at) => [x(5 * at + 2.5), y(share)])))];
  });
}

function lengthPlot(metric, name) {
  const clouds = data.systems.map((_, system) =>
    data.rows.map(({ answers }) => [answers[system].length, answers[system].scores[metric]]).sort((a, b) => a[0] - b[0]));
  const longest = Math.max(1, ...clouds.map((cloud) => cloud[Math.floor(0.99 * cloud.length)][0]));
  const mean = (points, side) => points.reduce((sum, point) => sum + point[side], 0) / points.length;
  return figure(`${name} (up) by the summary's tokens (across); lines join the mean of each tenth`, 250, (width) => {
    const [x, y] = [scale(longest, 34, width - 16), scale(100, 226, 10)];
    const dots = clouds.map((cloud, system) => {
      const some = cloud.filter((_, at) => at % Math.ceil(cloud.length / MOST_DOTS) === 0);
      return svg("path", { class: `dots ${colour(system)}`, d: some.map(([tokens, score]) => `M${x(tokens)} ${y(score)}h0`).join("") });
    });
    const means = clouds.map((cloud, system) => {
      const size = Math.ceil(cloud.length / 10);
      const tenths = Array.from({ length: Math.ceil(cloud.length / size) }, (_, at) => cloud.slice(at * size, (at + 1) * size));
      return series(system, tenths.map((tenth) => [x(mean(tenth, 0)), y(mean(tenth, 1))]));
    });
    return [yAxis(y, 34, width - 16), xAxis(x, 10, 226), dots, means];
  });
}

function drawPlots() {
  const metric = chosenMetric();
  const [key, name] = data.metrics[metric];
  byId("plots").replaceChildren();
  const figures = isTracSum ? [aspectPlot(key, name)] : [spreadPlot(metric, name), lengthPlot(metric, name)];
  for (const draw of figures) draw();
}
