"""Inspect tasks: `inspect eval sumtrace/tracsum -T data=test.jsonl`, and `sumtrace/longdoc`."""

import math
from typing import Any

from anyio import CapacityLimiter, to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState, generate

from sumtrace.integrations import _examples

__all__ = ["longdoc", "tracsum"]


@metric
def overall() -> Metric:
    def figures(scores: list[SampleScore]) -> Value:
        rows = ((str(each.sample_id), each.score.as_dict()) for each in scores)
        return _examples.overall((row_id, {key: _known(value) for key, value in row.items()}) for row_id, row in rows)

    return figures


def _known(value: Any) -> float | None:
    return None if value is None or math.isnan(value) else float(value)


@scorer(metrics=[overall()])
def summary_scores() -> Scorer:
    # A judge uses every core already.
    one_at_a_time = CapacityLimiter(1)

    async def score(state: TaskState, target: Target) -> Score:
        reply = state.output.completion
        scores = await to_thread.run_sync(_examples.score_reply, state.metadata, reply, limiter=one_at_a_time)
        return Score(value={key: math.nan if value is None else value for key, value in scores.items()}, answer=reply)

    return score


def _task(examples: list[_examples.Example], max_tokens: int) -> Task:
    samples = [Sample(each.pop("input"), target=each["target"], id=each["id"], metadata=each) for each in examples]
    config = GenerateConfig(max_tokens=max_tokens)
    return Task(dataset=samples, solver=generate(), scorer=summary_scores(), config=config)


@task
def longdoc(data: str, sections: str = "first", protocol: str = "spacy", stem: bool = False) -> Task:
    """Summarize the articles in `data`. Inspect has no beam search, so this departs from the benchmark's rule."""
    return _task(_examples.longdoc_examples(data, sections, protocol=protocol, stem=stem), 210)


@task
def tracsum(data: str, judge: str | None = None, decomposer: str | None = None, citations: str = "exact") -> Task:
    """Answer the TracSum rows in `data`."""
    return _task(_examples.tracsum_examples(data, judge=judge, decomposer=decomposer, citations=citations), 512)
