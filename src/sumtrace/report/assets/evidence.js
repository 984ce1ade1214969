const SOURCES = { reference: ["", ""], abstract: ["warn", "extra: in the abstract"], unsupported: ["bad", "unsupported"] };
const tag = (kind, ...text) => html("span", { class: `tag ${kind}` }, text);
const flagName = (flag) => flag.replaceAll("_", " ");

function systemHeading(system, answer) {
  const scores = data.metrics.map(([, name], at) => `${name} ${shown(answer.scores[at])}`.replaceAll(" ", "\u00a0"));
  return [
    html("h3", {}, symbol(system), data.systems[system].name, answer.flags.map((flag) => tag("warn", flagName(flag)))),
    html("p", { class: "quiet" }, html("small", {}, scores.join(" · "))),
  ];
}

function citationTag(row, index) {
  return (answer, system) => {
    const [gold, cited] = [row.citations.includes(index), answer.citations.includes(index)];
    const who = data.systems.length > 1 ? `${data.systems[system].name}: ` : "";
    if (!cited) return gold && tag("warn", `○ ${who}missed`);
    if (!gold) return tag("bad", `✗ ${who}wrong`);
    if (answer.valid === null) return tag("warn", `? ${who}not judged`);
    return answer.valid.includes(index) ? tag("good", `✓ ${who}correct`) : tag("bad", `✗ ${who}supports no claim`);
  };
}

function claimList(title, claims, cited, light) {
  const item = ({ claim, entailed, probability, trace }) => {
    const [kind, verdict] = entailed === null ? ["warn", "? failed"] : entailed ? ["good", "✓ yes"] : ["bad", "✗ no"];
    const [sourceKind, source] = SOURCES[trace?.source] ?? [];
    const button = html("button", { class: "claim", type: "button", "aria-pressed": "false" },
      html("span", { class: `verdict ${kind}` }, verdict, " ", html("small", {}, probability?.toFixed(2))),
      html("span", {}, claim, source && tag(sourceKind, source)));
    const together = trace && !trace.sentences.length && trace.cited_probability > 0.5;
    const traced = trace && !together;
    const meaning = traced ? "support this claim" : together ? "support this claim together" : "its summary cites";
    button.addEventListener("click", () => light(button, traced ? trace.sentences : cited, meaning));
    return html("li", {}, button);
  };
  return claims.length > 0 && [html("h4", {}, title), html("ul", { class: "claims" }, claims.map(item))];
}

function tracsumEvidence(row) {
  const sentences = row.document.map((sentence, index) =>
    html("li", {}, html("span", { class: "index" }, `[${index}]`), sentence,
      row.citations.includes(index) && tag("", "★ gold"), row.answers.map(citationTag(row, index))));
  const hint = "Choose a claim to light its sentences.";
  const status = html("p", { class: "quiet", role: "status" }, hint);

  function light(button, indexes, meaning) {
    const choosing = button.getAttribute("aria-pressed") === "false";
    for (const other of button.closest(".evidence").querySelectorAll(".claim")) other.setAttribute("aria-pressed", choosing && other === button);
    const lit = choosing ? indexes.filter((index) => sentences[index]) : [];
    sentences.forEach((sentence, index) => sentence.classList.toggle("lit", lit.includes(index)));
    status.textContent = choosing ? `Sentences that ${meaning}: ${lit.map((index) => `[${index}]`).join(" ") || "none"}.` : hint;
    sentences[lit[0]]?.scrollIntoView({ block: "nearest" });
  }

  const answers = row.answers.map((answer, system) => {
    const outside = answer.citations.filter((index) => !sentences[index]);
    return html("div", { class: "panel" }, systemHeading(system, answer),
      html("p", { class: "text" }, answer.summary.trim() || "(no summary)", outside.length > 0 && tag("bad", `✗ cites ${outside.join(", ")}, outside the abstract`)),
      claimList("Does it entail each gold claim?", answer.claims[0], row.citations, light),
      claimList("Does the gold summary entail each of its claims?", answer.claims[1], answer.citations, light));
  });
  const gold = html("div", { class: "panel" }, html("h3", {}, "Gold summary"), html("p", { class: "text" }, row.reference.trim()));
  return html("div", { class: "columns" },
    html("div", { class: "stack" }, gold, answers),
    html("div", { class: "abstract" }, html("h3", {}, "Abstract"), status, html("ol", { class: "sentences" }, sentences)));
}

// `runs` are lengths in code points, plain and matched by turns.
function litText(title, text, runs) {
  const characters = Array.from(text);
  let at = 0;
  const parts = (runs ? runs.split(" ") : []).map((length, number) => {
    const part = characters.slice(at, (at += Number(length))).join("");
    return number % 2 ? html("mark", {}, part) : part;
  });
  return html("div", {}, html("h4", {}, title), html("p", { class: "text" }, parts, characters.slice(at).join("")));
}

function rougeEvidence(row) {
  return html("div", { class: "stack" }, row.answers.map((answer, system) => {
    const copied = answer.copied?.["2"] == null ? "" : `; ${Math.round(100 * answer.copied["2"])}% of its bigrams are in the article`;
    return html("div", { class: "panel" }, systemHeading(system, answer),
      html("div", { class: "columns" },
        litText(`Reference, ${answer.reference_length} tokens`, answer.reference ?? row.reference, answer.lit[0]),
        litText(`Summary, ${answer.length} tokens${copied}`, answer.summary, answer.lit[1])));
  }));
}
