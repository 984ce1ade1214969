"""Checks and steps that both scoring calls share."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from sumtrace.errors import InputError
from sumtrace.records import Shard
from sumtrace.results.result import ShardInfo

Item = TypeVar("Item")


def check_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise InputError(f"{name} cannot be {value!r}. Use one of: {', '.join(map(str, choices))}.")


class Sharding:
    """Picks a shard's rows, and fingerprints all of them so that `merge` can tell shards of other input."""

    def __init__(self, shard: str | None) -> None:
        self._shard = None if shard is None else Shard.parse(shard)
        self._digest = hashlib.sha256()
        self._rows = 0

    def pick(self, rows: Iterable[Item]) -> Iterator[Item]:
        if self._shard is None:
            yield from rows
            return
        for row in rows:
            self._digest.update(ascii(row).encode())
            self._rows += 1
            if self._shard.holds(self._rows - 1):
                yield row

    def info(self) -> ShardInfo | None:
        shard = self._shard
        return ShardInfo(shard.index, shard.count, self._rows, self._digest.hexdigest()) if shard else None
