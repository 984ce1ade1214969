"""Verdicts on claims, with the cases that need no judge."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sumtrace.models.protocols import ENTAILED_ABOVE, Decomposer, Judge
from sumtrace.models.runner import Runner
from sumtrace.results.rows import Claim
from sumtrace.text.sentences import split_sentences


class Check(NamedTuple):
    """Does `premise` entail `claim`? `abstract` may define abbreviations that they use."""

    premise: str
    claim: str
    abstract: str = ""


def wording(text: str) -> str:
    """What must be equal for two texts to be the same word for word."""
    text = " ".join(text.split()).rstrip(". ")
    return text[:1].lower() + text[1:]


@lru_cache(maxsize=4096)
def _verbatim(premise: str) -> frozenset[str]:
    return frozenset(map(wording, [premise, *split_sentences(premise)]))


def judge_checks(checks: Iterable[Check], judge: Judge, runner: Runner) -> dict[Check, float | None]:
    found: dict[Check, float | None] = dict.fromkeys(checks, 1.0)
    restate = getattr(judge, "restate", lambda premise, claim, abstract: claim)
    pairs = {
        check: (check.premise, restate(*check) if check.abstract else check.claim)
        for check in found
        if wording(check.claim) not in _verbatim(check.premise)
    }
    answers = runner.probabilities(judge, pairs.values())
    return found | {check: answers[pair] for check, pair in pairs.items()}


def decompose_texts(texts: Iterable[str], decomposer: Decomposer, runner: Runner) -> dict[str, list[str] | None]:
    found = runner.claims(decomposer, texts)
    return {text: None if claims is None else tidy_claims(text, claims) for text, claims in found.items()}


def tidy_claims(text: str, claims: Sequence[str]) -> list[str]:
    """Each claim once. A text from which no claim comes is its one claim."""
    return list({wording(claim): claim.strip() for claim in claims if claim.strip()}.values()) or [text.strip()]


def entailed(probability: float | None) -> bool | None:
    return None if probability is None else probability > ENTAILED_ABOVE


def any_entailed(probabilities: Iterable[float | None]) -> bool | None:
    """None where a failed judgment could have changed the answer."""
    verdicts = set(map(entailed, probabilities))
    return True if True in verdicts else None if None in verdicts else False


def verdict(claim: str, probability: float | None) -> Claim:
    return Claim(claim, entailed(probability), probability)


def entailed_share(claims: Sequence[Claim] | None) -> float | None:
    if not claims or any(claim.entailed is None for claim in claims):
        return None
    return sum(bool(claim.entailed) for claim in claims) / len(claims)
