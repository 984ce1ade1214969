"""lm-evaluation-harness sample logs, turned into plain rows."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sumtrace.errors import InputError
from sumtrace.inputs import names
from sumtrace.inputs.base import Reading, Record

_KEPT_FROM_DOC = frozenset(names.ID + names.PMID + names.ASPECT + names.ARTICLE)


def is_sample_log(record: Record) -> bool:
    return "filtered_resps" in record.fields and "doc_id" in record.fields


def sample_records(records: Iterable[Record], name: str, reading: Reading) -> Iterator[Record]:
    """The log has a line for each document and filter, in the order in which workers finished."""
    by_filter: dict[str, list[tuple[int, Record]]] = {}
    for record in records:
        if not is_sample_log(record) or not isinstance(record.fields["doc_id"], int):
            raise record.error("this row is not a harness sample like the first. Remove it.")
        row = record._replace(fields=_plain_row(record, reading))
        by_filter.setdefault(str(record.fields.get("filter", "none")), []).append((record.fields["doc_id"], row))
    chosen = next(iter(by_filter)) if len(by_filter) == 1 else reading.filter
    if chosen not in by_filter:
        raise InputError(f"{name} logs several filters: {', '.join(by_filter)}. Name one with --filter.")
    return (record for _, record in sorted(by_filter[chosen], key=lambda each: each[0]))


def _plain_row(record: Record, reading: Reading) -> dict[str, Any]:
    response = record.fields["filtered_resps"]
    while isinstance(response, list) and len(response) == 1:
        response = response[0]
    if not isinstance(response, str):
        raise record.error("`filtered_resps` is not one text. Give the log of a generate_until task.")
    doc = record.fields.get("doc")
    kept = _KEPT_FROM_DOC | set(map(names.normal, reading.named_fields))
    fields = {key: doc[key] for key in doc if names.normal(key) in kept} if isinstance(doc, Mapping) else {}
    if reading.id_field == "doc_id":
        fields["doc_id"] = record.fields["doc_id"]
    return fields | {"target": record.fields.get("target"), "reply": response}
