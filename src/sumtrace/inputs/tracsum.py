"""TracSum gold rows and answers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sumtrace.errors import InputError
from sumtrace.inputs import names
from sumtrace.inputs.base import Reading, Record, Source, excerpt
from sumtrace.inputs.fields import Field, has_any, id_field, named_if_present, row_id
from sumtrace.inputs.joining import Entry, JoinReport, join, without_repeats
from sumtrace.inputs.provenance import Provenance
from sumtrace.inputs.sources import check_one_stdin, read_records
from sumtrace.inputs.values import as_texts, plain
from sumtrace.records import ASPECTS, Answer, Case, Question
from sumtrace.text.answers import is_unknown, parse_citations, split_inline_citations
from sumtrace.text.marks import opens_with_reasoning, strip_reasoning
from sumtrace.text.replies import parse_reply
from sumtrace.text.sentences import split_sentences

_ASPECT_CODES = {
    spelling: code
    for code, aspect in ASPECTS.items()
    for name in [names.normal(aspect.name).removesuffix("s")]
    for spelling in (code, name, name + "s", code + name, code + name + "s")
} | {"objective": "a", "medication": "m", "medications": "m", "adverseevents": "s", "population": "p"}
_SCIENTIFIC = re.compile(r"\d[.,]\d+E\+0?\d")
_SPELLED_PMID = re.compile(r"(?:pmid\W*)?(\d{1,3}(?:[,.\s']\d{3}){2,}|\d+)(?:[.,]0+)?", re.IGNORECASE)


class _Key(NamedTuple):
    pmid: str | None
    aspect: str | None

    @property
    def id(self) -> str | None:
        return f"{self.pmid}:{self.aspect}" if self.pmid and self.aspect else None


class _KeyFields:
    def __init__(self, named: str | None) -> None:
        self.pmid, self.aspect = id_field(named, names.PMID), Field("Aspect", [names.ASPECT])

    def read(self, record: Record) -> _Key:
        pmid, aspect = row_id(self.pmid, record), None
        if pmid and (code := _ASPECT_CODES.get(names.normal(pmid.rpartition(":")[2]))) and ":" in pmid:
            pmid, aspect = pmid.rpartition(":")[0], code
        if self.aspect.find(record):
            value = self.aspect.value(record)
            if not (aspect := _ASPECT_CODES.get(names.normal(str(value)))):
                known = ", ".join(f"{code} ({each.name})" for code, each in ASPECTS.items())
                raise record.error(f"{excerpt(value)} is not an aspect. Use one of {known}.")
        if pmid and _SCIENTIFIC.fullmatch(pmid):
            pmid = f"{float(pmid.replace(',', '.')):.0f}"
        spelled = _SPELLED_PMID.fullmatch(pmid or "")
        return _Key(re.sub(r"\D", "", spelled[1]) if spelled else pmid, aspect)


class _AnswerFields:
    def __init__(self, summary: Field, given_claims: bool) -> None:
        self.summary, self._given_claims = summary, given_claims
        self.citations = Field("Indexes", [names.CITATIONS, ["index"]], optional=True)
        self._claims = Field("Claims", [names.CLAIMS], optional=True)

    def cited(self, record: Record) -> tuple[int, ...]:
        value = self.citations.value(record)
        indexes = parse_citations(value.tolist() if hasattr(value, "tolist") else value)
        if indexes is None:
            raise record.error(
                f"`{self.citations.find(record)}` is {excerpt(value)}. Write sentence numbers, such as [1, 2], "
                "1;2 or 1-3. In a spreadsheet, format the column as text, or they turn into dates and decimals."
            )
        return indexes

    def claims(self, record: Record, summary: str) -> tuple[str, ...] | None:
        if not self._given_claims or is_unknown(summary) or not summary.strip():
            return None
        if self._claims.find(record) is None:
            raise self._claims.absent(record, "--decomposer given needs a `Claims` list on each answered row.")
        value = plain(self._claims.value(record)) or []
        if isinstance(value, list):
            value = [each.get("claim") if isinstance(each, Mapping) else each for each in value]
        return tuple(as_texts(record, "Claims", value.split("\n") if isinstance(value, str) else value))


def read_questions(
    source: Source, reading: Reading, *, need_gold: bool = True, given_claims: bool = False
) -> Iterator[Entry[Question]]:
    """Without `need_gold`, a row may be a bare abstract, which is asked all seven aspects."""
    return without_repeats(_questions(list(read_records(source, "gold", reading)), reading, need_gold, given_claims))


def _questions(
    records: list[Record], reading: Reading, need_gold: bool, given_claims: bool
) -> Iterator[Entry[Question]]:
    keys = _KeyFields(named_if_present(reading.id_field, records[0]))
    document = Field(
        "Document", [names.DOCUMENT, *([] if need_gold else [names.TEXT + names.ARTICLE, ["sentences"]])],
        named=reading.article_field, flag="--article-field",
    )  # fmt: skip
    summary = Field("Summary", [names.GOLD, names.SUMMARY], named=reading.reference_field, flag="--reference-field")
    answers = _AnswerFields(summary, given_claims)
    for number, record in enumerate(records, 1):
        sentences = _document(document, record, need_gold)
        pmid, aspect = keys.read(record)
        if need_gold and not (pmid and aspect):
            raise (keys.aspect if pmid else keys.pmid).absent(record)
        gold = _gold_answer(answers, record, len(sentences)) if need_gold else None
        for code in [aspect] if aspect else ASPECTS:
            question = Question(pmid or str(number), code, sentences, gold)
            yield Entry(question.id, record, question)


def _document(document: Field, record: Record, need_list: bool) -> tuple[str, ...]:
    value = plain(document.value(record))
    if isinstance(value, str) and need_list and "\n" not in value.strip() and len(split_sentences(value)) > 1:
        raise record.error("the abstract is one text, so indexes cannot point into it. Give a list of sentences.")
    if isinstance(value, str):
        value = value.strip().split("\n") if need_list else split_sentences(value)
    sentences = tuple(as_texts(record, document.require(record), value))
    if need_list and not any(map(str.strip, sentences)):
        raise record.error("the abstract is empty. Give its sentences, or remove the row.")
    return sentences


def _gold_answer(answers: _AnswerFields, record: Record, sentences: int) -> Answer:
    summary, citations = str(answers.summary.text(record)), answers.cited(record)
    if not summary.strip():
        raise record.error("the gold summary is empty. Write Unknown where the abstract says nothing.")
    if outside := [index for index in citations if index not in range(sentences)]:
        raise record.error(
            f"the gold row cites sentence {outside[0]}, but its abstract has sentences 0 to {sentences - 1}. "
            "Gold indexes count from 0."
        )
    return Answer(summary, citations, answers.claims(record, summary))


@dataclass
class CaseReader:
    """Reads and checks both sources whole. `report` and `provenance` are filled in by `read`."""

    reading: Reading
    missing: str = "error"
    index_base: int = 0
    given_claims: bool = False
    report: JoinReport = field(default_factory=JoinReport)
    provenance: Provenance = field(default_factory=Provenance)

    def read(self, gold: Source, predictions: Source) -> list[Case]:
        check_one_stdin(gold, predictions)
        gold_records = list(read_records(gold, "gold", self.reading))
        records = [row for record in read_records(predictions, "predictions", self.reading) for row in _unnest(record)]
        self._check_roles(gold_records[0], records[0])
        keys = _KeyFields(named_if_present(self.reading.id_field, records[0]))
        tiers = [names.PREDICTION + names.SUMMARY, names.REPLY, names.TEXT]
        summary = Field("summary", tiers, named=self.reading.summary_field, flag="--summary-field")
        answers = _AnswerFields(summary, self.given_claims)
        joined = join(
            _questions(gold_records, self.reading, True, self.given_claims),
            (Entry(keys.read(record).id, record, summary.text(record)) for record in records),
            missing=self.missing,
            by_position=self.reading.by_position,
            report=self.report,
            texts=lambda question, text: (question.gold.summary if question.gold else "", text),
        )
        cases = []
        for row, prediction in list(joined):
            if prediction is None:
                cases.append(Case(row.item, None, ("missing",)))
                continue
            self._check_position(keys.read(prediction.place), row.item, prediction.place)
            self.provenance.see(prediction.place)
            cases.append(self._case(row.item, prediction.item, prediction.place, answers))
        self._warn_of_numbering(cases)
        return cases

    def _check_roles(self, gold: Record, prediction: Record) -> None:
        if (
            self.reading.article_field is None
            and not has_any(gold, names.DOCUMENT)
            and has_any(prediction, names.DOCUMENT)
        ):
            raise InputError(
                f"The arguments look swapped: {gold.source} has no abstracts, and {prediction.source} has. "
                "Give the gold file first."
            )
        named = self.reading.id_field
        if named and not (named_if_present(named, gold) or named_if_present(named, prediction)):
            raise id_field(named).absent(prediction)

    def _check_position(self, key: _Key, question: Question, record: Record) -> None:
        if not self.reading.by_position and (
            key.pmid not in (None, question.pmid) or key.aspect not in (None, question.aspect)
        ):
            raise record.error(
                f"this row is for {key.pmid or key.aspect}, but by position it meets {question.id}. Give each "
                "prediction both `PMID` and `Aspect`, or pass --by-position."
            )

    def _case(self, question: Question, text: str, record: Record, answers: _AnswerFields) -> Case:
        base, count = self.index_base, len(question.document)
        flags = ["reasoning"] if opens_with_reasoning(text) else []
        summary, citations = str(strip_reasoning(text)), ()  # type: tuple[str, tuple[int, ...]]
        if answers.citations.find(record):
            citations = answers.cited(record)
            flags += ["unreadable"] if record.fields.get("unreadable") is True else []
        elif names.normal(answers.summary.require(record)) in names.REPLY or _RAW_REPLY.match(summary):
            reply = parse_reply(text, range(base, count + base), bare_prose="reply" not in record.fields)
            summary, citations = (reply.summary, reply.citations) if reply else ("", ())
            flags += [] if reply else ["unreadable"]
        else:
            summary, citations = split_inline_citations(summary, range(base, count + base))
            flags += ["inline_citations"] if citations else []
        citations = tuple(index - base for index in citations)
        flags += ["out_of_range"] if any(index not in range(count) for index in citations) else []
        return Case(question, Answer(summary, citations, answers.claims(record, summary)), tuple(flags))

    def _warn_of_numbering(self, cases: list[Case]) -> None:
        cited = [
            (index, len(case.question.document)) for case in cases if case.answer for index in case.answer.citations
        ]
        if self.index_base or any(index == 0 for index, _ in cited):
            return
        golds = [(set(case.gold.citations), case.answer.citations) for case in cases if case.answer]
        fits, fits_from_1 = (sum(index - base in gold for gold, ours in golds for index in ours) for base in (0, 1))
        if any(index == count for index, count in cited) or fits_from_1 > 1.5 * fits + 5:
            self.report.warnings.append(
                "The citations look numbered from 1, but sentences count from 0. If so, pass --index-base 1."
            )


_RAW_REPLY = re.compile(r"\s*(?:```|\{\s*\"|\W*summary\W*:.*\b(?:citations?|indexes|indices)\W*:)", re.I | re.S)


def _unnest(record: Record) -> list[Record]:
    """A row that holds one abstract's answers under the aspects' names."""
    aspects = {key: value for key, value in record.fields.items() if names.normal(str(key)) in _ASPECT_CODES}
    if not aspects or has_any(record, tuple(names.TEXTS) + names.ASPECT):
        return [record]
    shared: dict[str, Any] = {key: value for key, value in record.fields.items() if key not in aspects}
    return [
        record._replace(
            fields={**shared, "Aspect": key, **(value if isinstance(value, Mapping) else {"Summary": value})}
        )
        for key, value in aspects.items()
    ]
