"""Finding the field that plays a role. A guess that could go two ways is an error naming the flag."""

from collections.abc import Collection, Sequence
from typing import Any

from sumtrace.errors import InputError, first_few
from sumtrace.inputs import names
from sumtrace.inputs.base import BARE_TEXT, Record
from sumtrace.inputs.values import as_id, as_text


class Field:
    """`tiers` are groups of names, tried in order. Two hits in one group are ambiguous.

    All rows of a file must agree on the field, unless it is `optional`.
    """

    def __init__(
        self,
        role: str,
        tiers: Sequence[Collection[str]],
        *,
        named: str | None = None,
        flag: str | None = None,
        optional: bool = False,
    ) -> None:
        self._role, self._flag, self._named, self._optional = role, flag, named, optional
        self._tiers = [[names.normal(named)]] if named else tiers
        self._by_keys: dict[tuple[str, ...], str | None] = {}
        self._first: tuple[Record, str | None] | None = None

    def find(self, record: Record) -> str | None:
        keys = tuple(record.fields)
        if keys not in self._by_keys:
            self._by_keys[keys] = self._agreed(record, self._choose(record))
        return self._by_keys[keys]

    def require(self, record: Record) -> str:
        key = self.find(record)
        if key is None:
            raise self.absent(record)
        return key

    def value(self, record: Record) -> Any:
        return record.fields[self.require(record)]

    def text(self, record: Record) -> str:
        key = self.require(record)
        return as_text(record, key, record.fields[key])

    def absent(self, record: Record, hint: str = "") -> InputError:
        wanted = f"no field {self._named!r}" if self._named else f"no {self._role} field"
        cure = f"Add one, or name it with {self._flag}." if self._flag else f"Add a field named {self._role}."
        has = "It is only a text" if is_bare(record) else f"It has: {first_few(list(record.fields), shown=12)}"
        return record.error(f"the row has {wanted}. {has}. {hint or cure}")

    def _choose(self, record: Record) -> str | None:
        if self._named in record.fields:
            return self._named
        for tier in self._tiers:
            found = [key for key in record.fields if isinstance(key, str) and names.normal(key) in tier]
            if len(found) > 1:
                cure = f"Name one with {self._flag}." if self._flag else "Rename or remove one."
                raise record.error(f"`{found[0]}` and `{found[1]}` could each be the {self._role}. {cure}")
            if found:
                return found[0]
        return None

    def _agreed(self, record: Record, key: str | None) -> str | None:
        self._first = self._first or (record, key)
        first, first_key = self._first
        if self._optional or names.normal(key or "") == names.normal(first_key or ""):
            return key
        if key is None or first_key is None:
            raise self.absent(first if key else record, "Other rows have one: add it here too.")
        if not (is_bare(first) or is_bare(record) or BARE_TEXT in (key, first_key)):
            return key
        raise record.error(
            f"the {self._role} seems to be `{key}` here, but `{first_key}` on {first.unit} {first.number}. "
            "Use one name in all rows."
        )


def is_bare(record: Record) -> bool:
    return list(record.fields) == [BARE_TEXT]


def has_any(record: Record, wanted: Sequence[str]) -> bool:
    return any(names.normal(str(key)) in wanted for key in record.fields)


def named_if_present(named: str | None, record: Record) -> str | None:
    """One flag serves two files, so it applies only to a file that has the field."""
    return named if named and has_any(record, [names.normal(named)]) else None


def id_field(named: str | None, known: Sequence[str] = names.ID) -> Field:
    return Field("id", [[name] for name in known], named=named, flag="--id-field")


def row_id(field: Field, record: Record) -> str | None:
    key = field.find(record)
    return None if key is None else as_id(record, key, record.fields[key])
