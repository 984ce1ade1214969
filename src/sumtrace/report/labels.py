"""How scores and aspects are named and rounded for readers."""

from collections.abc import Sequence

from sumtrace.records import ASPECTS

_TRACSUM = {
    "claim_recall": "Claim R",
    "claim_precision": "Claim P",
    "claim_f1": "Claim F1",
    "citation_recall": "Cite R",
    "citation_precision": "Cite P",
    "citation_f1": "Cite F1",
}


def metric_label(key: str) -> str:
    return _TRACSUM.get(key) or key.replace("rouge", "ROUGE-").replace("_", " ")


def aspect_label(code: str | None) -> str:
    return ASPECTS[code].name if code else "Overall"


def headline_keys(benchmark: str, keys: Sequence[str]) -> list[str]:
    return [key for key in keys if benchmark == "tracsum" or "_" not in key]


def percent(benchmark: str, value: float | None, sign: str = "") -> str:
    if value is None:
        return "n/a"
    return f"{100 * value:{sign}.1f}" if benchmark == "tracsum" else f"{value:{sign}.2f}"


def span(benchmark: str, interval: Sequence[float] | None, between: str = "–") -> str:
    return between.join(percent(benchmark, bound) for bound in interval) if interval else "n/a"


def exact(value: float | None) -> str:
    return "" if value is None else repr(value)
