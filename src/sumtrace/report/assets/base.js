// Every text reaches the page as a text node. Nothing here parses HTML.
const data = JSON.parse(document.getElementById("data").textContent);
const isTracSum = data.benchmark === "tracsum";
const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(3)) if (child || child === 0) node.append(child);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const inPercent = (score) => (isTracSum ? 100 * score : score);
const shown = (score) => (score === null ? "n/a" : inPercent(score).toFixed(1));
const colour = (system) => `s${system % 6}`;
const symbol = (system) => html("span", { class: colour(system), "aria-hidden": "true" }, data.systems[system].symbol, " ");
const chosenMetric = () => byId("metric").selectedIndex;

function offer(id, options) {
  byId(id).replaceChildren(...options.map(([value, label]) => html("option", { value }, label)));
}
