"""Judges on ONNX Runtime: any DeBERTa-v3 entailment model as it is, and the default, calibrated for clinical text."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sumtrace.models.hub import HubModel
from sumtrace.models.lazy import LazyModel
from sumtrace.models.nli.abbreviations import in_terms_of
from sumtrace.models.nli.labels import LogOdds
from sumtrace.models.nli.wording import Wording, read_pair
from sumtrace.system import usable_cores

if TYPE_CHECKING:
    from sumtrace.models.nli.deberta import DebertaEngine

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
# Raise this with any change to the calibration, the guards or the wording. It is in the signature.
CALIBRATION_VERSION = 1

# Of the log-odds of entailment and of contradiction, of coverage, and a constant: a logistic fit on the tuning
# labels (benchmarks/fit_calibration.py). The constant is then raised by 0.75, which offsets claims that the
# built-in decomposer leaves holding two facts.
_WEIGHTS = 0.45, -0.14, 3.24, -1.84 + 0.75
_FAST_ERROR = 0.5
_CHARACTERS_A_CORE_SECOND = 3000
_ADVICE = "For the default judge, use --judge default:FOLDER. --judge none still gives citation scores."
_REQUIRED = {
    "model_type": "deberta-v2",
    "relative_attention": True,
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "type_vocab_size": 0,
}


def runs_on_onnx(config: Mapping[str, Any]) -> bool:
    attention = config.get("pos_att_type") or []
    return (
        all(config.get(key) == value for key, value in _REQUIRED.items())
        and set(attention.split("|") if isinstance(attention, str) else attention) == {"c2p", "p2c"}
        and config.get("position_buckets", 0) > 0
        and "bfloat16" not in (config.get("dtype"), config.get("torch_dtype"))
        and not config.get("conv_kernel_size")
        and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
    )


def _logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


class OnnxJudge(LazyModel["DebertaEngine"]):
    """The model's own probabilities, in float32."""

    _slowness = 2

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._source = HubModel(name, _ADVICE)
        self.batch_size = max(32, 16 * usable_cores())

    @cached_property
    def identity(self) -> str:
        return self._source.identity

    def _load(self) -> "DebertaEngine":
        from sumtrace.models.nli.deberta import DebertaEngine

        return DebertaEngine(self._source)

    def estimate(self, pairs: Sequence[tuple[str, str]]) -> str:
        characters = sum(len(premise) + len(claim) for premise, claim in pairs)
        seconds = 5 + self._slowness * characters / _CHARACTERS_A_CORE_SECOND / usable_cores()
        return f"roughly {seconds / 60:.0f} minutes" if seconds > 90 else f"roughly {round(seconds / 5) * 5} seconds"

    def probabilities(self, pairs: Sequence[tuple[str, str]], /) -> list[float | None]:
        return [each and _logistic(each.entailment) for each in self.loaded.log_odds(pairs)] if pairs else []


class ClinicalJudge(OnnxJudge):
    """Evens out spellings, rules out changed numbers and drugs, and weighs the model against word coverage."""

    _slowness = 1

    def __init__(self, name: str = DEFAULT_MODEL) -> None:
        super().__init__(name)

    @cached_property
    def identity(self) -> str:
        return f"{self._source.identity}+clinical-v{CALIBRATION_VERSION}"

    def restate(self, premise: str, claim: str, abstract: str) -> str:
        """The claim in the premise's terms, by the abbreviations that the abstract defines."""
        return in_terms_of(premise, claim, abstract)

    def probabilities(self, pairs: Sequence[tuple[str, str]], /) -> list[float | None]:
        read = [read_pair(premise, claim) for premise, claim in pairs]
        found = self._log_odds([pair for pair in dict.fromkeys(read) if not pair.ruled_out], fast=True)
        found |= self._log_odds([pair for pair, odds in found.items() if odds and _in_doubt(odds, pair)], fast=False)
        return [0.0 if pair.ruled_out else calibrated(found[pair], pair.coverage) for pair in read]

    def _log_odds(self, pairs: list[Wording], fast: bool) -> dict[Wording, LogOdds | None]:
        found = self.loaded.log_odds([(pair.premise, pair.claim) for pair in pairs], fast) if pairs else []
        return dict(zip(pairs, found, strict=True))


def calibrated(odds: LogOdds | None, coverage: float) -> float | None:
    return None if odds is None else _logistic(_calibrated_log_odds(*odds, coverage))


def _calibrated_log_odds(entailment: float, contradiction: float, coverage: float) -> float:
    features = entailment, max(contradiction, -10), coverage, 1
    fitted = sum(weight * value for weight, value in zip(_WEIGHTS, features, strict=True))
    # Swapped arms share every word, so coverage must never outvote a contradiction.
    return min(fitted, entailment) if contradiction > 0 else fitted


def _in_doubt(odds: LogOdds, pair: Wording) -> bool:
    """Whether the error of the 8-bit pass could have changed the verdict."""
    lowest, highest = (
        _calibrated_log_odds(odds.entailment + error, odds.contradiction - error, pair.coverage)
        for error in (-_FAST_ERROR, _FAST_ERROR)
    )
    return lowest <= 0 <= highest
