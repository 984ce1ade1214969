"""Running a judge and a decomposer over labelled claims."""

import hashlib
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from sumtrace.calibration import agreement
from sumtrace.errors import InputError
from sumtrace.inputs.labels import Labelled
from sumtrace.metrics.claims import Side, assess
from sumtrace.metrics.entailment import Check, entailed, entailed_share, judge_checks
from sumtrace.models.protocols import Decomposer, Judge, identity_of
from sumtrace.models.runner import Runner
from sumtrace.scoring.rouge import score_rouge

FORMAT = 1
_WORST = 10
_OF_CLAIMS = {"balanced_accuracy": agreement.balanced_accuracy, "auc": agreement.auc}
_OF_ROWS = {"pearson": agreement.pearson, "spearman": agreement.spearman, "bias": agreement.bias}


def select(labels: Sequence[Labelled], split: str, limit: int | None = None) -> list[Labelled]:
    """Three source documents in four are in `tune`, by a hash of their ids. `limit` counts documents."""
    chosen = [each for each in labels if split == "all" or is_for_tuning(each.group) == (split == "tune")]
    groups = set(list(dict.fromkeys(each.group for each in chosen))[:limit])
    if not groups:
        raise InputError(f"No labelled claim is in the split {split!r}. Give more labels, or use --split all.")
    return [each for each in chosen if each.group in groups]


def is_for_tuning(group: str) -> bool:
    return hashlib.sha256(group.encode("utf-8", "replace")).digest()[0] % 4 != 3


def calibrate(
    labels: Sequence[Labelled], judge: Judge, decomposer: Decomposer | None, runner: Runner
) -> dict[str, Any]:
    """With no decomposer, the end-to-end figures use the labels' own claims."""
    claims = [(each, claim, label) for each in labels for claim, label in each.claims]
    found = judge_checks((Check(each.premise, claim) for each, claim, _ in claims), judge, runner)
    judged = [
        {
            "id": each.id,
            "premise": each.premise,
            "claim": claim,
            "label": label,
            "probability": found[Check(each.premise, claim)],
        }
        for each, claim, label in claims
    ]
    points = [(each.group, float(label), found[Check(each.premise, claim)]) for each, claim, label in claims]
    wrong = [each for each in judged if entailed(each["probability"]) not in (None, each["label"])]  # type: ignore[arg-type]
    end_to_end, rows = _end_to_end([each for each in labels if each.score], judge, decomposer, runner)
    return {
        "format": FORMAT,
        "models": {"judge": identity_of(judge), "decomposer": identity_of(decomposer) if decomposer else "given"},
        "judge": agreement.measured(points, _OF_CLAIMS),
        "end_to_end": end_to_end,
        "worst_claims": _worst(wrong, "probability"),
        "worst_rows": _worst(rows, "score"),
    }


def _worst(items: list[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    differing = [each for each in items if each[key] is not None and each[key] != each["label"]]
    return sorted(differing, key=lambda each: -abs(each[key] - each["label"]))[:_WORST]


def _end_to_end(
    labels: Sequence[Labelled], judge: Judge, decomposer: Decomposer | None, runner: Runner
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    if not labels:
        return {}, []
    sides = [Side(each.text or "", each.premise, given=[claim for claim, _ in each.claims]) for each in labels]
    # The share of a text's words that the premise has is ROUGE-1's recall, or precision, of the pair.
    floor = score_rouge(
        summaries=[side.premise for side in sides], references=[side.text for side in sides], metrics=["rouge1"]
    )
    rows: list[dict[str, Any]] = [
        {
            "id": each.id,
            "group": each.group,
            "metric": each.score,
            "text": each.text,
            "premise": each.premise,
            "label": fmean(label for _, label in each.claims),
            "score": entailed_share(claims),
            "rouge1": (overlap.scores["rouge1_recall"] or 0) / 100,
            "claims": [claim.to_dict() for claim in claims or ()],
        }
        for each, claims, overlap in zip(labels, assess(sides, judge, decomposer, runner), floor.rows, strict=True)
    ]

    def against_labels(metric: str, key: str) -> dict[str, Any]:
        points = [(row["group"], row["label"], row[key]) for row in rows if row["metric"] == metric]
        return agreement.measured(points, _OF_ROWS)

    metrics = dict.fromkeys(row["metric"] for row in rows)
    return {key: against_labels(key, "score") | {"rouge1": against_labels(key, "rouge1")} for key in metrics}, rows
