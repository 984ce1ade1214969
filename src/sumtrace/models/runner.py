"""Asking a judge or a decomposer: each item once, from the cache if it is there, and saved as work goes."""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sumtrace.errors import SumtraceError, plural
from sumtrace.models.cache import Cache, cache_key
from sumtrace.models.protocols import Decomposer, Judge
from sumtrace.parallel import ordered_map
from sumtrace.progress import log, progress

Item = TypeVar("Item", bound=Hashable)
_BATCH = 32


def _probability(answer: Any) -> float | None:
    try:
        return float(answer) if not isinstance(answer, str) and 0 <= answer <= 1 else None
    except (TypeError, ValueError):
        return None


def _claims(answer: Any) -> list[str] | None:
    if not isinstance(answer, list | tuple) or not all(isinstance(claim, str) for claim in answer):
        return None
    return list(answer)


class _Job(NamedTuple):
    role: str
    method: str
    verb: str
    unit: str
    check: Callable[[Any], Any]


_JUDGING = _Job("judge", "probabilities", "Judging", "claim", _probability)
_DECOMPOSING = _Job("decomposer", "decompose", "Decomposing", "text", _claims)


class _Done(NamedTuple):
    answers: list[Any]
    error: str | None
    worker: tuple[int, int]
    usage: dict[str, int]


@dataclass
class Runner:
    cache: Cache | None = None
    executor: Executor | None = None
    usage: dict[str, dict[str, Any]] = field(default_factory=dict)

    def probabilities(self, judge: Judge, pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], float | None]:
        return self._ask(judge, _JUDGING, pairs)

    def claims(self, decomposer: Decomposer, texts: Iterable[str]) -> dict[str, list[str] | None]:
        return self._ask(decomposer, _DECOMPOSING, texts)

    def _ask(self, model: Any, job: _Job, items: Iterable[Item]) -> dict[Item, Any]:
        answers: dict[Item, Any] = dict.fromkeys(items)
        identity = getattr(model, "identity", None)
        cache = self.cache if isinstance(identity, str) and answers else None
        scope = job.role, identity, getattr(model, "address", None)
        keys = {item: cache_key(*scope, item) for item in answers} if cache else {}
        if cache:
            stored = cache.get(list(keys.values()))
            answers = {item: job.check(stored.get(key)) for item, key in keys.items()}
        needed = [item for item, answer in answers.items() if answer is None]
        for batch, done in self._work(model, job, needed) if needed else ():
            fresh = {item: answer for item, answer in zip(batch, done, strict=True) if answer is not None}
            answers |= fresh
            if cache:
                cache.put({keys[item]: answer for item, answer in fresh.items()})
        return answers

    def _work(self, model: Any, job: _Job, items: list[Item]) -> Iterable[tuple[list[Item], list[Any]]]:
        if hasattr(model, "estimate"):
            log.info(f"{job.verb} {plural(len(items), job.unit)}: {model.estimate(items)}.")
        size = getattr(model, "batch_size", _BATCH)
        batches = [items[start : start + size] for start in range(0, len(items), size)]
        spent = Counter({key: -count for key, count in _usage_of(model).items()})
        errors: set[str] = set()
        work = ordered_map(partial(_answer, model, job), batches, self.executor, getattr(model, "concurrency", 1))
        with progress(job.verb, len(items), job.unit) as advance:
            for batch, done in zip(batches, work, strict=True):
                # A copy of the model, in another process, has counted its own use.
                spent.update(done.usage if done.worker != (os.getpid(), id(model)) else {})
                if done.error and done.error not in errors and len(errors) < 3:
                    errors.add(done.error)
                    log.warning(f"The {job.role} failed: {done.error}")
                yield batch, done.answers
                advance(len(batch))
        spent.update(_usage_of(model))
        if spent:
            total = self.usage.setdefault(job.role, {})
            total |= {key: total.get(key, 0) + count for key, count in spent.items()}
            total |= {"sent": model.sent()} if hasattr(model, "sent") else {}


def _usage_of(model: Any) -> dict[str, int]:
    return dict(model.usage()) if callable(getattr(model, "usage", None)) else {}


def _answer(model: Any, job: _Job, items: Sequence[Any]) -> _Done:
    answers, error = _call(model, job, items)
    return _Done(answers, error, (os.getpid(), id(model)), _usage_of(model))


def _call(model: Any, job: _Job, items: Sequence[Any]) -> tuple[list[Any], str | None]:
    """An item that makes the model raise fails alone, and does not take its batch with it."""
    try:
        answers = list(getattr(model, job.method)(list(items)))
        if len(answers) != len(items):
            raise ValueError(f"{job.method} gave {len(answers)} answers for {len(items)} items")
    except SumtraceError:
        raise
    except Exception as error:
        singly = [_call(model, job, [item])[0][0] for item in items] if len(items) > 1 else [None]
        return singly, f"{type(error).__name__}: {error}"
    return list(map(job.check, answers)), None
