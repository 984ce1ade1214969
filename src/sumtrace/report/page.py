"""The HTML report: one file, with its data, style and script inside."""

import base64
import hashlib
import json
from importlib.resources import files
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from sumtrace.overlap.layout import Settings
from sumtrace.records import ASPECTS
from sumtrace.report import labels
from sumtrace.report.highlights import locate, matched_runs
from sumtrace.report.tables import protocol_label
from sumtrace.results.comparison import compare_paired, holm
from sumtrace.results.pairing import Paired
from sumtrace.results.result import Result
from sumtrace.results.rows import Row
from sumtrace.results.signature import signature_settings
from sumtrace.text.answers import is_unknown
from sumtrace.text.marks import remove_marks

_SCRIPTS = ("base.js", "plots.js", "evidence.js", "rows.js")
_SYMBOLS = "●■▲◆▼✚★✖◐◒"


def _asset(name: str) -> str:
    return (files("sumtrace.report") / "assets" / name).read_text(encoding="utf-8")


def render_page(paired: Paired) -> str:
    results, first = paired.results, paired.results[0]
    keys = labels.headline_keys(first.benchmark, list(first.scores))
    systems = [_system(result, _SYMBOLS[at % len(_SYMBOLS)]) for at, result in enumerate(results)]
    data = {
        "benchmark": first.benchmark,
        "metrics": [[key, labels.metric_label(key)] for key in keys],
        "aspects": [[code, ASPECTS[code].name] for code in first.aspects],
        "systems": systems,
        "rows": [_row(rows, keys, first) for rows in zip(*(result.rows for result in results), strict=True)],
    }
    comparison = compare_paired(paired, keys[:1]) if len(results) > 1 else None
    overall = [each for each in comparison.pairs if each.aspect is None] if comparison else []
    script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])
    return (
        Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(_asset("page.html"))
        .render(
            first=first,
            keys=keys,
            labels=labels,
            protocol=protocol_label(first.signature),
            systems=list(zip(systems, results, strict=True)),
            traced=any(result.trace for result in results),
            differences=list(zip(overall, holm([each.p for each in overall]), strict=True)),
            warnings=(comparison or paired).warnings
            + [f"{each.name}: {warning}" for each in results for warning in each.warnings],
            style=Markup(_asset("page.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            # With no "<" in it, no text can close the element that holds it.
            data=Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")),
        )
    )


def _system(result: Result, symbol: str) -> dict[str, Any]:
    unknown = sum(is_unknown(row.reference or "") for row in result.rows)
    overall = {"scores": result.scores, "intervals": result.intervals}
    return {"name": result.name, "symbol": symbol, "levels": {"": overall, **result.aspects}, "gold_unknown": unknown}


def _row(rows: tuple[Row, ...], keys: list[str], result: Result) -> dict[str, Any]:
    answers: list[dict[str, Any]] = [
        {"scores": [_rounded(row.scores[key]) for key in keys], "flags": row.flags} for row in rows
    ]
    gold = rows[0]
    if result.benchmark == "tracsum":
        for answer, row in zip(answers, rows, strict=True):
            answer |= {"summary": row.summary or "", "citations": row.citations or [], "valid": row.valid_citations}
            answer["claims"] = [
                [claim.to_dict() for claim in side or ()] for side in (row.reference_claims, row.summary_claims)
            ]
        shared = {
            "aspect": gold.id.rpartition(":")[2],
            "document": gold.document or [],
            "citations": gold.reference_citations or [],
        }
        return {"id": gold.id, "reference": gold.reference or "", **shared, "answers": answers}
    named = signature_settings(result.signature)
    settings = Settings(named.get("protocol", "spacy"), named.get("stem") == "yes", ())
    texts = {row.reference: remove_marks(row.reference or "").strip() for row in rows}
    located = {reference: locate(text, settings) for reference, text in texts.items()}
    for answer, row in zip(answers, rows, strict=True):
        summary = remove_marks(row.summary or "").strip()
        ours, theirs = locate(summary, settings)[: row.summary_length], located[row.reference]
        answer |= {"summary": summary, "length": len(ours), "reference_length": len(theirs), "copied": row.copied}
        answer["lit"] = [
            _packed(matched_runs(texts[row.reference], theirs, ours)),
            _packed(matched_runs(summary, ours, theirs)),
        ]
        answer |= {} if row.reference == gold.reference else {"reference": texts[row.reference]}
    return {"id": gold.id, "reference": texts[gold.reference], "answers": answers}


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)


def _packed(runs: list[int]) -> str:
    """As one string, which the browser need not parse until the row is opened."""
    return " ".join(map(str, runs))
