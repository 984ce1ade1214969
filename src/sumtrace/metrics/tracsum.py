"""TracSum rows: claim and citation scores, and the cases that the paper leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass

from sumtrace.metrics.claims import Side, assess
from sumtrace.metrics.entailment import Check, any_entailed, entailed_share, judge_checks
from sumtrace.models.protocols import Decomposer, Judge
from sumtrace.models.runner import Runner
from sumtrace.records import Answer, Case
from sumtrace.results.rows import Claim, Row
from sumtrace.text.answers import is_unknown

RULES_VERSION = 1
CITATION_RULES = ("exact", "entailed")
CLAIM_KEYS = ("claim_recall", "claim_precision", "claim_f1")
CITATION_KEYS = ("citation_recall", "citation_precision", "citation_f1")

Claims = list[Claim] | None


@dataclass(frozen=True)
class TracSumScorer:
    """With no judge, only citations are scored. With a judge and no decomposer, claims are given."""

    judge: Judge | None
    decomposer: Decomposer | None
    citations: str
    runner: Runner

    @property
    def keys(self) -> tuple[str, ...]:
        return CITATION_KEYS if self.judge is None else CLAIM_KEYS + CITATION_KEYS

    def rows(self, cases: Sequence[Case]) -> list[Row]:
        claims = self._claims(cases)
        found: dict[Check, float | None] = {}
        if self.judge is not None and self.citations == "entailed":
            checks = (
                check
                for case, (_, ours) in zip(cases, claims, strict=True)
                for index in _shared_citations(case)
                for check in _citation_checks(case, index, ours)
            )
            found = judge_checks(checks, self.judge, self.runner)
        return [self._row(case, *each, found) for case, each in zip(cases, claims, strict=True)]

    def _claims(self, cases: Sequence[Case]) -> list[tuple[Claims, Claims]]:
        if self.judge is None:
            return [([], []) for _ in cases]
        pairs = [(_side(case.gold, case.answer, case), _side(case.answer, case.gold, case)) for case in cases]
        done = iter(assess([side for pair in pairs for side in pair if side], self.judge, self.decomposer, self.runner))
        return [(next(done) if gold else [], next(done) if ours else []) for gold, ours in pairs]

    def _row(self, case: Case, theirs: Claims, ours: Claims, found: dict[Check, float | None]) -> Row:
        answer, kind = case.answer or Answer(""), _kind(case)
        valid = self._valid_citations(case, ours, found)
        claim: tuple[float | None, ...] = (float(kind == "both_unknown"),) * 2
        citation: tuple[float | None, ...] = (float(kind == "both_unknown" and not answer.citations),) * 2
        if kind == "answered":
            claim = entailed_share(theirs), entailed_share(ours)
            totals = len(case.gold.citations), len(answer.citations)
            citation = tuple(None if valid is None else len(valid) / max(total, 1) for total in totals)
        named = zip(CLAIM_KEYS + CITATION_KEYS, (*claim, _f1(*claim), *citation, _f1(*citation)), strict=True)
        scores = {key: score for key, score in named if key in self.keys}
        flags = {*case.flags, kind, "unscored" if None in scores.values() else kind} - {"answered", "both_unknown"}
        return Row(
            id=case.question.id,
            summary=answer.summary,
            reference=case.gold.summary,
            scores=scores,
            flags=tuple(sorted(flags)),
            aspect=case.question.aspect,
            document=list(case.question.document),
            citations=list(answer.citations),
            reference_citations=list(case.gold.citations),
            valid_citations=valid,
            reference_claims=theirs or [],
            summary_claims=ours or [],
        )

    def _valid_citations(self, case: Case, ours: Claims, found: dict[Check, float | None]) -> list[int] | None:
        shared = _shared_citations(case)
        if self.citations == "exact" or not shared:
            return shared
        verdicts = {index: any_entailed(map(found.get, _citation_checks(case, index, ours))) for index in shared}
        return None if ours is None or None in verdicts.values() else [index for index in shared if verdicts[index]]


def _says_something(answer: Answer | None) -> bool:
    return answer is not None and bool(answer.summary.strip()) and not is_unknown(answer.summary)


def _kind(case: Case) -> str:
    if case.answer is None:
        return "missing"
    if not case.answer.summary.strip():
        return "empty"
    if _says_something(case.gold):
        return "answered" if _says_something(case.answer) else "abstained"
    return "hallucinated" if _says_something(case.answer) else "both_unknown"


def _side(answer: Answer | None, other: Answer | None, case: Case) -> Side | None:
    if answer is None or not _says_something(answer):
        return None
    premise = other.summary if other and _says_something(other) else None
    return Side(answer.summary, premise, " ".join(case.question.document), answer.claims)


def _shared_citations(case: Case) -> list[int]:
    cited = case.answer.citations if case.answer and _kind(case) == "answered" else ()
    return [index for index in cited if index in case.gold.citations]


def _citation_checks(case: Case, index: int, claims: Claims) -> list[Check]:
    document = case.question.document
    return [Check(document[index], claim.claim, " ".join(document)) for claim in claims or ()]


def _f1(*scores: float | None) -> float | None:
    recall, precision = scores
    if recall is None or precision is None:
        return None
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0
