"""What a judge and a decomposer must do.

One method is all that is required. A model may also have:

- `identity`: a string naming everything that can change its answers, known without loading it. It goes
  into the signature and the cache key. A model without one is never cached.
- `address`: where it is served. This goes into the cache key alone.
- `batch_size`, `concurrency`: how many items to hand it at a time, and from how many threads.
- `estimate(items)`: a phrase for the cost of the work, such as "about 2 minutes" or "310 requests".
- `usage()`, `sent()`: counters so far, such as tokens, and the parameters that its server took.
- `restate(premise, claim, abstract)`, for a judge: the claim as it wants it, given the abstract.

A model loads on first use, pickles, answers None for an item that it fails on, and raises `ModelError`
when it cannot go on at all.
"""

from collections.abc import Sequence
from typing import Protocol

ENTAILED_ABOVE = 0.5


class Judge(Protocol):
    def probabilities(self, pairs: Sequence[tuple[str, str]], /) -> Sequence[float | None]:
        """The probability that each premise entails its claim."""


class Decomposer(Protocol):
    def decompose(self, texts: Sequence[str], /) -> Sequence[Sequence[str] | None]:
        """The atomic claims of each text."""


def identity_of(model: object) -> str:
    identity = getattr(model, "identity", None)
    return identity if isinstance(identity, str) else f"custom:{type(model).__qualname__}"
