"""A replacement for `rouge_score.rouge_scorer`. Scores lie in [0, 1], and no mark is removed from the text."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

from sumtrace.errors import InputError
from sumtrace.overlap.engine import new_kernel
from sumtrace.overlap.layout import LIMITS, METRIC_CODES, Settings
from sumtrace.text.tokens import token_sentences

__all__ = ["RougeScorer", "Score"]


class Score(NamedTuple):
    precision: float
    recall: float
    fmeasure: float


class _Tokenizer(Protocol):
    def tokenize(self, text: str, /) -> Iterable[Hashable]: ...


class RougeScorer:
    """`rouge_types` are rouge1 to rouge9, rougeL and rougeLsum. `split_summaries` needs NLTK, as in rouge-score."""

    def __init__(
        self,
        rouge_types: Iterable[str],
        use_stemmer: bool = False,
        split_summaries: bool = False,
        tokenizer: _Tokenizer | None = None,
    ) -> None:
        self.rouge_types = list(rouge_types)
        self._names = tuple(dict.fromkeys(self.rouge_types))
        for name in self._names:
            if name not in METRIC_CODES:
                raise InputError(f"Invalid rouge type: {name}. Use rouge1 to rouge9, rougeL or rougeLsum.")
        self._stem, self._split, self._tokenizer = bool(use_stemmer), split_summaries, tokenizer
        self._plain = not split_summaries and not tokenizer
        self._kernel = new_kernel(Settings("google", self._stem and self._plain, self._names))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rouge_types, self._stem, self._split, self._tokenizer)

    def score(self, target: str | bytes, prediction: str | bytes) -> dict[str, Score]:
        if isinstance(target, bytes):
            target = target.decode()
        if isinstance(prediction, bytes):
            prediction = prediction.decode()
        if self._plain:
            return self._kernel.score(prediction, target, self._names, Score) or self._nothing()
        scores = self._score_tokens([prediction], [target])
        if "rougeLsum" in scores:
            by_sentence = self._score_tokens(self._sentences(prediction), self._sentences(target))
            scores["rougeLsum"] = by_sentence["rougeLsum"]
        return scores

    def score_multi(self, targets: Sequence[str | bytes], prediction: str | bytes) -> dict[str, Score]:
        """For each type, the score against the first target with the best F-measure."""
        scores = [self.score(target, prediction) for target in targets]
        return {name: max((each[name] for each in scores), key=lambda s: s.fmeasure) for name in self._names}

    def _nothing(self) -> dict[str, Score]:
        if self._names:
            raise InputError(f"A text is past the limit of {LIMITS}. Cut it first.")
        return {}

    def _sentences(self, text: str) -> list[str]:
        if not self._split:
            return [line for line in text.split("\n") if line]
        try:
            import nltk
        except ImportError:
            raise InputError("split_summaries=True needs NLTK and its punkt data: pip install nltk") from None
        return list(nltk.sent_tokenize(text))

    def _score_tokens(self, prediction: list[str], target: list[str]) -> dict[str, Score]:
        """Any tokenizer's tokens reach the kernel spelled as numbers."""
        numbers: dict[Hashable, str] = {}

        def spell(sentence: str) -> str:
            tokens: Iterable[Hashable] = (
                self._tokenizer.tokenize(sentence)
                if self._tokenizer
                else (token for line in token_sentences(sentence, "google", self._stem) for token in line)
            )
            return " ".join(numbers.setdefault(token, str(len(numbers))) for token in tokens)

        texts = "\n".join(map(spell, prediction)), "\n".join(map(spell, target))
        return self._kernel.score(*texts, self._names, Score) or self._nothing()
