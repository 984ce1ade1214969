"""The one result type, for both benchmarks."""

import json
import math
from collections import Counter
from dataclasses import asdict, dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

from sumtrace.files import StrPath, atomic_writer
from sumtrace.results.flags import count_flags, warn_of_flags
from sumtrace.results.rows import Row
from sumtrace.results.statistics import Design, interval_figures, point_figures
from sumtrace.results.table import COPY_ORDERS, Floats, ScoreTable

FORMAT = 1


@dataclass(frozen=True)
class ShardInfo:
    """Which part of which input a result covers. `digest` is of the whole input, and `rows` its size."""

    index: int
    count: int
    rows: int
    digest: str


@dataclass(frozen=True, kw_only=True)
class Header:
    """All of a result but its rows. `input_warnings` and `skipped` are about the whole input, in a shard too."""

    benchmark: str
    name: str
    signature: str
    input_warnings: list[str] = field(default_factory=list)
    skipped: int = 0
    generation: dict[str, Any] | None = None
    usage: dict[str, dict[str, Any]] | None = None
    shard: ShardInfo | None = None


class Result:
    """Scores with their evidence. Get one from `score_rouge`, `score_tracsum`, `load` or `merge`."""

    def __init__(self, header: Header, table: ScoreTable) -> None:
        self._header = header
        self._table = table
        self.benchmark = header.benchmark
        self.name = header.name
        self.signature = header.signature
        self.generation = header.generation
        self.usage = header.usage

    def __repr__(self) -> str:
        key = self._table.keys[0]
        return f"<Result {self.name!r}: {key}={self.scores[key]}, {self.counts['rows']} rows, {self.signature}>"

    @cached_property
    def rows(self) -> list[Row]:
        return self._table.make_rows()

    @cached_property
    def scores(self) -> dict[str, float | None]:
        """The overall figures. One is None only if no row could be scored on it."""
        return self._named_scores(0)

    @cached_property
    def intervals(self) -> dict[str, list[float] | None]:
        """Seeded 95% bootstrap intervals of the overall figures."""
        return self._named_intervals(0)

    @cached_property
    def aspects(self) -> dict[str, dict[str, Any]]:
        """For each TracSum aspect present, its `rows`, `scores` and `intervals`. Empty for ROUGE."""
        return {
            code: {
                "rows": int((self._design.stratum == stratum).sum()),
                "scores": self._named_scores(1 + stratum),
                "intervals": self._named_intervals(1 + stratum),
            }
            for stratum, code in enumerate(self._design.aspects)
        }

    @cached_property
    def counts(self) -> dict[str, int]:
        counts = count_flags(self.benchmark, self._table)
        counts["missing"] += self._header.skipped
        return counts

    @cached_property
    def warnings(self) -> list[str]:
        return [*self._header.input_warnings, *warn_of_flags(self._table)]

    @cached_property
    def lengths(self) -> dict[str, float] | None:
        """ROUGE: the mean number of tokens in a `summary` and in a `reference`."""
        return self._mean_measures(("summary", "reference"), 0)

    @cached_property
    def copied(self) -> dict[str, float] | None:
        """ROUGE, given articles: by n, the mean share of a summary's n-grams that its article has."""
        return self._mean_measures(COPY_ORDERS, 2)

    @cached_property
    def trace(self) -> dict[str, float] | None:
        """After `trace=True`: the system's claims by where they come from. No benchmark score uses this."""
        if self.benchmark != "tracsum":
            return None
        traces = [claim.trace for row in self.rows for claim in row.summary_claims or () if claim.trace]
        sources = Counter(trace.source for trace in traces if trace.source)
        if not sources:
            return None
        return {
            "claims": sources.total(),
            "in_reference": sources["reference"],
            "extra": sources["abstract"],
            "unsupported": sources["unsupported"],
            "unsupported_rate": sources["unsupported"] / sources.total(),
        }

    def to_dict(self) -> dict[str, Any]:
        header = self._header
        optional = {
            "aspects": self.aspects if self.benchmark == "tracsum" else None,
            "lengths": self.lengths,
            "copied": self.copied,
            "trace": self.trace,
            "generation": self.generation,
            "usage": self.usage,
            "shard": header.shard and asdict(header.shard),
        }
        return {
            "format": FORMAT,
            "benchmark": self.benchmark,
            "name": self.name,
            "signature": self.signature,
            "scores": self.scores,
            "intervals": self.intervals,
            **{key: value for key, value in optional.items() if value is not None},
            "counts": self.counts,
            "warnings": self.warnings,
            "input": {"warnings": header.input_warnings, "skipped": header.skipped},
            "rows": [row.to_dict() for row in self.rows],
        }

    def save(self, path: StrPath) -> None:
        """Write the result as JSON. An existing file is replaced only once the new one is whole."""
        with atomic_writer(path) as stream:
            stream.write(json.dumps(self.to_dict(), ensure_ascii=False, allow_nan=False))
            stream.write("\n")

    @cached_property
    def _design(self) -> Design:
        return Design.of(self.benchmark, self._table.ids)

    @cached_property
    def _figures(self) -> Floats:
        return point_figures(self._design, self._table.values, self._table.keys)

    @cached_property
    def _bounds(self) -> Floats:
        return interval_figures(self._design, self._table.values, self._table.keys)

    def _mean_measures(self, names: tuple[str, ...], start: int) -> dict[str, float] | None:
        columns = () if self._table.measures is None else self._table.measures.T[start:]
        known = [[value for value in column.tolist() if not math.isnan(value)] for column in columns]
        return {name: fmean(values) for name, values in zip(names, known, strict=False) if values} or None

    def _named_scores(self, level: int) -> dict[str, float | None]:
        named = zip(self._table.keys, self._figures[level].tolist(), strict=True)
        return {key: None if math.isnan(value) else value for key, value in named}

    def _named_intervals(self, level: int) -> dict[str, list[float] | None]:
        named = zip(self._table.keys, self._bounds[level].tolist(), strict=True)
        return {key: None if math.isnan(bounds[0]) else bounds for key, bounds in named}


def parts(result: Result) -> tuple[Header, ScoreTable]:
    """What a result is made of, for sumtrace's own use."""
    return result._header, result._table
