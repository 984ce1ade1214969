"""What a harness needs: a benchmark's prompts, the score of one reply, and the figures of many."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from sumtrace.errors import InputError
from sumtrace.generation.cutting import InputRule
from sumtrace.generation.task import fill
from sumtrace.generation.tracsum import question_prompt, written_answer
from sumtrace.inputs.articles import read_articles
from sumtrace.inputs.base import Reading
from sumtrace.inputs.tracsum import read_questions
from sumtrace.models.chat import prompt_text
from sumtrace.models.loading import load_judge
from sumtrace.progress import log
from sumtrace.results.result import Header, Result
from sumtrace.results.rows import Row
from sumtrace.results.table import ScoreTable
from sumtrace.scoring.rouge import score_rouge
from sumtrace.scoring.tracsum import score_tracsum
from sumtrace.text.marks import remove_marks

Example = dict[str, Any]
_shared_judge = lru_cache(maxsize=1)(load_judge)


def longdoc_examples(data: str, sections: str = "first", **scoring: Any) -> list[Example]:
    examples = []
    for number, article in enumerate(read_articles(data, Reading()), 1):
        if article.abstract is None:
            raise InputError(f"{data} has no abstracts to score against. Give a file with `abstract_text`.")
        text = "\n".join(map(" ".join, InputRule(sections).cut(article)))
        example = {"id": article.id or str(number), "input": fill(prompt_text("longdoc-v1"), article=text)}
        examples.append(example | {"target": _with_marks(article.abstract), "scoring": json.dumps(scoring)})
    return examples


def _with_marks(abstract: str) -> str:
    """A harness keeps plain strings, so a list of one sentence needs a mark that can be written."""
    return abstract + "<n>" if remove_marks(abstract) != remove_marks(str(abstract)) else str(abstract)


def tracsum_examples(data: str, **scoring: Any) -> list[Example]:
    return [
        {
            "id": question.id,
            "input": question_prompt(question),
            "target": written_answer(question.gold),
            "scoring": json.dumps(scoring),
            "PMID": question.pmid,
            "Aspect": question.aspect,
            "Document": list(question.document),
            "Summary": question.gold.summary,
            "Indexes": list(question.gold.citations),
        }
        for _, _, question in read_questions(data, Reading())
        if question.gold
    ]


def score_reply(example: Mapping[str, Any], reply: str) -> dict[str, float | None]:
    options = json.loads(example["scoring"])
    if "Aspect" not in example:
        return score_rouge(summaries=[reply], references=[example["target"]], **options).rows[0].scores
    if options.get("judge") != "none":
        options["judge"] = _shared_judge(options.get("judge"))
    gold = {key: example[key] for key in ("PMID", "Aspect", "Document", "Summary", "Indexes")}
    return score_tracsum(gold=[gold], predictions=[{"reply": reply}], **options).rows[0].scores


def overall(scored: Iterable[tuple[str, Mapping[str, float | None]]]) -> dict[str, float]:
    """From each row's id and scores, as the command gives them: for TracSum, by aspect first."""
    rows = [Row(id=row_id, summary=None, reference=None, scores=dict(scores)) for row_id, scores in scored]
    if not rows:
        return {}
    if unscored := sum(None in row.scores.values() for row in rows):
        log.warning(f"Rows that could not be judged, and are left out of the means: {unscored}.")
    keys = list(rows[0].scores)
    header = Header(benchmark="tracsum" if "citation_f1" in keys else "rouge", name="", signature="")
    scores = Result(header, ScoreTable.from_rows(rows, keys)).scores
    return {key: float("nan") if score is None else score for key, score in scores.items()}
