"""Rows as arrays: all that means, intervals and counts need, with no object a row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sumtrace.results.rows import Row

Floats = NDArray[np.float64]
COPY_ORDERS = ("1", "2", "3")


@dataclass(frozen=True)
class ScoreTable:
    """`values` is rows by keys, NaN where unscored. `flags` gives the positions of the rows with each flag.

    `make_rows` is called once, when rows are first asked for, and must pickle.
    """

    ids: Sequence[str]
    keys: tuple[str, ...]
    values: Floats
    flags: Mapping[str, Sequence[int]]
    make_rows: Callable[[], list[Row]]
    # ROUGE: for each row the two lengths, then the copied share for each n. NaN where there is none.
    measures: Floats | None = None

    @classmethod
    def from_rows(cls, rows: Sequence[Row], keys: Sequence[str]) -> Self:
        values = np.array([[row.scores[key] for key in keys] for row in rows], dtype=np.float64)
        flags: dict[str, list[int]] = {}
        for position, row in enumerate(rows):
            for flag in row.flags:
                flags.setdefault(flag, []).append(position)
        shape = (len(rows), len(keys))
        measures = [
            [row.summary_length, row.reference_length, *((row.copied or {}).get(order) for order in COPY_ORDERS)]
            for row in rows
        ]
        ids, measured = [row.id for row in rows], np.array(measures, dtype=np.float64) if rows else None
        return cls(ids, tuple(keys), values.reshape(shape), flags, partial(list, rows), measured)
