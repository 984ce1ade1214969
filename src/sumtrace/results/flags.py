"""Counts and warnings, derived from the flags on rows, so that merged shards give the same ones."""

from sumtrace.errors import first_few, plural
from sumtrace.results.table import ScoreTable

# Always in `counts`, also at 0. Other flags appear when some row has them.
_ALWAYS_COUNTED = {
    "rouge": ("unscored", "missing", "empty"),
    "tracsum": ("unscored", "missing", "empty", "hallucinated", "abstained"),
}

_WARNINGS = {
    "unscored": "{rows} could not be judged, so their scores are null and left out of the means ({ids}). "
    "Run again to retry them.",
    "untraced": "{rows} had a claim that could not be traced, which the trace's counts leave out ({ids}).",
    "missing": "{rows} had no prediction and scored 0 ({ids}).",
    "empty": "{rows} had an empty summary and scored 0 ({ids}).",
    "unreadable": "{rows} held a reply that could not be read, and scored as empty ({ids}).",
    "empty_reference": "{rows} had no token in the reference, and scored 0 ({ids}).",
    "no_words": "{rows} had a summary of punctuation alone, which stays in the mean ({ids}).",
    "dropped_letters": "{rows} held letters outside ASCII, which this protocol dropped: it cannot tell α from β "
    "({ids}). The spacy protocol keeps them.",
    "unmarked": "{rows} had no sentence marks, so rougeLsum equals rougeL there ({ids}). Put one sentence on "
    "each line.",
    "half_marked": "{rows} had one text marked into sentences and one not, which lowers rougeLsum ({ids}). Put "
    "one sentence on each line.",
    "cut": "{rows} had a summary that --max-tokens cut ({ids}).",
    "reasoning": "{rows} opened with a <think> block, which was not scored ({ids}).",
    "inline_citations": "{rows} had no citation field, so marks such as [2] were read as citations ({ids}).",
    "out_of_range": "{rows} cited an index outside the abstract, which counts as a wrong citation ({ids}).",
}


def count_flags(benchmark: str, table: ScoreTable) -> dict[str, int]:
    counts = {"rows": len(table.ids)} | dict.fromkeys(_ALWAYS_COUNTED[benchmark], 0)
    return counts | {flag: len(rows) for flag, rows in sorted(table.flags.items()) if len(rows)}


def warn_of_flags(table: ScoreTable) -> list[str]:
    return [
        message.format(rows=plural(len(rows), "row"), ids=first_few([table.ids[row] for row in rows[:5]], len(rows)))
        for flag, message in _WARNINGS.items()
        if len(rows := table.flags.get(flag, ()))
    ]
