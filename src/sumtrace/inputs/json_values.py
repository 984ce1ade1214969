"""JSON values one at a time, from JSON Lines, an array or pretty-printed objects, in bounded memory."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from sumtrace.errors import InputError
from sumtrace.inputs.base import DEEPEST_NESTING, LONGEST_ROW, row_too_long

# What may stand between values: white space, a comment line, or the fence of a pasted code block.
FILLER = r"(?:\s++|```\w*+|(?://|#)[^\n]*+)*+"
_SPACE = re.compile(FILLER)


class Value(NamedTuple):
    value: Any
    line: int
    item: int | None  # its number, inside an array of rows


class _RepeatedKeyError(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise _RepeatedKeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def json_values(pieces: Iterator[str], name: str) -> Iterator[Value]:
    """Top-level values. An array of objects is opened, and gives its items."""
    reader = _Reader(pieces, name)
    while first := reader.peek():
        if first == "[" and reader.opens_array_of_objects():
            yield from reader.items()
        else:
            line = reader.line
            yield Value(reader.value(), line, None)
            reader.skip(",")


class _Reader:
    def __init__(self, pieces: Iterator[str], name: str) -> None:
        self._pieces, self._name = pieces, name
        self._text, self._at = "", 0
        self.line = 1

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            self._move_to(self._past_space(self._at))
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def skip(self, character: str) -> bool:
        found = self.peek() == character
        self._at += found
        return found

    def opens_array_of_objects(self) -> bool:
        while (at := self._past_space(self._at + 1)) == len(self._text):
            if not self._read_more():
                return False
        return self._text[at] == "{"

    def items(self) -> Iterator[Value]:
        self.skip("[")
        number = 0
        while not self.skip("]"):
            if not self.peek():
                raise self._error("the file is cut off before its closing bracket. Copy or write it again.")
            number, line = number + 1, self.line
            yield Value(self.value(), line, number)
            self.skip(",")

    def value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # The longest thing that can be cut short, other than a string, is -Infinity.
                unfinished = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 10
                if not (unfinished and self._read_more()):
                    raise self._invalid(error) from None
            except _RepeatedKeyError as error:
                raise self._error(f"the id or field {error.args[0]!r} appears twice. Keep one.") from None
            except RecursionError:
                raise self._too_deep() from None
            except ValueError:
                raise self._error("a number has thousands of digits. Write it as text, in quotes.") from None
            else:
                if _is_too_deep(value):
                    raise self._too_deep()
                self._move_to(end)
                return value

    def _past_space(self, at: int) -> int:
        return _SPACE.match(self._text, at).end()  # type: ignore[union-attr]

    def _move_to(self, at: int) -> None:
        self.line += self._text.count("\n", self._at, at)
        self._at = at

    def _read_more(self) -> bool:
        """At least double what is held, so that a long value is parsed only a few times."""
        parts = [self._text[self._at :]]
        wanted = len(parts[0])
        if wanted > LONGEST_ROW:
            raise row_too_long(self._name, self.line)
        wanted = min(wanted, LONGEST_ROW - wanted)
        for piece in self._pieces:
            parts.append(piece)
            wanted -= len(piece)
            if wanted < 0:
                break
        if len(parts) > 1:
            self._text, self._at = "".join(parts), 0
        return len(parts) > 1

    def _invalid(self, error: json.JSONDecodeError) -> InputError:
        rest = self._text[error.pos :].strip()
        ran_out = error.msg.startswith("Unterminated") or rest in ("", "\\") or "null".startswith(rest)
        if ran_out and not any(piece.strip() for piece in self._pieces):
            return self._error("the last row is cut off. Remove it, or copy or write the file again.")
        if rest.startswith("'"):
            return self._error("this is a printed Python value, not JSON. Write rows with json.dumps.")
        line = self.line + self._text.count("\n", self._at, error.pos)
        where = f"column {error.colno}" if line == self.line else f"line {line}"
        problem = error.msg.removesuffix(" at").lower()
        return self._error(f"the row is not valid JSON ({problem} at {where}). Mend or remove it.")

    def _too_deep(self) -> InputError:
        return self._error(f"the row is nested past the limit of {DEEPEST_NESTING} levels. Flatten it.")

    def _error(self, message: str) -> InputError:
        return InputError(f"{self._name}, line {self.line}: {message}")


def _is_too_deep(value: Any) -> bool:
    level = [value] if type(value) in (list, dict) else []
    for _ in range(DEEPEST_NESTING):
        if not level:
            return False
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (list, dict)
        ]
    return bool(level)
