"""The generation loop: stream the data, skip what is done, write each row as it finishes."""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError, plural
from sumtrace.files import atomic_writer
from sumtrace.generation.journal import Journal, holds_predictions, open_journal
from sumtrace.generation.task import Item, Task, short_digest
from sumtrace.inputs.base import Reading
from sumtrace.parallel import ordered_map
from sumtrace.progress import log, progress
from sumtrace.records import Shard

_OUTCOMES = {
    "empty_input": "had no text, and got an empty summary",
    "unreadable": "got a reply that could not be read. It is kept as `raw`, and scores as empty",
    "failed": "failed, and are missing. Run the same command again to fill them in",
}


@dataclass(frozen=True)
class Selection:
    """`limit` is applied first, so that shards divide the same rows."""

    data: str
    reading: Reading
    limit: int | None = None
    shard: str | None = None

    def items(self, task: Task[Item]) -> Iterator[tuple[str, Item]]:
        shard = Shard.parse(self.shard or "1/1")
        return islice(islice(task.items(self.data, self.reading), self.limit), shard.index - 1, None, shard.count)


def dry_run(task: Task[Any], selection: Selection, out: str | None) -> None:
    if out is not None and holds_predictions(out):
        raise InputError(f"{out} holds predictions, which a dry run would replace. Choose another --out.")
    with nullcontext(sys.stdout) if out is None else atomic_writer(out) as stream:
        for row_id, item in selection.items(task):
            stream.write(json.dumps({"id": row_id, "input": task.model_input(item)}) + "\n")


def generate_rows(task: Task[Any], selection: Selection, out: str) -> bool:
    """Whether every row was done."""
    # A model is slow, so bad input should not wait for it. A pipe can be read only once.
    checked = task.generator is not None and Path(selection.data).is_file()
    ids = [row_id for row_id, _ in selection.items(task)] if checked else None
    counts: Counter[str] = Counter()
    departures: Counter[str] = Counter()
    with open_journal(out, task.describe(), task.row_id) as journal:
        total = None if ids is None else sum(row_id not in journal.done for row_id in ids)
        if total:
            log.info(f"Generating {plural(total, 'row')}.")

        def finish(job: tuple[Any, str]) -> dict[str, Any]:
            row = task.answer(job[0])
            if row is not None:
                journal.add(row, job[1])
            return row or {"failed": True}

        jobs = _unfinished(selection, task, journal, counts)
        with progress("Generating", total) as advance:
            for row in ordered_map(finish, jobs, jobs=getattr(task.generator, "concurrency", 1)):
                counts.update(["tried", *(outcome for outcome in _OUTCOMES if row.get(outcome))])
                departures.update(row.get("departures", ()))
                advance(1)
    log.info(f"Wrote {plural(counts['tried'] - counts['failed'], 'row')} to {out}. Already there: {counts['kept']:,}.")
    for outcome, meaning in _OUTCOMES.items():
        if counts[outcome]:
            log.warning(f"{plural(counts[outcome], 'row')} {meaning}.")
    for departure, count in departures.items():
        log.warning(f"A departure from the rules, on {plural(count, 'row')}: {departure}.")
    if selection.limit or selection.shard:
        log.info("To score a part of the data, pass --missing skip.")
    return not counts["failed"]


def _unfinished(
    selection: Selection, task: Task[Any], journal: Journal, counts: Counter[str]
) -> Iterator[tuple[Any, str]]:
    for row_id, item in selection.items(task):
        digest = short_digest(item)
        if row_id not in journal.done:
            yield item, digest
        elif journal.done[row_id] == digest:
            counts["kept"] += 1
        else:
            raise InputError(
                f"Row {row_id} of {selection.data} is not the text that its prediction was made from. "
                "Give the same data, or another --out."
            )
