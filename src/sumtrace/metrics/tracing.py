"""Where each of a system's claims comes from: the gold summary, the rest of the abstract, or nowhere."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sumtrace.metrics.entailment import Check, any_entailed, entailed, judge_checks
from sumtrace.models.protocols import Judge
from sumtrace.models.runner import Runner
from sumtrace.results.rows import Claim, Row, Trace

# Beside the cited sentences, this many others are judged alone: those that share most words with the claim.
_LIKELY_SENTENCES = 2


class _Evidence:
    def __init__(self, row: Row, claim: Claim) -> None:
        document = row.document or []
        abstract = " ".join(document)
        cited = sorted(index for index in row.citations or () if index in range(len(document)))
        words = _words(claim.claim)
        shared = {index: len(words & _words(sentence)) for index, sentence in enumerate(document)}
        likely = sorted(shared, key=lambda index: -shared[index])[:_LIKELY_SENTENCES]
        candidates = sorted(index for index in {*cited, *likely} if shared[index])
        self.claim = claim
        self.sentences = {index: Check(document[index], claim.claim, abstract) for index in candidates}
        self.cited = Check(" ".join(document[index] for index in cited), claim.claim, abstract) if cited else None
        self.whole = Check(abstract, claim.claim, abstract)
        self.parts = [*self.sentences.values(), *filter(None, [self.cited])]

    def traced(self, found: dict[Check, float | None]) -> Claim:
        probabilities = [found[check] for check in (*self.parts, self.whole) if check in found]
        in_abstract, source = any_entailed(probabilities), None
        if self.claim.entailed:
            source = "reference"
        elif self.claim.entailed is False and in_abstract is not None:
            source = "abstract" if in_abstract else "unsupported"
        best = None if in_abstract is None else max(each for each in probabilities if each is not None)
        supporting = [index for index, check in self.sentences.items() if entailed(found[check])]
        return replace(self.claim, trace=Trace(source, best, found[self.cited] if self.cited else None, supporting))


def trace_rows(rows: Sequence[Row], judge: Judge, runner: Runner) -> list[Row]:
    """What a part of the abstract entails, the abstract entails. The slow whole is judged only where no part does."""
    evidence = [[_Evidence(row, claim) for claim in row.summary_claims or ()] for row in rows]
    everything = [each for claims in evidence for each in claims]
    found = judge_checks((check for each in everything for check in each.parts), judge, runner)
    unsettled = (each.whole for each in everything if not any_entailed(found[check] for check in each.parts))
    found |= judge_checks(unsettled, judge, runner)
    traced = []
    for row, claims in zip(rows, evidence, strict=True):
        done = [each.traced(found) for each in claims]
        failed = any(claim.trace and claim.trace.source is None for claim in done)
        traced.append(replace(row, summary_claims=done, flags=row.flags + ("untraced",) * failed))
    return traced


def _words(text: str) -> set[str]:
    return {word[:6] for word in re.findall(r"\d[\d.]*\d|\d|[^\W\d]{4,}", text.lower())}
