"""ROUGE rows from batches of texts."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, compress, count, pairwise
from operator import is_not
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sumtrace.errors import InputError
from sumtrace.overlap import layout
from sumtrace.overlap.engine import count_pairs
from sumtrace.records import TextPair
from sumtrace.results.rows import Row
from sumtrace.results.table import COPY_ORDERS, Floats, ScoreTable
from sumtrace.text.marks import opens_with_reasoning, remove_marks

RULES_VERSION = 1
_BATCH_ROWS, _BATCH_CHARACTERS = 512, 2_000_000
_INNER_STOP = re.compile(r"[.!?]\s+\w")

Counts = NDArray[np.int64]


class Batch(NamedTuple):
    """Rows as columns. `references` is flat: `sizes` gives each row's number, or is empty if all have one."""

    ids: Sequence[str]
    summaries: Sequence[str]
    references: Sequence[str]
    sizes: Sequence[int] = ()
    articles: Sequence[str | None] = ()
    missing: Sequence[int] = ()

    @classmethod
    def of(cls, pairs: Sequence[TextPair]) -> Self:
        sizes = [len(pair.references) for pair in pairs]
        articles = [pair.article for pair in pairs]
        return cls(
            [pair.id for pair in pairs],
            [pair.summary or "" for pair in pairs],
            [reference for pair in pairs for reference in pair.references],
            sizes if max(sizes) > 1 else (),
            articles if any(each is not None for each in articles) else (),
            [at for at, pair in enumerate(pairs) if pair.summary is None],
        )


class Scored(NamedTuple):
    """A batch's outcome. `best` is each row's best reference on the first key, and `measures` are of that."""

    values: Floats
    measures: Floats
    best: Sequence[int]
    flags: dict[str, list[int]]


def batches_of_pairs(pairs: Iterable[TextPair]) -> Iterator[Batch]:
    held: list[TextPair] = []
    characters = 0
    for pair in pairs:
        held.append(pair)
        characters += len(pair.summary or "") + len(pair.references[0]) + len(pair.article or "")
        if len(held) == _BATCH_ROWS or characters > _BATCH_CHARACTERS:
            yield Batch.of(held)
            held, characters = [], 0
    if held:
        yield Batch.of(held)


def batches_of_lists(summaries: Sequence[str], references: Sequence[str]) -> Iterator[Batch]:
    for start in range(0, len(summaries), _BATCH_ROWS):
        stop = min(start + _BATCH_ROWS, len(summaries))
        yield Batch(list(map(str, range(start + 1, stop + 1))), summaries[start:stop], references[start:stop])


def score_keys(metrics: Sequence[str]) -> tuple[str, ...]:
    return tuple(metric + part for metric in metrics for part in ("", "_precision", "_recall"))


def score_batch(settings: layout.Settings, batch: Batch) -> Scored:
    summaries, references = tuple(map(remove_marks, batch.summaries)), tuple(map(remove_marks, batch.references))
    articles = tuple(article and remove_marks(article) for article in batch.articles)
    owners = np.repeat(np.arange(len(summaries)), batch.sizes or 1)
    if batch.sizes:
        summaries = tuple(summaries[row] for row in owners)
        articles = articles and tuple(articles[row] for row in owners)
    raw = count_pairs(settings, summaries, references, articles)
    counts = np.frombuffer(raw, np.uint32).reshape(len(owners), -1).astype(np.int64)
    if (too_long := np.flatnonzero(counts[:, layout.NOTES] & layout.TOO_LONG)).size:
        raise InputError(
            f"Row {batch.ids[owners[too_long[0]]]} holds a text past the limit of {layout.LIMITS}. "
            "Check that the right field is being read, or cut the text."
        )
    values, best = _values(counts, settings), list(range(len(owners)))
    if batch.sizes:
        values, best = _best_references(values, batch.sizes, references)
        counts = counts[best]
        summaries, references = tuple(summaries[at] for at in best), tuple(references[at] for at in best)
    flags = _flags(counts, batch, summaries) | _sentence_flags(counts, settings, summaries, references)
    return Scored(values.reshape(len(counts), -1), _measures(counts, batch.articles), best, flags)


def _measures(counts: Counts, articles: Sequence[str | None]) -> Floats:
    """As `ScoreTable.measures` has them."""
    measures = np.full((len(counts), 2 + layout.COPY_ORDERS), np.nan)
    measures[:, :2] = counts[:, layout.SUMMARY_LENGTH : layout.REFERENCE_LENGTH + 1]
    if articles:
        ngrams = counts[:, layout.SUMMARY_LENGTH, None] - np.arange(layout.COPY_ORDERS)
        known = (ngrams > 0) & np.array([article is not None for article in articles])[:, None]
        np.divide(counts[:, layout.COPIED : layout.MATCHED], ngrams, out=measures[:, 2:], where=known)
    return measures


def _values(counts: Counts, settings: layout.Settings) -> Floats:
    """F1, precision and recall in percent, shaped rows by metrics by 3."""
    lost = np.maximum(np.array(settings.codes) - 1, 0)
    matched = counts[:, layout.MATCHED :]
    precision = matched / np.maximum(counts[:, layout.SUMMARY_LENGTH, None] - lost, 1)
    recall = matched / np.maximum(counts[:, layout.REFERENCE_LENGTH, None] - lost, 1)
    f1 = 2 * precision * recall / np.where(matched, precision + recall, 1)
    values: Floats = np.stack([f1, precision, recall], axis=2) * 100
    return values


def _best_references(values: Floats, sizes: Sequence[int], references: Sequence[str]) -> tuple[Floats, list[int]]:
    """Each key takes its best F1. A tie goes by the text, so that the references' order changes nothing."""
    metrics = np.arange(values.shape[1])
    chosen = []
    for start, stop in pairwise(accumulate(sizes, initial=0)):
        order = np.array(sorted(range(start, stop), key=references.__getitem__))
        chosen.append(order[values[order, :, 0].argmax(axis=0)])
    return values[np.array(chosen), metrics], [int(each[0]) for each in chosen]


def _flags(counts: Counts, batch: Batch, cleaned: Sequence[str]) -> dict[str, list[int]]:
    notes = counts[:, layout.NOTES]
    empty = notes & layout.BLANK
    empty[list(batch.missing)] = 0
    changed = compress(count(), map(is_not, batch.summaries, cleaned))
    masks = {
        "empty": empty,
        "no_words": notes & layout.NO_WORDS,
        "dropped_letters": notes & layout.DROPPED_LETTERS,
        "cut": notes & layout.CUT,
        "empty_reference": counts[:, layout.REFERENCE_LENGTH] == 0,
    }
    return {flag: mask.nonzero()[0].tolist() for flag, mask in masks.items()} | {
        "missing": list(batch.missing),
        "reasoning": [at for at in changed if opens_with_reasoning(batch.summaries[at])],
    }


def _sentence_flags(
    counts: Counts, settings: layout.Settings, summaries: Sequence[str], references: Sequence[str]
) -> dict[str, list[int]]:
    """Rows where a text was taken as one sentence for lack of marks."""
    flags: dict[str, list[int]] = {"unmarked": [], "half_marked": []}
    if settings.protocol == "spacy" or "rougeLsum" not in settings.metrics:
        return flags
    sentences = counts[:, [layout.SUMMARY_SENTENCES, layout.REFERENCE_SENTENCES]]
    for row in np.flatnonzero(sentences.min(axis=1) == 1).tolist():
        sides = zip((summaries[row], references[row]), sentences[row].tolist(), strict=True)
        whole = [text for text, number in sides if number == 1 and "\n" not in text]
        if (len(whole) == 2 and settings.protocol == "google") or any(map(_INNER_STOP.search, whole)):
            flags["unmarked" if len(whole) == 2 else "half_marked"].append(row)
    return flags


@dataclass
class Collector:
    """Gathers batches into a table. Without `keep_texts`, memory follows the scores alone."""

    keys: tuple[str, ...]
    keep_texts: bool
    _parts: list[tuple[Batch, Scored]] = field(default_factory=list)

    def add(self, batch: Batch, scored: Scored) -> None:
        kept = batch._replace(articles=()) if self.keep_texts else Batch(batch.ids, (), ())
        self._parts.append((kept, scored))

    def table(self) -> ScoreTable:
        ids: list[str] = []
        flags: dict[str, list[int]] = {}
        for batch, scored in self._parts:
            for flag, rows in scored.flags.items():
                flags.setdefault(flag, []).extend(len(ids) + row for row in rows)
            ids += batch.ids
        values = np.concatenate([np.empty((0, len(self.keys))), *(scored.values for _, scored in self._parts)])
        measures = np.concatenate([scored.measures for _, scored in self._parts]) if ids else None
        return ScoreTable(ids, self.keys, values, flags, partial(_rows, self._parts, self.keys), measures)


def _rows(parts: list[tuple[Batch, Scored]], keys: tuple[str, ...]) -> list[Row]:
    rows = []
    for batch, scored in parts:
        flags = {flag: set(members) for flag, members in sorted(scored.flags.items()) if members}
        starts = list(accumulate(batch.sizes or [1] * len(batch.ids), initial=0))
        for at, (values, measures) in enumerate(zip(scored.values.tolist(), scored.measures.tolist(), strict=True)):
            copied = {
                n: None if math.isnan(share) else share for n, share in zip(COPY_ORDERS, measures[2:], strict=True)
            }
            references = list(map(str, batch.references[starts[at] : starts[at + 1]]))
            rows.append(
                Row(
                    id=batch.ids[at],
                    summary=str(batch.summaries[at]) if references else None,
                    reference=str(batch.references[scored.best[at]]) if references else None,
                    references=references if len(references) > 1 else None,
                    scores=dict(zip(keys, values, strict=True)),
                    flags=tuple(flag for flag, members in flags.items() if at in members),
                    summary_length=int(measures[0]),
                    reference_length=int(measures[1]),
                    copied=None if copied["1"] is None else copied,
                )
            )
    return rows
