"""The papers' own results, beside a run, with a plain word on whether they can be compared."""

import re
from collections.abc import Sequence

from sumtrace.report.labels import metric_label, percent
from sumtrace.report.sheets import Sheet
from sumtrace.results.result import Result
from sumtrace.results.signature import signature_settings

# Chu et al. 2025, arXiv 2508.13798
_TRACSUM_KEYS = ("claim_recall", "citation_recall", "claim_precision", "citation_precision")
_TRACSUM_ROWS = 700
_TRACSUM = {
    "Llama-3.1-8B": (59.2, 62.5, 63.6, 54.8),
    "Llama 70B": (74.7, 77.9, 71.3, 67.7),
    "Mistral-7B": (59.1, 59.5, 55.5, 48.4),
    "Mixtral": (61.1, 62.1, 58.9, 58.4),
    "Gemma3-12B": (62.8, 66.0, 58.3, 55.3),
    "Gemma3-27B": (64.6, 66.4, 57.7, 59.6),
    "GPT-4o": (74.0, 78.2, 66.2, 63.8),
    "GPT-4o-mini": (67.8, 76.0, 67.6, 68.4),
    "Track-Then-Sum": (67.1, 76.2, 68.4, 77.0),
    "Track-Then-Sum with the full abstract": (79.8, 74.6, 67.2, 75.0),
}
# Cohan et al. 2018, arXiv 1804.05685. Its ROUGE-L is summary-level.
_ROUGE_KEYS = ("rouge1", "rouge2", "rougeLsum")
_TEST_SETS = {6440: "arXiv", 6658: "PubMed"}
_ROUGE = {
    "SumBasic": ((29.47, 6.95, 26.30), (37.15, 11.36, 33.43)),
    "LexRank": ((33.85, 10.73, 28.99), (39.19, 13.89, 34.59)),
    "LSA": ((29.91, 7.42, 25.67), (33.89, 9.93, 29.70)),
    "Attn-Seq2Seq": ((29.30, 6.00, 25.56), (31.55, 8.52, 27.38)),
    "Pointer-generator": ((32.06, 9.04, 25.16), (35.86, 10.22, 29.69)),
    "Discourse-aware": ((35.80, 11.05, 31.80), (38.93, 15.37, 35.21)),
}


def published_sheet(results: Sequence[Result]) -> Sheet:
    first = results[0]
    if first.benchmark == "tracsum":
        paper, keys, obstacles = "Chu et al. 2025", _TRACSUM_KEYS, _tracsum_obstacles(first)
        theirs = [[name, *(f"{score:.1f}" for score in scores)] for name, scores in _TRACSUM.items()]
        method = "decomposer Mistral Large, judge TRUE, entailed citations, 700 test rows"
    else:
        paper, keys, obstacles = "Cohan et al. 2018", _ROUGE_KEYS, _rouge_obstacles(first)  # type: ignore[assignment]
        theirs = [
            [f"{name} ({corpus})", *(f"{score:.2f}" for score in scores[side])]
            for side, corpus in enumerate(_TEST_SETS.values())
            for name, scores in _ROUGE.items()
            if _TEST_SETS.get(first.counts["rows"], corpus) == corpus
        ]
        method = 'ROUGE-1.5.5 with stemming, which is --protocol perl --stem; its "ROUGE-L" is ROUGE-Lsum'
    obstacles += [
        f"{each.name} departed from the generation rules"
        for each in results
        if (each.generation or {}).get("departures")
    ]
    verdict = (
        f"Not comparable: {'; '.join(obstacles)}."
        if obstacles
        else "Comparable, if these rows are the paper's test set: the settings and the row count match."
    )
    ours = [
        [each.name, *(percent(each.benchmark, each.scores.get(key)) for key in keys), "this run"] for each in results
    ]
    source = f"{paper}, {'not comparable' if obstacles else 'comparable'}"
    return Sheet(
        f"Beside the results published by {paper}, in percent",
        ["System", *map(metric_label, keys), "Source"],
        ours + [[*row, source] for row in theirs],
        rules=(len(ours),),
        notes=[f"The paper's method: {method}.", verdict],
        signature=first.signature,
    )


def _tracsum_obstacles(result: Result) -> list[str]:
    settings, rows = signature_settings(result.signature), result.counts["rows"]
    checks = {
        f"this run has {rows:,} rows, not the {_TRACSUM_ROWS} of the test file": rows != _TRACSUM_ROWS,
        "its citation rule is exact, not entailed": settings.get("citations") != "entailed",
        "its judge is not TRUE": "t5_xxl_true_nli_mixture" not in settings.get("judge", ""),
        "its decomposer is not Mistral Large": not re.search("mistral.?large", settings.get("decomposer", ""), re.I),
        "some rows are unscored": result.counts["unscored"] > 0,
    }
    return [reason for reason, holds in checks.items() if holds]


def _rouge_obstacles(result: Result) -> list[str]:
    settings, rows = signature_settings(result.signature), result.counts["rows"]
    checks = {
        "this run does not use --protocol perl --stem": (settings.get("protocol"), settings.get("stem"))
        != ("perl", "yes"),
        f"it has {rows:,} rows, not the 6,440 of arXiv's test set or the 6,658 of PubMed's": rows not in _TEST_SETS,
        "its summaries were cut by --max-tokens": result.counts.get("cut", 0) > 0,
    }
    return [reason for reason, holds in checks.items() if holds]
