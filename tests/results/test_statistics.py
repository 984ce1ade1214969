import itertools

import numpy as np
import pytest
from fakes import ContainsJudge, WordDecomposer
from pytest import approx
from scipy import stats

from sumtrace import compare
from sumtrace.calibration import agreement
from sumtrace.calibration.run import calibrate, select
from sumtrace.inputs.labels import read_labels
from sumtrace.models.runner import Runner
from sumtrace.results.comparison import holm
from sumtrace.results.result import Header, Result
from sumtrace.results.rows import Row
from sumtrace.results.table import ScoreTable


def made_run(name, values, benchmark="tracsum"):
    """`values` is abstracts by aspects."""
    key = "claim_recall" if benchmark == "tracsum" else "rouge1"
    rows = [
        Row(id=f"{abstract}:{'aio'[aspect]}", summary="", reference="", scores={key: float(value)})
        for (abstract, aspect), value in np.ndenumerate(values)
    ]
    return Result(Header(benchmark=benchmark, name=name, signature=benchmark), ScoreTable.from_rows(rows, [key]))


@pytest.mark.parametrize(("benchmark", "shared_part"), [("rouge", 0), ("tracsum", 0), ("tracsum", 2)])
def test_equal_systems_differ_5_percent_of_the_time_and_intervals_cover(benchmark, shared_part, monkeypatch):
    monkeypatch.setattr("sumtrace.results.comparison._LEAST_PERMUTATIONS", 999)
    random, trials = np.random.default_rng(7), 300
    significant = covered = own_covered = any_significant = 0
    for _ in range(trials):
        a, b = (
            made_run(name, random.normal(size=(30, 3)) + shared_part * random.normal(size=(30, 1)), benchmark)
            for name in "ab"
        )
        pairs = compare(a, b).pairs
        significant += pairs[0].p < 0.05
        any_significant += any(each.p_adjusted < 0.05 for each in pairs)
        covered += pairs[0].interval[0] <= 0 <= pairs[0].interval[1]
        low, high = next(iter(a.intervals.values()))
        own_covered += low <= 0 <= high
    # Three standard errors of a 5% rate in 300 trials.
    assert (significant / trials, covered / trials, own_covered / trials) == approx((0.05, 0.95, 0.95), abs=0.038)
    assert any_significant / trials < 0.088


def test_the_p_value_is_that_of_swapping_whole_abstracts():
    a, b = np.random.default_rng(1).random((2, 8, 3))
    b += 0.1
    gaps = (b - a).mean(axis=1)
    exact = np.mean(
        [abs(np.dot(signs, gaps)) >= abs(gaps.sum()) - 1e-12 for signs in itertools.product([1, -1], repeat=8)]
    )
    found = compare(made_run("a", a), made_run("b", b)).pairs
    assert [each.aspect for each in found] == [None, "a", "i", "o"]
    assert (found[0].difference, found[0].p) == (approx(gaps.mean()), approx(exact, abs=0.015))


def test_a_run_does_not_differ_from_itself():
    run = made_run("same", np.random.default_rng(2).random((9, 3)))
    first = compare([run, run]).pairs[0]
    assert (first.a, first.b, first.difference, first.interval, first.p) == ("same (1)", "same (2)", 0, [0, 0], 1)


def test_the_interval_is_near_the_t_interval():
    values = np.random.default_rng(3).normal(50, 10, (200, 1))
    expected = stats.t.interval(0.95, 199, values.mean(), stats.sem(values[:, 0]))
    assert made_run("a", values, "rouge").intervals["rouge1"] == approx(expected, abs=0.15)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.5]) == approx([0.04, 0.09, 0.09, 0.5])


def test_agreement_equals_scipy():
    random = np.random.default_rng(4)
    labels, scores = random.integers(2, size=80).astype(float), random.integers(6, size=80) / 5
    u = stats.mannwhitneyu(scores[labels == 1], scores[labels == 0]).statistic
    assert agreement.auc(labels, scores) == approx(u / labels.sum() / (1 - labels).sum())
    assert agreement.spearman(labels, scores) == approx(stats.spearmanr(labels, scores).statistic)
    assert agreement.pearson(labels, scores) == approx(stats.pearsonr(labels, scores).statistic)


def test_calibration_by_hand():
    systems = {"x": {"summary": "ant", "labels": [1, 1]}, "y": {"summary": "cat", "labels": [0, 0]}}
    labels = read_labels(
        [
            {"id": "1", "reference": "ant bee", "claims": ["ant", "bee"], "systems": systems},
            {"premise": ["elk", "fox"], "claim": "elk\nfox", "entailed": True},
            {"premise": "elk", "claim": "void", "entailed": False},
        ]
    )
    found = calibrate(labels, ContainsJudge(), WordDecomposer(), Runner())
    assert (found["judge"]["balanced_accuracy"], found["judge"]["unscored"]) == (approx((2 / 3 + 1) / 2), 1)
    assert found["end_to_end"]["claim_recall"]["bias"] == -0.25
    assert [each["claim"] for each in found["worst_claims"]] == ["bee"]


def test_the_splits_divide_documents():
    labels = read_labels([{"trial": n // 2, "premise": "a", "claim": "b", "entailed": 1} for n in range(80)])
    tune, held_out = ({each.group for each in select(labels, split)} for split in ("tune", "held-out"))
    assert (tune & held_out, len(tune | held_out)) == (set(), 40)
