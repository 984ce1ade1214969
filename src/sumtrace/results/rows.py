"""A scored row and its evidence."""

from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Trace:
    """Where a system's claim comes from.

    `source` is "reference" (the gold summary entails it), "abstract" (true to the abstract, but extra),
    "unsupported", or None where the judge failed. `sentences` are those that entail it alone.
    """

    source: str | None
    abstract_probability: float | None
    cited_probability: float | None
    sentences: list[int]


@dataclass(frozen=True, slots=True)
class Claim:
    """A claim and the verdict on it, which is None where the judge failed."""

    claim: str
    entailed: bool | None
    probability: float | None
    trace: Trace | None = None

    def to_dict(self) -> dict[str, Any]:
        data = _as_dict(self, ("claim", "entailed", "probability"))
        if self.trace:
            data["trace"] = _as_dict(self.trace, Trace.__slots__)
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        trace = Trace(**data["trace"]) if data.get("trace") else None
        return cls(data["claim"], data["entailed"], data["probability"], trace)


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    """One scored summary. Fields of the other benchmark, and texts that were not kept, are None."""

    id: str
    summary: str | None
    reference: str | None
    scores: dict[str, float | None]
    flags: tuple[str, ...] = ()

    # ROUGE. With several references, `reference` is the best one on the first key.
    references: list[str] | None = None
    summary_length: int | None = None
    reference_length: int | None = None
    copied: dict[str, float | None] | None = None

    # TracSum
    aspect: str | None = None
    document: list[str] | None = None
    citations: list[int] | None = None
    reference_citations: list[int] | None = None
    valid_citations: list[int] | None = None
    reference_claims: list[Claim] | None = None
    summary_claims: list[Claim] | None = None

    def to_dict(self) -> dict[str, Any]:
        data = {name: value for name, value in _as_dict(self, Row.__slots__).items() if value is not None}
        data["flags"] = list(self.flags)
        for side in _CLAIM_FIELDS & data.keys():
            data[side] = [claim.to_dict() for claim in data[side]]
        return data

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        fields = {name: data.get(name) for name in Row.__slots__} | {
            "id": str(data["id"]),
            "scores": dict(data["scores"]),
            "flags": tuple(data.get("flags", ())),
        }
        for side in _CLAIM_FIELDS & data.keys():
            fields[side] = [Claim.from_dict(claim) for claim in data[side]]
        return cls(**fields)  # type: ignore[arg-type]


_CLAIM_FIELDS = {"reference_claims", "summary_claims"}


def _as_dict(value: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names}
