"""Judges of other architectures, through transformers. A pair runs alone, so that no verdict depends on its batch."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sumtrace.errors import plural
from sumtrace.models.hub import HubModel
from sumtrace.models.lazy import LazyModel
from sumtrace.models.nli.labels import entailment_index
from sumtrace.models.nli.windows import windows
from sumtrace.models.torch_models import TorchModel, load_torch_model


class _TorchJudge(LazyModel[TorchModel]):
    auto_class: str
    batch_size = 4

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._source = HubModel(name)

    @cached_property
    def identity(self) -> str:
        return self._source.identity

    def estimate(self, pairs: Sequence[object]) -> str:
        return f"{plural(len(pairs), 'run')} of {self._source.name}"

    def _load(self) -> TorchModel:
        return load_torch_model(self._source, self.auto_class)

    def probabilities(self, pairs: Sequence[tuple[str, str]], /) -> list[float | None]:
        import torch

        with torch.inference_mode():
            return [
                max((self._probability(part, claim) for part in self._parts(premise, claim)), default=None)
                for premise, claim in pairs
            ]

    def _parts(self, premise: str, claim: str) -> list[str]:
        """Windows of the premise. There are none if the claim leaves no room."""
        _, tokenizer, window = self.loaded
        if window is None or self._encode(premise, claim)["input_ids"].shape[1] <= window:
            return [premise]
        # A word cut at a window's edge may take a few more tokens.
        room = window - self._encode("", claim)["input_ids"].shape[1] - 8
        spans = tokenizer(premise, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        parts = windows(range(len(spans)), room) if room >= window // 8 else []
        return [premise[spans[part[0]][0] : spans[part[-1]][1]] for part in parts]

    def _tokens(self, *texts: str) -> Any:
        model, tokenizer, _ = self.loaded
        return tokenizer(*texts, return_tensors="pt", split_special_tokens=True).to(model.device)

    def _encode(self, premise: str, claim: str) -> Any:
        raise NotImplementedError

    def _probability(self, premise: str, claim: str) -> float:
        raise NotImplementedError


class ClassifierJudge(_TorchJudge):
    auto_class = "AutoModelForSequenceClassification"

    def _encode(self, premise: str, claim: str) -> Any:
        return self._tokens(premise, claim)

    def _probability(self, premise: str, claim: str) -> float:
        model = self.loaded.model
        logits = model(**self._encode(premise, claim)).logits[0].float()
        return float(logits.softmax(0)[entailment_index(model.config.id2label, self._source.name)])


class TextToTextJudge(_TorchJudge):
    """A T5-style model such as TRUE, which reads `premise: … hypothesis: …` and answers 1 or 0."""

    auto_class = "AutoModelForSeq2SeqLM"

    def _encode(self, premise: str, claim: str) -> Any:
        return self._tokens(f"premise: {premise} hypothesis: {claim}")

    def _probability(self, premise: str, claim: str) -> float:
        import torch

        model, tokenizer, _ = self.loaded
        start = torch.tensor([[model.config.decoder_start_token_id]], device=model.device)
        logits = model(**self._encode(premise, claim), decoder_input_ids=start).logits[0, 0].float()
        # T5 spells "0" as a space and then the digit, so an answer is known by its first token.
        answers = [tokenizer(answer, add_special_tokens=False)["input_ids"][0] for answer in "10"]
        return float(logits[answers].softmax(0)[0])
