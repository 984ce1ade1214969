"""A model whose weights load on first use, and which pickles without them."""

import threading
from functools import lru_cache
from typing import Any, Generic, TypeVar

from sumtrace.errors import ModelError, SumtraceError

Loaded = TypeVar("Loaded")


class LazyModel(Generic[Loaded]):
    """`arguments` must rebuild the subclass, and begin with its name."""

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
                try:
                    self._loaded = self._load()
                except SumtraceError:
                    raise
                except Exception as error:  # or each item would try again, and be left unscored
                    raise ModelError(
                        f"Could not load {self._arguments[0]} ({type(error).__name__}: {error}). "
                        "Check the free memory, and reinstall sumtrace in a new environment."
                    ) from error
            return self._loaded

    def _load(self) -> Loaded:
        raise NotImplementedError


# A worker gets the model again with each batch, and must not load it again.
@lru_cache(maxsize=2)
def _restore(kind: Any, arguments: tuple[object, ...]) -> Any:
    return kind(*arguments)
