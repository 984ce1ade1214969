"""Hugging Face: metrics for `evaluate.load`, and `compute_metrics` for a Trainer."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from sumtrace.scoring.rouge import score_rouge

__all__ = ["ROUGE_METRIC", "TRACSUM_METRIC", "compute_metrics"]

ROUGE_METRIC = str(Path(__file__).with_name("evaluate_metrics") / "sumtrace_rouge")
TRACSUM_METRIC = str(Path(__file__).with_name("evaluate_metrics") / "sumtrace_tracsum")


def compute_metrics(tokenizer: Any, **options: Any) -> Callable[[Any], dict[str, float | None]]:
    """ROUGE for a `Seq2SeqTrainer` with `predict_with_generate=True`. `options` go to `score_rouge`."""

    def decode(rows: Any) -> list[str]:
        # The Trainer pads with -100, which is no token.
        return [
            tokenizer.decode([token for token in row if token >= 0], skip_special_tokens=True) for row in rows.tolist()
        ]

    def compute(evaluation: Any) -> dict[str, float | None]:
        outputs = np.asarray(evaluation[0][0] if isinstance(evaluation[0], tuple) else evaluation[0])
        if outputs.ndim != 2:
            raise ValueError("The Trainer gave logits, not generated text. Set predict_with_generate=True.")
        return score_rouge(summaries=decode(outputs), references=decode(np.asarray(evaluation[1])), **options).scores

    return compute
