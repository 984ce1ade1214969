"""The small language of TracSum answers: Unknown, citation lists and inline marks."""

import re

_UNKNOWN = re.compile(r"""[\s"'“”‘’«»*_`]*unknown[\s"'“”‘’«»*_`]*(?:\.[\s"'“”‘’«»*_`]*)?""", re.IGNORECASE)
_NO_CITATIONS = {"", "null", "none", "nan", "n/a", "na"}
_INDEX_OR_RANGE = re.compile(r"(-?\d{1,9})(?:\.0+)?(?:[-–—](\d{1,9}))?")
_LONGEST_RANGE = 10_000

_ONE_MARK = r"\[\s*\d{1,9}(?:\s*[-–,;]\s*\d{1,9})*\s*\]"
_MARKS = re.compile(rf"{_ONE_MARK}(?:[ \t]*[,;]?[ \t]*{_ONE_MARK})*")
_CLAUSE_END = re.compile(r"[ \t]*(?:[.,;:!?](?!\d)|\r?\n|$)")
_RANGE_LABEL = re.compile(r"\b(?:IQR|CI|CrI|SD|SEM?|ranges?|intervals?)[\s:=,]*$", re.IGNORECASE)
_NUMBER_BEFORE = re.compile(r"(?<![\w.-])(\d+(?:\.\d+)?)\s*$")


def is_unknown(summary: str) -> bool:
    return _UNKNOWN.fullmatch(summary) is not None


def parse_citations(value: object) -> tuple[int, ...] | None:
    """Read indexes as people and models write them, each once. None means that `value` is not citations."""
    if value is None:
        return ()
    if isinstance(value, list | tuple | set | frozenset):
        value = ",".join("" if item is None else str(item) for item in value)
    text = re.sub(r"(?<=\d) ?(?:[-–—]|to) ?(?=\d)", "-", " ".join(str(value).lower().split()))
    indexes: list[int] = []
    for part in re.split(r"""[\s,;|&\[\](){}"']+|\band\b""", text.removesuffix(".")):
        if part in _NO_CITATIONS:
            continue
        if not (match := _INDEX_OR_RANGE.fullmatch(part)):
            return None
        first, last = int(match[1]), int(match[2] or match[1])
        if not 0 <= last - first <= _LONGEST_RANGE - len(indexes):
            return None
        indexes.extend(range(first, last + 1))
    return tuple(dict.fromkeys(indexes))


def split_inline_citations(summary: str, valid: range) -> tuple[str, tuple[int, ...]]:
    """Take marks such as `[2]` out of a summary, if they end a clause and are all within `valid`."""
    kept: list[str] = []
    cited: list[int] = []
    start = 0
    for marks in _MARKS.finditer(summary):
        before = summary[max(0, marks.start() - 40) : marks.start()]
        indexes = parse_citations(marks[0])
        if not _ends_clause(before, summary, marks.end()) or _is_statistic(before, indexes):
            continue
        if not indexes or not all(index in valid for index in indexes):
            return summary, ()
        kept.append(summary[start : marks.start()].rstrip(" \t"))
        cited.extend(indexes)
        start = marks.end()
    return "".join([*kept, summary[start:]]), tuple(dict.fromkeys(cited))


def _ends_clause(before: str, summary: str, end: int) -> bool:
    after_stop = before.rstrip().endswith((".", "!", "?", ";", ","))
    return after_stop or _CLAUSE_END.match(summary, end) is not None


def _is_statistic(before: str, indexes: tuple[int, ...] | None) -> bool:
    """`IQR [3-9]`, or `5 [3-9]`: a range around the number that it follows."""
    if _RANGE_LABEL.search(before):
        return True
    number = _NUMBER_BEFORE.search(before)
    if not number:
        return False
    return not indexes or (len(indexes) > 1 and min(indexes) <= float(number[1]) <= max(indexes))
