"""Means and bootstrap intervals over rows, for each aspect and overall."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sumtrace.records import ASPECTS
from sumtrace.results.table import Floats

SEED = 0
RESAMPLES = 2000
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Design:
    """How rows are grouped: `unit` is what is resampled as a whole, `stratum` what is averaged apart."""

    unit: NDArray[np.intp]
    stratum: NDArray[np.intp]
    aspects: tuple[str, ...]

    @classmethod
    def of(cls, benchmark: str, ids: Sequence[str]) -> Self:
        """TracSum resamples abstracts and averages each aspect; ROUGE resamples rows, in one stratum."""
        if benchmark != "tracsum":
            return cls(np.arange(len(ids)), np.zeros(len(ids), dtype=np.intp), ())
        codes = [row_id.rpartition(":")[2] for row_id in ids]
        aspects = tuple(code for code in ASPECTS if code in codes)
        _, unit = np.unique(np.array([row_id.rpartition(":")[0] for row_id in ids], str), return_inverse=True)
        return cls(unit, np.array([aspects.index(code) for code in codes], dtype=np.intp), aspects)

    @property
    def units(self) -> int:
        return int(self.unit.max(initial=-1)) + 1

    @property
    def strata(self) -> int:
        return max(1, len(self.aspects))

    def totals(self, values: Floats) -> tuple[Floats, Floats]:
        """Sums and counts of the scored values, each shaped units by strata by keys."""
        sums = np.zeros((self.units, self.strata, values.shape[1]))
        counts = np.zeros_like(sums)
        np.add.at(sums, (self.unit, self.stratum), np.nan_to_num(values))
        np.add.at(counts, (self.unit, self.stratum), ~np.isnan(values))
        return sums, counts


def figures(sums: Floats, counts: Floats, keys: Sequence[str]) -> Floats:
    """Turn totals shaped (..., strata, keys) into figures shaped (..., 1 + strata, keys), overall first.

    Overall is the unweighted mean of the strata present. A `*_f1` key is the harmonic mean of the
    precision and recall beside it. NaN means that nothing was scored.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        means = sums / counts
        overall = np.nansum(means, axis=-2, keepdims=True) / (counts > 0).sum(axis=-2, keepdims=True)
        levels: Floats = np.concatenate([overall, means], axis=-2)
        for column, key in enumerate(keys):
            if key.endswith("_f1") and {key.replace("_f1", "_precision"), key.replace("_f1", "_recall")} <= set(keys):
                precision = levels[..., keys.index(key.replace("_f1", "_precision"))]
                recall = levels[..., keys.index(key.replace("_f1", "_recall"))]
                total = precision + recall
                levels[..., column] = np.where(total == 0, 0, 2 * precision * recall / total)
    return levels


def point_figures(design: Design, values: Floats, keys: Sequence[str]) -> Floats:
    """Figures from exactly rounded sums, so that the order of the rows cannot change a digit."""
    strata = [values[design.stratum == stratum] for stratum in range(design.strata)] if design.aspects else [values]
    scored = [[column[~np.isnan(column)] for column in rows.T] for rows in strata]
    sums = [[math.fsum(column.data) for column in columns] for columns in scored]
    counts = [list(map(len, columns)) for columns in scored]
    return figures(np.array(sums), np.array(counts, dtype=np.float64), keys)


def resampling_weights(units: int, seed: int = SEED, resamples: int = RESAMPLES) -> Iterator[Floats]:
    """How often each unit is drawn in each resample, in blocks shaped resamples by units."""
    random = np.random.default_rng(seed)
    block = max(1, _CELLS_AT_ONCE // units)
    for start in range(0, resamples, block):
        weights = np.empty((min(block, resamples - start), units))
        for resample in weights:
            resample[:] = np.bincount(random.integers(units, size=units), minlength=units)
        yield weights


def central_95(samples: Floats, units: int) -> Floats:
    """95% bounds over the first axis, moved to the last. NaN samples are left out.

    Plain percentiles cover too little with few units, so they are widened as a t interval widens a normal one.
    """
    z, freedom = NormalDist().inv_cdf(0.975), max(units - 1, 1)
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    tail = NormalDist().cdf(-t * math.sqrt(1 + 1 / freedom))
    nothing = np.isnan(samples).all(axis=0)
    bounds = np.nanquantile(np.where(nothing, 0, samples), [tail, 1 - tail], axis=0)
    return np.moveaxis(np.where(nothing, np.nan, bounds), 0, -1)


def interval_figures(design: Design, values: Floats, keys: Sequence[str]) -> Floats:
    """Seeded 95% percentile intervals, shaped (1 + strata, keys, 2)."""
    if not design.units:
        return np.full((1 + design.strata, len(keys), 2), np.nan)
    if not design.aspects:
        # Rows are interchangeable here, and sorting them keeps their order out of the intervals.
        values = values[np.lexsort(values.T)]
    totals = np.stack(design.totals(values), axis=1)
    drawn = np.concatenate([np.tensordot(weights, totals, 1) for weights in resampling_weights(design.units)])
    return central_95(figures(drawn[:, 0], drawn[:, 1], keys), design.units)
