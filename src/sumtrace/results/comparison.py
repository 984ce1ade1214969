"""Which system is better: paired differences, their intervals, and permutation tests."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from sumtrace.errors import InputError, plural
from sumtrace.files import StrPath
from sumtrace.results.pairing import Paired, pair_runs
from sumtrace.results.result import Result, parts
from sumtrace.results.statistics import Design, central_95, figures, point_figures, resampling_weights
from sumtrace.results.table import Floats

_LEAST_PERMUTATIONS, _MOST_PERMUTATIONS = 10_000, 100_000
_FEW_UNITS = 10
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Difference:
    """`difference` is b minus a. `aspect` is None for the overall figure."""

    a: str
    b: str
    metric: str
    aspect: str | None
    a_score: float
    b_score: float
    difference: float
    interval: list[float]
    p: float
    p_adjusted: float


@dataclass(frozen=True)
class Comparison:
    benchmark: str
    signature: str
    rows: int
    seed: int
    permutations: int
    pairs: list[Difference]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(
    *runs: Result | StrPath | list[Result | StrPath],
    metrics: Sequence[str] | None = None,
    common_rows: bool = False,
    seed: int = 0,
) -> Comparison:
    """Compare each pair of two or more runs, given as results or paths, singly or in a list.

    Rows are paired by id, and TracSum's abstracts are resampled whole. `p_adjusted` is Holm's correction
    over all the differences returned, so naming fewer `metrics` gives a more sensitive test.
    """
    flat = [run for each in runs for run in (each if isinstance(each, list | tuple) else [each])]
    if len(flat) < 2:
        raise InputError("A comparison needs two or more runs.")
    return compare_paired(pair_runs(flat, common_rows), metrics, seed)


def compare_paired(paired: Paired, metrics: Sequence[str] | None = None, seed: int = 0) -> Comparison:
    results, table = paired.results, parts(paired.results[0])[1]
    chosen = _choose_metrics(results[0].benchmark, table.keys, metrics)
    # TracSum's F1 is made from its precision and recall, so those stay.
    keys = table.keys if results[0].benchmark == "tracsum" else tuple(chosen)
    values = np.stack([parts(result)[1].values[:, [table.keys.index(key) for key in keys]] for result in results])
    unscored = np.isnan(values).any(axis=0)
    values[:, unscored] = np.nan
    design = Design.of(results[0].benchmark, table.ids)
    pairs = list(combinations(range(len(results)), 2))
    levels = [None, *design.aspects]
    # Enough that the smallest p-value can survive the correction.
    permutations = min(max(_LEAST_PERMUTATIONS, 100 * len(pairs) * len(chosen) * len(levels)), _MOST_PERMUTATIONS)

    points = [point_figures(design, each, keys) for each in values]
    totals = [design.totals(each) for each in values]
    sums, counts = np.stack([each for each, _ in totals], axis=1), totals[0][1]
    intervals = _intervals(sums, counts, keys, pairs, seed)
    p_values = _p_values(sums, counts, keys, pairs, seed, permutations)
    cells = [
        (number, a, b, (level, keys.index(key)))
        for number, (a, b) in enumerate(pairs)
        for level in range(len(levels))
        for key in chosen
        if not math.isnan(points[a][level, keys.index(key)])
    ]
    adjusted = holm([float(p_values[number][at]) for number, _, _, at in cells])
    differences = [
        Difference(
            a=results[a].name,
            b=results[b].name,
            metric=keys[at[1]],
            aspect=levels[at[0]],
            a_score=float(points[a][at]),
            b_score=float(points[b][at]),
            difference=float(points[b][at] - points[a][at]),
            interval=intervals[number][at].tolist(),
            p=float(p_values[number][at]),
            p_adjusted=corrected,
        )
        for (number, a, b, at), corrected in zip(cells, adjusted, strict=True)
    ]
    warnings = list(paired.warnings)
    if design.units < _FEW_UNITS:
        units = plural(design.units, "abstract" if design.aspects else "row")
        warnings.append(f"With only {units}, intervals are too narrow, and few p-values are possible.")
    if count := int(np.count_nonzero(np.any(unscored, axis=1))):
        warnings.append(f"Unscored in some run, and so left out of all: {plural(count, 'row')}.")
    return Comparison(
        results[0].benchmark, results[0].signature, len(table.ids), seed, permutations, differences, warnings
    )


def _choose_metrics(benchmark: str, keys: Sequence[str], metrics: Sequence[str] | None) -> list[str]:
    if metrics is None:
        return [key for key in keys if benchmark == "tracsum" or "_" not in key]
    chosen = list(dict.fromkeys(metrics.split(",") if isinstance(metrics, str) else metrics))
    if not chosen or not set(chosen) <= set(keys):
        raise InputError(f"The runs do not all have {', '.join(chosen)}. Choose from: {', '.join(keys)}.")
    return chosen


def _intervals(
    sums: Floats, counts: Floats, keys: Sequence[str], pairs: list[tuple[int, int]], seed: int
) -> list[Floats]:
    """`sums` is shaped units by runs by strata by keys. All runs get the same resamples."""
    drawn = np.concatenate(
        [
            figures(np.tensordot(weights, sums, 1), np.tensordot(weights, counts, 1)[:, None], keys)
            for weights in resampling_weights(len(sums), seed)
        ]
    )
    return [central_95(drawn[:, b] - drawn[:, a], len(sums)) for a, b in pairs]


def _p_values(
    sums: Floats, counts: Floats, keys: Sequence[str], pairs: list[tuple[int, int]], seed: int, permutations: int
) -> list[Floats]:
    """Two-sided. A permutation swaps the two systems on a random half of the units."""
    random = np.random.default_rng([seed, 1])
    whole, count = sums.sum(axis=0), counts.sum(axis=0)
    points = figures(whole, count[None], keys)
    extreme = [np.zeros(points.shape[1:]) for _ in pairs]
    block = max(1, min(5000, _CELLS_AT_ONCE // len(sums)))
    for start in range(0, permutations, block):
        swaps = random.integers(2, size=(min(block, permutations - start), len(sums)), dtype=np.bool_)
        swapped = np.tensordot(swaps.astype(np.float64), sums, 1)
        for tally, (a, b) in zip(extreme, pairs, strict=True):
            moved = swapped[:, b] - swapped[:, a]
            permuted = figures(whole[b] - moved, count[None], keys) - figures(whole[a] + moved, count[None], keys)
            tally += (np.abs(permuted) >= np.abs(points[b] - points[a]) - 1e-9).sum(axis=0)
    return [(tally + 1) / (permutations + 1) for tally in extreme]


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, highest = [0.0] * len(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[at]))
    return adjusted
