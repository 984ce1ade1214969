"""Claims with entailment labels, in three layouts."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sumtrace.inputs.base import Record, Source, excerpt
from sumtrace.inputs.sources import read_records
from sumtrace.inputs.values import as_text, as_texts, plain
from sumtrace.text.marks import remove_marks

_LAYOUTS = (
    "`reference`, `summary`, `reference_claims` and `summary_claims`; or `reference`, `claims` and `systems`; "
    "or `premise`, `claim` and `entailed`"
)


class Labelled(NamedTuple):
    """Claims judged against `premise`. If they are all of a `text`'s claims, they give a row's `score` key.

    Rows of one `group` share a source document.
    """

    id: str
    group: str
    premise: str
    claims: list[tuple[str, bool]]
    text: str | None = None
    score: str | None = None


def read_labels(source: Source) -> list[Labelled]:
    return [each for record in read_records(source, "labels") for each in _labelled(record) if each.claims]


def _labelled(record: Record) -> Iterator[Labelled]:
    fields = record.fields
    name = str(fields.get("PMID", fields.get("id", record.number)))
    if {"reference", "summary", "reference_claims", "summary_claims"} <= fields.keys():
        row_id = f"{name}:{fields['Aspect']}" if "Aspect" in fields else name
        reference, summary = _text(record, fields["reference"]), _text(record, fields["summary"])
        yield Labelled(row_id, name, summary, _marked(record, "reference_claims"), reference, "claim_recall")
        yield Labelled(row_id, name, reference, _marked(record, "summary_claims"), summary, "claim_precision")
    elif {"reference", "claims", "systems"} <= fields.keys() and isinstance(fields["systems"], Mapping):
        claims, reference = as_texts(record, "claims", fields["claims"]), _text(record, fields["reference"])
        for system, output in fields["systems"].items():
            labels = plain(output.get("labels")) if isinstance(output, Mapping) and "summary" in output else None
            if not isinstance(labels, list) or len(labels) != len(claims):
                raise record.error(f"system {system!r} needs a `summary`, and one of its `labels` for each claim.")
            marked = [(claim, _label(record, label)) for claim, label in zip(claims, labels, strict=True)]
            yield Labelled(
                f"{name}:{system}", name, _text(record, output["summary"]), marked, reference, "claim_recall"
            )
    elif {"premise", "claim", "entailed"} <= fields.keys():
        marked = [(_text(record, fields["claim"]), _label(record, fields["entailed"]))]
        yield Labelled(name, str(fields.get("trial", name)), _text(record, fields["premise"]), marked)
    else:
        raise record.error(f"the row has {', '.join(map(str, fields))}. A row of labels needs {_LAYOUTS}.")


def _text(record: Record, value: Any) -> str:
    return remove_marks(as_text(record, "a text", value)).strip()


def _marked(record: Record, field: str) -> list[tuple[str, bool]]:
    claims = plain(record.fields[field])
    if not isinstance(claims, list) or not all(isinstance(each, Mapping) and "claim" in each for each in claims):
        raise record.error(f"`{field}` must be a list of objects, each with `claim` and `entailed`.")
    return [(_text(record, each["claim"]), _label(record, each.get("entailed"))) for each in claims]


def _label(record: Record, value: Any) -> bool:
    spelled = str(value).strip().lower().removesuffix(".0")
    if spelled not in ("true", "1", "yes", "false", "0", "no"):
        raise record.error(f"the label {excerpt(value)} is not true or false. Write true, false, 1 or 0.")
    return spelled in ("true", "1", "yes")
