"""Rows under a header, from CSV, TSV or a sheet, past title rows and blank rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from sumtrace.errors import InputError
from sumtrace.inputs import names
from sumtrace.inputs.base import BARE_TEXT, LONGEST_ROW, Reading, Record

LOOKED_AT = 40
_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\x1f"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)

NumberedRow = tuple[int, Sequence[Any]]


class _Dialect(NamedTuple):
    delimiter: str
    quoted: bool = True


def text_records(lines: Iterator[str], name: str, suffix: str, reading: Reading) -> Iterator[Record]:
    """A table, if the text has a header. Otherwise one summary a line."""
    head = list(islice(lines, 10 * LOOKED_AT))
    if head and _DECLARED.fullmatch(head[0]):
        head[0] = "\n"
    named_table = suffix in (".csv", ".tsv")
    lines = chain(head, lines)
    samples = {delimiter: _sample(head, delimiter) for delimiter in _DELIMITERS + _NO_DELIMITER}
    found = [
        (header, dialect)
        for dialect, rows in samples.values()
        if (header := find_header(rows, reading, trusted=named_table))
    ]
    if found:
        (_, line), dialect = max(found, key=lambda each: (each[0][0], each[1].delimiter == _NO_DELIMITER))
        return table_records(_rows(lines, dialect, name), line, name, "line")
    for delimiter in _DELIMITERS if named_table else "\t":
        dialect, rows = samples[delimiter]
        widths = {len(cells) for _, cells in rows if any(cells)}
        if len(rows) > 1 and len(widths) == 1 and widths != {1}:
            raise no_header(name, rows)
    if named_table and all(len(cells) <= 1 for _, cells in samples[","][1]) and samples[","][1]:
        return _line_records(((line, "".join(cells)) for line, cells in _rows(lines, _Dialect(","), name)), name)
    return _line_records(enumerate((line.removesuffix("\n") for line in lines), 1), name)


def no_header(name: str, rows: Sequence[NumberedRow]) -> InputError:
    first = next((cells for _, cells in rows if any(cells)), [])
    shown = ", ".join(str(cell)[:30] for cell in first[:8])
    return InputError(
        f"{name} is a table, but no row names a column that sumtrace knows (the first has: {shown}). "
        "Add a header row such as `id,summary`, or name the columns with --summary-field and --reference-field."
    )


def find_header(rows: Sequence[NumberedRow], reading: Reading, trusted: bool) -> tuple[int, int] | None:
    """How many known names the best header row has, and its number. `trusted` means surely a table."""
    named = set(map(names.normal, reading.named_fields))
    filled = [(number, cells) for number, cells in rows if not all(map(_is_blank, cells))]
    candidates = []
    for at, (number, cells) in enumerate(filled):
        labels = [str(cell) for cell in cells if not _is_blank(cell)]
        known = [label for label in labels if len(label) < 80 and names.normal(label) in names.KNOWN | named]
        if not known or any(len(label) > 80 or label.rstrip().endswith(".") for label in labels):
            continue
        if len(labels) == 1:
            plausible = (at == 0 or trusted) and names.normal(known[0]) in names.TEXTS | named
        else:
            even = at < min(10, len(filled) - 1) and all(len(later) == len(cells) for _, later in filled[at:])
            plausible = trusted or even or len(known) == len(labels) or (len(known) > 1 and at == 0)
        if plausible:
            candidates.append((len(known), -number))
    count, number = max(candidates, default=(0, 0))
    return (count, -number) if count else None


def table_records(rows: Iterable[NumberedRow], header_at: int, name: str, unit: str) -> Iterator[Record]:
    labels: list[str] = []
    for number, cells in rows:
        if number < header_at or all(map(_is_blank, cells)):
            continue
        place = Record({}, name, unit, number)
        if number == header_at:
            header, labels = cells, _labels(cells, place)
        elif cells != header:
            width = max(at for at, label in enumerate(labels, 1) if label)
            if len(cells) < width or not all(map(_is_blank, cells[width:])):
                raise place.error(
                    f"the header has {width} columns, but this row has {len(cells)}. It may be cut off, or hold "
                    "a separator outside quotes. Mend or remove it."
                )
            yield place._replace(fields={label: cell for label, cell in zip(labels, cells, strict=False) if label})


def _labels(cells: Sequence[Any], place: Record) -> list[str]:
    labels = ["" if _is_blank(cell) else str(cell).strip() for cell in cells]
    for label, count in Counter(filter(None, labels)).items():
        if count > 1:
            raise place.error(f"two columns are named {label!r}. Rename or remove one.")
    return labels


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _sample(head: list[str], delimiter: str) -> tuple[_Dialect, list[NumberedRow]]:
    """The first rows. Files that are split by tabs, or not at all, often leave their quotes unescaped."""
    rows: list[NumberedRow] = []
    try:
        rows.extend(islice(_rows(head, _Dialect(delimiter), ""), LOOKED_AT))
    except InputError:
        if delimiter in ("\t", _NO_DELIMITER):
            dialect = _Dialect(delimiter, quoted=False)
            return dialect, list(islice(_rows(head, dialect, ""), LOOKED_AT))
    return _Dialect(delimiter), rows


def _rows(lines: Iterable[str], dialect: _Dialect, name: str) -> Iterator[NumberedRow]:
    if not dialect.quoted:
        yield from enumerate((line.removesuffix("\n").split(dialect.delimiter) for line in lines), 1)
        return
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    reader = csv.reader(lines, delimiter=dialect.delimiter, strict=True, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {start}: the row is cut off, or its quotes do not pair up ({error}). "
            'Put quotes around the cell, and write each quote inside it as "".'
        ) from None


def _line_records(lines: Iterable[tuple[int, str]], name: str) -> Iterator[Record]:
    """A blank line inside the file is an empty summary. Those at its end are not rows."""
    blank_from = None
    for number, line in lines:
        if not line.strip():
            blank_from = blank_from or number
            continue
        for blank in range(blank_from or number, number):
            yield Record({BARE_TEXT: ""}, name, "line", blank)
        blank_from = None
        yield Record({BARE_TEXT: line}, name, "line", number)
