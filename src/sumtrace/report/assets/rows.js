const PAGE = 25;
const aspectNames = Object.fromEntries(data.aspects);
const linkTo = (row) => `#row=${encodeURIComponent(row.id.toWellFormed?.() ?? row.id)}`;
let matching = [];

function flagsOf(row) {
  const unsupported = row.answers.some((answer) => answer.claims?.[1].some((claim) => claim.trace?.source === "unsupported"));
  return [...row.answers.flatMap((answer) => answer.flags), ...(unsupported ? ["unsupported_claim"] : [])];
}

function rowNode(row) {
  const title = isTracSum ? `${row.id} ${aspectNames[row.aspect]}` : row.id;
  const scores = row.answers.map((answer, system) =>
    html("span", { class: "score", title: data.systems[system].name }, symbol(system), shown(answer.scores[chosenMetric()])));
  const node = html("details", { class: "row" },
    html("summary", {}, html("b", {}, title), html("span", { class: "preview" }, row.reference.slice(0, 300)), scores));
  node.addEventListener("toggle", () => {
    const link = html("p", {}, html("a", { href: linkTo(row) }, "Link to this row"));
    node.append(html("div", { class: "evidence" }, isTracSum ? tracsumEvidence(row) : rougeEvidence(row), link));
  }, { once: true });
  return node;
}

function sortKey(order) {
  const metric = chosenMetric();
  const [kind, system] = order.split(":");
  return (row) => {
    const scores = row.answers.map((answer) => answer.scores[metric]);
    if (kind === "gap") return scores.includes(null) ? 1 : Math.min(...scores) - Math.max(...scores);
    return scores[system] === null ? 1000 : kind === "worst" ? scores[system] : -scores[system];
  };
}

function showRows(count) {
  const list = byId("rows");
  list.append(...matching.slice(list.children.length, count).map(rowNode));
  byId("more").hidden = list.children.length >= matching.length;
  const total = data.rows.length.toLocaleString("en");
  byId("count").textContent = `${matching.length.toLocaleString("en")} of ${total} rows match. Each shows ${data.metrics[chosenMetric()][1]}.`;
}

function selectRows() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [aspect, flag, order] = ["aspect", "flag", "sort"].map((id) => byId(id).value);
  const text = (row) => (row.text ??= [row.id, row.reference, ...row.answers.map((answer) => answer.summary), ...(row.document ?? [])].join("\n").toLowerCase());
  matching = data.rows.filter((row) =>
    (!aspect || row.aspect === aspect) && (!flag || flagsOf(row).includes(flag)) && words.every((word) => text(row).includes(word)));
  if (order) {
    const key = sortKey(order);
    matching = matching.map((row) => [key(row), row]).sort((a, b) => a[0] - b[0]).map(([, row]) => row);
  }
  byId("rows").replaceChildren();
  showRows(PAGE);
}

// A linked row goes to the top of the list, so that it opens at once however far down it is.
function openLinkedRow() {
  const row = location.hash.startsWith("#row=") && data.rows.find((each) => [linkTo(each), `#row=${each.id}`].includes(location.hash));
  if (!row) return;
  matching = [row, ...matching.filter((each) => each !== row)];
  byId("rows").replaceChildren();
  showRows(PAGE);
  const node = byId("rows").firstChild;
  node.open = true;
  node.firstChild.focus({ preventScroll: true });
  requestAnimationFrame(() => node.scrollIntoView());
}

const several = data.systems.length > 1;
offer("metric", data.metrics);
offer("aspect", [["", "All"], ...data.aspects]);
offer("flag", [["", "All rows"], ...[...new Set(data.rows.flatMap(flagsOf))].sort().map((flag) => [flag, flagName(flag)])]);
offer("sort", [
  ["", "File order"],
  ...(several ? [["gap", "Largest difference"]] : []),
  ...["worst", "best"].flatMap((kind) => data.systems.map(({ name }, at) =>
    [`${kind}:${at}`, `${kind === "worst" ? "Worst" : "Best"} first${several ? `: ${name}` : ""}`])),
]);
for (const id of ["search", "aspect", "flag", "sort", "metric"]) byId(id).addEventListener("input", selectRows);
byId("metric").addEventListener("input", drawPlots);
byId("more").addEventListener("click", () => {
  const before = byId("rows").children.length;
  showRows(before + 4 * PAGE);
  byId("rows").children[before].firstChild.focus();
});
addEventListener("resize", drawPlots);
addEventListener("hashchange", openLinkedRow);
selectRows();
drawPlots();
openLinkedRow();
