"""Rows out of the shapes that data takes in JSON and in Python: arrays, columns, objects keyed by id."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from sumtrace.errors import InputError
from sumtrace.inputs import names
from sumtrace.inputs.base import BARE_TEXT, Reading, Record
from sumtrace.inputs.json_values import json_values
from sumtrace.progress import log


def json_records(pieces: Iterator[str], name: str, reading: Reading) -> Iterator[Record]:
    values = json_values(pieces, name)
    first = list(islice(values, 2))
    if len(first) == 1 and first[0].item is None:
        yield from _whole_document(first[0].value, Record({}, name, "line", first[0].line), reading)
        return
    for value, line, item in chain(first, values):
        yield Record(_as_fields(value), name, "line", line if item is None else f"{line} (item {item})")


def object_records(source: Any, name: str, reading: Reading) -> Iterator[Record]:
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        frame = source.reset_index() if source.index.name and source.index.name not in source else source
        source = frame.astype(object).where(frame.notna(), None).to_dict("records")
    elif to_rows := getattr(source, "to_pylist", None) or getattr(source, "to_dicts", None):
        source = to_rows()
    if isinstance(source, bytes | set | frozenset) or not isinstance(source, Iterable):
        raise InputError(f"{name} cannot be a {type(source).__name__}. Give a path, a list or a DataFrame.")
    if isinstance(source, Mapping) and any(hasattr(value, "column_names") for value in source.values()):
        raise InputError(f"{name} holds several splits. Give one, such as {name}[{next(iter(source))!r}].")
    return _whole_document(source, Record({}, name, "row", 1), reading)


def _as_fields(value: Any) -> Mapping[str, Any]:
    return value if type(value) is dict or isinstance(value, Mapping) else {BARE_TEXT: value}


def _numbered(rows: Iterable[Any], name: str) -> Iterator[Record]:
    return (Record(_as_fields(row), name, "row", number) for number, row in enumerate(rows, 1))


def _whole_document(document: Any, place: Record, reading: Reading) -> Iterator[Record]:
    if isinstance(document, str) or not isinstance(document, Iterable):
        return _numbered([document], place.source)
    if not isinstance(document, Mapping):
        return _numbered(document, place.source)
    if "signature" in document and "benchmark" in document:
        raise InputError(f"{place.source} is a saved run, not data. Give it to `sumtrace compare` or `report`.")
    if isinstance(document.get("columns"), list) and _is_list_of(document.get("data"), list):
        labels = list(map(str, document["columns"]))
        return _numbered((dict(zip(labels, row, strict=False)) for row in document["data"]), place.source)
    known = names.KNOWN | set(map(names.normal, reading.named_fields))
    fields = [key for key in document if names.normal(str(key)) in known]
    nested = [key for key, value in document.items() if _is_list_of(value, Mapping)]
    if len(nested) == 1 and set(fields) <= set(nested):
        return _numbered(document[nested[0]], place.source)
    if not fields:
        return _keyed_by_id(document, place.source)
    return _row_or_columns(document, fields, place)


def _keyed_by_id(document: Mapping[Any, Any], name: str) -> Iterator[Record]:
    for key, value in document.items():
        fields = _as_fields(value)
        has_id = any(names.normal(str(field)) in names.ID for field in fields)
        yield Record(fields if has_id else {"id": key, **fields}, name, "entry", repr(key))


def _row_or_columns(document: Mapping[Any, Any], fields: list[Any], place: Record) -> Iterator[Record]:
    columns = list(document.values())
    if all(isinstance(column, Mapping) and column.keys() == columns[0].keys() for column in columns):
        return _numbered(({field: document[field][key] for field in document} for key in columns[0]), place.source)
    if all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        labels = [names.normal(str(field)) for field in fields]
        if any(label in names.ID for label in labels) or all(label.endswith("s") for label in labels):
            rows = (dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True))
            return _numbered(rows, place.source)
        if len(columns[0]) > 1:
            log.warning(f"{place.source} was read as one row of sentence lists. For columns, add an id column.")
    return iter([place._replace(fields=document)])


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)
