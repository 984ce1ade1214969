from collections.abc import Callable
from typing import TypeVar

_Score = TypeVar("_Score")

class Kernel:
    def __new__(
        cls,
        protocol: int,
        stem: bool,
        metrics: tuple[int, ...],
        max_tokens: int,
        exceptions: dict[str, str],
        splitter: Callable[..., tuple[tuple[bytes, int], ...]] | None,
        /,
    ) -> Kernel: ...
    def count(
        self, summaries: tuple[str, ...], references: tuple[str, ...], articles: tuple[str | None, ...], /
    ) -> bytes: ...
    def score(
        self, summary: str, reference: str, names: tuple[str, ...], score_type: type[_Score], /
    ) -> dict[str, _Score] | None: ...
    def sentences(self, text: str, /) -> list[list[str]]: ...
