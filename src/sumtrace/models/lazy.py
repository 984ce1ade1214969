"""A model whose weights load on first use, and which pickles without them."""

import threading
from functools import lru_cache
from typing import Any, Generic, TypeVar

Loaded = TypeVar("Loaded")


class LazyModel(Generic[Loaded]):
    """`arguments` must rebuild the subclass."""

    def __init__(self, *arguments: object) -> None:
        self._arguments = arguments
        self._lock = threading.Lock()
        self._loaded: Loaded | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), self._arguments)

    @property
    def loaded(self) -> Loaded:
        with self._lock:
            if self._loaded is None:
                self._loaded = self._load()
            return self._loaded

    def _load(self) -> Loaded:
        raise NotImplementedError


# A worker gets the model again with each batch, and must not load it again.
@lru_cache(maxsize=2)
def _restore(kind: Any, arguments: tuple[object, ...]) -> Any:
    return kind(*arguments)
