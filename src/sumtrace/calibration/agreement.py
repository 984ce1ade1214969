"""Measures of agreement between labels and predictions, with bootstrap intervals. NaN is undefined."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from sumtrace.models.protocols import ENTAILED_ABOVE
from sumtrace.results.statistics import central_95, resampling_weights
from sumtrace.results.table import Floats

Measure = Callable[[Floats, Floats], float]
_RESAMPLES = 1000


def _ranks(values: Floats) -> Floats:
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[which], dtype=np.float64)


def balanced_accuracy(labels: Floats, probabilities: Floats) -> float:
    if len(set(labels.tolist())) < 2:
        return math.nan
    right = (probabilities > ENTAILED_ABOVE) == labels
    return float(right[labels == 1].mean() + right[labels == 0].mean()) / 2


def auc(labels: Floats, probabilities: Floats) -> float:
    positives, negatives = labels.sum(), (1 - labels).sum()
    if not positives or not negatives:
        return math.nan
    return float((_ranks(probabilities)[labels == 1].sum() - positives * (positives + 1) / 2) / positives / negatives)


def pearson(labels: Floats, predictions: Floats) -> float:
    return float(np.corrcoef(labels, predictions)[0, 1]) if np.ptp(labels) and np.ptp(predictions) else math.nan


def spearman(labels: Floats, predictions: Floats) -> float:
    return pearson(_ranks(labels), _ranks(predictions))


def bias(labels: Floats, predictions: Floats) -> float:
    return float((predictions - labels).mean())


def measured(points: Sequence[tuple[str, float, float | None]], measures: Mapping[str, Measure]) -> dict[str, Any]:
    """`points` are a group, a label and a prediction. Whole groups are resampled, and failures are left out."""
    scored = [point for point in points if point[2] is not None]
    found: dict[str, Any] = {"count": len(scored), "unscored": len(points) - len(scored), "intervals": {}}
    if not scored:
        return found | dict.fromkeys(measures) | {"intervals": dict.fromkeys(measures)}
    names, group = np.unique([point[0] for point in scored], return_inverse=True)
    labels, predictions = (np.array([point[side] for point in scored], dtype=np.float64) for side in (1, 2))
    draws = (
        np.repeat(np.arange(len(scored)), weights[group].astype(np.intp))
        for block in resampling_weights(len(names), resamples=_RESAMPLES)
        for weights in block
    )
    samples = np.array([[measure(labels[at], predictions[at]) for measure in measures.values()] for at in draws])
    for (name, measure), bounds in zip(measures.items(), central_95(samples, len(names)).tolist(), strict=True):
        value = measure(labels, predictions)
        found[name] = None if math.isnan(value) else value
        found["intervals"][name] = None if math.isnan(bounds[0]) else bounds
    return found
