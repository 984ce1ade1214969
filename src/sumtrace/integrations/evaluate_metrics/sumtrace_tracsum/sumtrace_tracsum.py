"""sumtrace's TracSum scores as an `evaluate` metric."""

import json
from typing import Any

import datasets
import evaluate

import sumtrace


class SumtraceTracsum(evaluate.Metric):  # type: ignore[misc]
    """Predictions and references are rows as the command reads them. They are held as JSON, so any fields fit."""

    def _info(self) -> Any:
        return evaluate.MetricInfo(
            description="TracSum claim and citation recall and precision.",
            citation="",
            inputs_description="Prediction rows and gold rows, and the options of sumtrace.score_tracsum.",
            features=datasets.Features(predictions=datasets.Value("string"), references=datasets.Value("string")),
        )

    def add(self, *, prediction: Any, reference: Any) -> None:
        """Add one row. `evaluate` appends to this docstring and the next, so they must exist."""
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any, references: Any) -> None:
        """Add several rows."""
        super().add_batch(predictions=list(map(json.dumps, predictions)), references=list(map(json.dumps, references)))

    def _compute(self, predictions: list[str], references: list[str], **options: Any) -> dict[str, Any]:
        result = sumtrace.score_tracsum(
            gold=list(map(json.loads, references)), predictions=list(map(json.loads, predictions)), **options
        )
        return {**result.scores, "aspects": result.aspects, "counts": result.counts, "signature": result.signature}
