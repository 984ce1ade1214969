"""Which of a classifier's outputs means entailment. It differs between models."""

from collections.abc import Mapping
from typing import NamedTuple

from sumtrace.errors import InputError

_ENTAILED = ("entailment", "entailed", "entails", "entail", "supported", "supports", "consistent")


class LogOdds(NamedTuple):
    entailment: float
    contradiction: float


def entailment_index(labels: Mapping[str, str] | Mapping[int, str], model: str) -> int:
    for index, label in labels.items():
        if label.lower() in _ENTAILED:
            return int(index)
    raise InputError(
        f"{model} has no entailment label; its labels are {', '.join(labels.values()) or 'unnamed'}. "
        "Choose an entailment model, or name the labels in `id2label` of its config.json."
    )
