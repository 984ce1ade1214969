"""Each text's claims, judged against the other text."""

from collections.abc import Sequence
from typing import NamedTuple

from sumtrace.metrics.entailment import Check, decompose_texts, judge_checks, tidy_claims, verdict, wording
from sumtrace.models.protocols import Decomposer, Judge
from sumtrace.models.runner import Runner
from sumtrace.results.rows import Claim


class Side(NamedTuple):
    """A text to split, and the premise for its claims. With no premise, nothing is entailed."""

    text: str
    premise: str | None
    abstract: str = ""
    given: Sequence[str] | None = None


def assess(
    sides: Sequence[Side], judge: Judge, decomposer: Decomposer | None, runner: Runner
) -> list[list[Claim] | None]:
    """For each side, its judged claims, or None where the decomposer failed."""
    made = decompose_texts((side.text for side in sides), decomposer, runner) if decomposer else {}
    claims = [made[side.text] if decomposer else tidy_claims(side.text, side.given or ()) for side in sides]
    checks = [
        Check(side.premise, claim, side.abstract)
        for side, each in zip(sides, claims, strict=True)
        if side.premise is not None and wording(side.premise) != wording(side.text)
        for claim in each or ()
    ]
    found = judge_checks(checks, judge, runner)

    def probability(side: Side, claim: str) -> float | None:
        if side.premise is None:
            return 0.0
        return 1.0 if wording(side.premise) == wording(side.text) else found[Check(side.premise, claim, side.abstract)]

    return [
        None if each is None else [verdict(claim, probability(side, claim)) for claim in each]
        for side, each in zip(sides, claims, strict=True)
    ]
