"""Exact, fast and traceable scores for summaries of scientific and medical papers.

The names in `__all__`, `sumtrace.compat` and `sumtrace.integrations` are public. All else is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sumtrace.errors import InputError, ModelError, SumtraceError

if TYPE_CHECKING:
    from sumtrace.models.loading import load_decomposer, load_judge
    from sumtrace.results.comparison import compare
    from sumtrace.results.merging import merge
    from sumtrace.results.result import Result
    from sumtrace.results.storage import load
    from sumtrace.scoring.rouge import score_rouge
    from sumtrace.scoring.tracsum import score_tracsum

__version__ = "0.1.0"

__all__ = [
    "InputError",
    "ModelError",
    "Result",
    "SumtraceError",
    "compare",
    "load",
    "load_decomposer",
    "load_judge",
    "merge",
    "score_rouge",
    "score_tracsum",
]

# Imported on first use, so that `import sumtrace` and `--help` stay instant.
_HOMES = {
    "Result": "results.result",
    "compare": "results.comparison",
    "load": "results.storage",
    "load_decomposer": "models.loading",
    "load_judge": "models.loading",
    "merge": "results.merging",
    "score_rouge": "scoring.rouge",
    "score_tracsum": "scoring.tracsum",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'sumtrace' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"sumtrace.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
