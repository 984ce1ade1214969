"""Summaries with their references, from one file of pairs or from two sources."""

from collections.abc import Iterator
from itertools import chain

from sumtrace.errors import InputError
from sumtrace.inputs import names
from sumtrace.inputs.base import BARE_TEXT, Reading, Record, Source
from sumtrace.inputs.fields import Field, has_any, id_field, is_bare, named_if_present, row_id
from sumtrace.inputs.joining import Entry, JoinReport, entry, join, without_repeats
from sumtrace.inputs.provenance import Provenance
from sumtrace.inputs.sources import check_one_stdin, read_records
from sumtrace.inputs.values import as_text, plain
from sumtrace.records import TextPair

_Gold = tuple[tuple[str, ...], str | None]


class PairReader:
    """Iterate once. `report` and `provenance` are whole after that."""

    def __init__(self, reading: Reading, missing: str = "error") -> None:
        self._reading, self._missing = reading, missing
        self.report, self.provenance = JoinReport(), Provenance()

    def from_one(self, pairs: Source) -> Iterator[TextPair]:
        records = read_records(pairs, "pairs", self._reading)
        first = next(records)
        reading = self._reading
        # Beside a prediction, and with no other reference, `summary` can only be the reference.
        gold_summary = not reading.reference_field and not has_any(first, names.REFERENCE)
        gold_summary &= bool(reading.summary_field) or has_any(first, names.PREDICTION + names.REPLY)
        summary = self._summary_field([names.PREDICTION + (() if gold_summary else names.SUMMARY), names.REPLY])
        reference = self._reference_field([names.SUMMARY] if gold_summary else [names.REFERENCE])
        if reading.reference_field and not reading.summary_field:
            taken = names.normal(reading.reference_field)
            summary = self._summary_field([set(names.PREDICTION + names.SUMMARY) - {taken}, names.REPLY])
        for field in (summary, reference):
            if field.find(first) is None:
                raise field.absent(
                    first,
                    "A file of pairs needs both texts: name them with --summary-field and --reference-field, "
                    "or give two files, references first.",
                )
        if summary.find(first) == reference.find(first) and not (reading.summary_field and reading.reference_field):
            raise reference.absent(first)
        ids, article = id_field(reading.id_field), self._article_field(reading.article_field)
        if reading.id_field:
            ids.require(first)

        def entries() -> Iterator[Entry[TextPair]]:
            for number, record in enumerate(chain([first], records), 1):
                self.provenance.see(record)
                key = None if reading.by_position else row_id(ids, record)
                texts = summary.text(record), _references(reference, record), _optional_text(article, record)
                yield Entry(key, record, TextPair(key or str(number), *texts))

        return (each.item for each in without_repeats(entries()))

    def from_two(self, references: Source, summaries: Source, several: bool = False) -> Iterator[TextPair]:
        """With `several`, a bare list is a row's references, not one reference's sentences."""
        check_one_stdin(references, summaries)
        gold = read_records(references, "references", self._reading)
        predictions = read_records(summaries, "summaries", self._reading)
        first_gold, first = next(gold), next(predictions)
        self._check_roles(first_gold, first)
        entries = self._gold_entries(first_gold, gold, several)
        if first.fields.get(names.ID_IS_POSITION) is True:
            entries = (each._replace(id=str(number)) for number, each in enumerate(entries, 1))
        joined = join(
            entries,
            self._predicted_entries(first, predictions),
            missing=self._missing,
            by_position=self._reading.by_position,
            report=self.report,
            texts=lambda gold, summary: (gold[0][0], summary[0]),
        )
        for number, (row, prediction) in enumerate(joined, 1):
            summary, article = prediction.item if prediction else (None, None)
            key = row.id or (prediction and prediction.id) or str(number)
            yield TextPair(key, summary, row.item[0], row.item[1] or article)

    def _check_roles(self, gold: Record, prediction: Record) -> None:
        reading = self._reading
        for flag, named in (("--id-field", reading.id_field), ("--article-field", reading.article_field)):
            if named and not (named_if_present(named, gold) or named_if_present(named, prediction)):
                raise Field("", [], named=named, flag=flag).absent(gold)
        if reading.summary_field or reading.reference_field:
            return
        answers = names.PREDICTION + names.SUMMARY + names.REPLY
        gold_is_output = has_any(gold, (*names.PREDICTION, names.GENERATOR)) and not has_any(gold, names.REFERENCE)
        output_is_gold = has_any(prediction, names.REFERENCE) and not has_any(prediction, answers)
        if (output_is_gold and not has_any(gold, names.REFERENCE)) or (
            gold_is_output and (names.GENERATOR in gold.fields or not has_any(gold, names.SUMMARY))
        ):
            raise InputError(
                f"The arguments look swapped: {gold.source} (with {', '.join(map(str, gold.fields))}) was given as "
                f"the references, and {prediction.source} as the predictions. Give the references first, or name "
                "the fields with --reference-field and --summary-field."
            )

    def _gold_entries(self, first: Record, rest: Iterator[Record], several: bool) -> Iterator[Entry[_Gold]]:
        reading = self._reading
        reference = self._reference_field([names.REFERENCE, names.SUMMARY, names.TEXT])
        ids = id_field(named_if_present(reading.id_field, first))
        article = self._article_field(named_if_present(reading.article_field, first), reference.require(first))
        for record in chain([first], rest):
            references = _references(reference, record, several and is_bare(record))
            yield entry(row_id(ids, record), record, (references, _optional_text(article, record)))

    def _predicted_entries(self, first: Record, rest: Iterator[Record]) -> Iterator[Entry[tuple[str, str | None]]]:
        summary = self._summary_field([names.PREDICTION + names.SUMMARY, names.REPLY, names.TEXT])
        ids = id_field(named_if_present(self._reading.id_field, first))
        article = self._article_field(named_if_present(self._reading.article_field, first), BARE_TEXT)
        for record in chain([first], rest):
            self.provenance.see(record)
            yield entry(row_id(ids, record), record, (summary.text(record), _optional_text(article, record)))

    def _summary_field(self, tiers: list[tuple[str, ...] | set[str]]) -> Field:
        return Field("summary", tiers, named=self._reading.summary_field, flag="--summary-field")

    def _reference_field(self, tiers: list[tuple[str, ...]]) -> Field:
        return Field("reference", tiers, named=self._reading.reference_field, flag="--reference-field")

    def _article_field(self, named: str | None, taken: str = "") -> Field:
        """`text` is the article in files that name their summary otherwise."""
        known = [name for name in names.ARTICLE + names.TEXT if name != names.normal(taken)]
        return Field("article", [[name] for name in known], named=named, flag="--article-field", optional=True)


def _references(field: Field, record: Record, several: bool = False) -> tuple[str, ...]:
    key = field.require(record)
    value = record.fields[key]
    if (several or names.normal(key) in names.SEVERAL_REFERENCES) and isinstance(value := plain(value), list):
        return tuple(as_text(record, key, each) for each in value) or ("",)
    return (as_text(record, key, value),)


def _optional_text(field: Field, record: Record) -> str | None:
    return None if field.find(record) is None else field.text(record)
