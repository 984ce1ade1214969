"""What every reader shares: a row with its place, the user's reading options, and the limits."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

from sumtrace.errors import InputError

# A path ("-" is standard input), rows, a mapping from id to row, a DataFrame or a `datasets.Dataset`.
Source = str | os.PathLike[str] | Iterable[Any] | Mapping[Any, Any]

LONGEST_ROW = 64 << 20
DEEPEST_NESTING = 100
MOST_UNPACKED = 64 << 30
# Text packs about fivefold. Past this size, a far higher ratio is not text.
PACKING_CHECKED_FROM, HIGHEST_PACKING = 128 << 20, 500

# The field that holds a row which is only a text, such as a line or a file.
BARE_TEXT = "text"


class ReadingOptions(TypedDict, total=False):
    """Keywords of the scoring calls that settle how input is read. Each is also a flag of the command."""

    summary_field: str | None
    reference_field: str | None
    id_field: str | None
    article_field: str | None
    member: str | None
    filter: str | None
    by_position: bool


@dataclass(frozen=True)
class Reading:
    summary_field: str | None = None
    reference_field: str | None = None
    id_field: str | None = None
    article_field: str | None = None
    member: str | None = None
    filter: str | None = None
    by_position: bool = False

    @property
    def named_fields(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.summary_field, self.reference_field, self.id_field, self.article_field)))


class Record(NamedTuple):
    """A row as it was read. `unit` and `number` give its place, such as line 12."""

    fields: Mapping[str, Any]
    source: str
    unit: str
    number: int | str

    @property
    def place(self) -> str:
        return f"{self.source}, {self.unit} {self.number}"

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")


def excerpt(value: object, length: int = 60) -> str:
    text = repr(value)
    return text if len(text) <= length else text[: length - 1] + "…"


def row_too_long(source: str, line: int) -> InputError:
    return InputError(
        f"{source}, line {line}: the row is longer than the limit of {LONGEST_ROW:,} characters. "
        "Check that this is the right file, and that each row ends with a line break."
    )
