"""sumtrace's ROUGE as an `evaluate` metric."""

from typing import Any

import datasets
import evaluate

import sumtrace


class SumtraceRouge(evaluate.Metric):  # type: ignore[misc]
    """Scores in percent. As in `evaluate`'s own ROUGE, a list among the references is several references."""

    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="ROUGE under the spacy, google or perl protocol.",
            citation="",
            inputs_description="predictions and references, and the options of sumtrace.score_rouge.",
            features=[datasets.Features(predictions=text, references=each) for each in (datasets.Sequence(text), text)],
        )

    def _compute(self, predictions: list[str], references: list[Any], **options: Any) -> dict[str, Any]:
        gold = {"references" if isinstance(references[0], str) else "reference_sets": references}
        result = sumtrace.score_rouge(summaries=predictions, **gold, **options)  # type: ignore[arg-type]
        return {**result.scores, "signature": result.signature}
