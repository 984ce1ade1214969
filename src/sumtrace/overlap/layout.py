"""What the kernel and its twin are asked, and the row of unsigned 32-bit counts that they give for a pair."""

from typing import NamedTuple

# A metric's code is its n-gram order, or one of these.
LCS, UNION_LCS = -1, -2
METRIC_CODES = {f"rouge{order}": order for order in range(1, 10)} | {"rougeL": LCS, "rougeLsum": UNION_LCS}

COPY_ORDERS = 3
NOTES, SUMMARY_LENGTH, REFERENCE_LENGTH, SUMMARY_SENTENCES, REFERENCE_SENTENCES, COPIED = range(6)
MATCHED = COPIED + COPY_ORDERS

# Bits of NOTES. DROPPED_LETTERS and TOO_LONG may come from either text; the rest describe the summary.
BLANK, NO_WORDS, DROPPED_LETTERS, TOO_LONG, CUT = 1, 2, 4, 8, 16

MOST_TOKENS = 1_000_000
MOST_CHARACTERS = 20_000_000
LONGEST_CHUNK = 100_000
LIMITS = (
    f"{MOST_TOKENS:,} tokens or {MOST_CHARACTERS:,} characters "
    f"(under spacy, also {LONGEST_CHUNK:,} characters without a space)"
)


class Settings(NamedTuple):
    protocol: str
    stem: bool
    metrics: tuple[str, ...]
    max_tokens: int = 0

    @property
    def codes(self) -> tuple[int, ...]:
        return tuple(METRIC_CODES[metric] for metric in self.metrics)
