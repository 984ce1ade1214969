"""Joining predictions to gold rows, by id or by position, as both stream past."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Generic, NamedTuple, TypeVar

from sumtrace.errors import InputError, first_few, plural
from sumtrace.inputs.base import Record
from sumtrace.inputs.shifts import ShiftWatch

MISSING_RULES = ("error", "zero", "skip")

Item = TypeVar("Item")
Gold = TypeVar("Gold")
Predicted = TypeVar("Predicted")


class Entry(NamedTuple, Generic[Item]):
    id: str | None
    place: Record
    item: Item


@dataclass
class JoinReport:
    """Filled in as the rows stream past, and whole once they have."""

    warnings: list[str] = field(default_factory=list)
    skipped: int = 0


def entry(row_id: str | None, record: Record, item: Item) -> Entry[Item]:
    """Keeps the record's place, and lets go of its text."""
    return Entry(row_id, Record({}, record.source, record.unit, record.number), item)


def without_repeats(entries: Iterable[Entry[Item]]) -> Iterator[Entry[Item]]:
    seen: dict[str, int | str] = {}
    for each in entries:
        if each.id in seen:
            raise each.place.error(
                f"the id {each.id!r} is repeated; it is also on {each.place.unit} {seen[each.id]}. Keep one of "
                "the rows, or name the field that tells them apart with --id-field."
            )
        if each.id is not None:
            seen[each.id] = each.place.number
        yield each


def join(
    gold: Iterator[Entry[Gold]],
    predictions: Iterator[Entry[Predicted]],
    *,
    missing: str,
    by_position: bool,
    report: JoinReport,
    texts: Callable[[Gold, Predicted], tuple[str, str]],
) -> Iterator[tuple[Entry[Gold], Entry[Predicted] | None]]:
    """Pairs in the gold order. `texts` gives a pair's reference and summary, to notice shifted rows."""
    first_gold, first_prediction = next(gold), next(predictions)
    gold, predictions = without_repeats(chain([first_gold], gold)), chain([first_prediction], predictions)
    if not by_position and first_gold.id is not None and first_prediction.id is not None:
        yield from _by_id(gold, without_repeats(predictions), first_prediction, missing, report)
        return
    watch = ShiftWatch()
    for row, prediction in _by_position(gold, predictions, first_gold.place, first_prediction.place):
        watch.see(*texts(row.item, prediction.item), prediction.place)
        yield row, prediction
    report.warnings += watch.warnings()


def _by_position(
    gold: Iterator[Entry[Gold]], predictions: Iterator[Entry[Predicted]], gold_file: Record, other_file: Record
) -> Iterator[tuple[Entry[Gold], Entry[Predicted]]]:
    rows = answers = 0
    for row, prediction in zip_longest(gold, predictions):
        rows += row is not None
        answers += prediction is not None
        if rows == answers:
            yield row, prediction
    if rows != answers:
        raise InputError(
            f"{gold_file.source} has {plural(rows, 'row')}, but {other_file.source} has {answers:,}. Rows without "
            "ids are joined by position, so the counts must match. Look for a lost line or a line break inside "
            "a summary, or give both files ids. Blank lines at the end of a file are not rows."
        )


def _by_id(
    gold: Iterator[Entry[Gold]],
    predictions: Iterator[Entry[Predicted]],
    first: Entry[Predicted],
    missing: str,
    report: JoinReport,
) -> Iterator[tuple[Entry[Gold], Entry[Predicted] | None]]:
    waiting: dict[str | None, Entry[Predicted]] = {}
    absent: list[Entry[None]] = []
    joined = 0
    for row in gold:
        while row.id not in waiting and (ahead := next(predictions, None)):
            waiting[ahead.id] = ahead
        prediction = waiting.pop(row.id, None)
        joined += prediction is not None
        if prediction is None:
            absent.append(Entry(row.id, row.place, None))
        if prediction is not None or missing == "zero":
            yield row, prediction
    _check_leftovers([*waiting.values(), *predictions], absent, joined, row.place.source)
    if absent and missing != "zero":
        lacking = f"no prediction for {plural(len(absent), 'row')}: {first_few([each.id for each in absent])}"
        if missing == "error":
            raise InputError(
                f"{first.place.source} has {lacking} (the first is at {absent[0].place.place}). Add them, or "
                "pass --missing zero to score them 0, or --missing skip to leave them out."
            )
        report.skipped = len(absent)
        report.warnings.append(f"There is {lacking}. They were left out.")


def _check_leftovers(extra: list[Entry[Predicted]], absent: list[Entry[None]], joined: int, gold_name: str) -> None:
    if not extra:
        return
    ids = first_few([each.id for each in extra])
    if not joined:
        raise extra[0].place.error(
            f"no id here ({ids}) is in {gold_name} ({first_few([each.id for each in absent])}). Check that the "
            "files belong together, name the id with --id-field, or pass --by-position."
        )
    raise extra[0].place.error(
        f"{gold_name} has no row for {plural(len(extra), 'prediction')}: {ids}. Correct the ids or remove the rows."
    )
