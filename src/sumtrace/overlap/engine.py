"""Kernels for given settings: compiled where possible, and kept between calls with the words they know."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from sumtrace.overlap.layout import Settings
from sumtrace.overlap.twin import Twin
from sumtrace.progress import log
from sumtrace.text.porter import irregular_forms
from sumtrace.text.spacy_rules import spacy_rules

if TYPE_CHECKING:
    from sumtrace.overlap._kernel import Kernel

_PROTOCOL_CODES = {"google": 0, "perl": 1, "spacy": 2}


@cache
def compiled_kernel() -> "type[Kernel] | None":
    try:
        from sumtrace.overlap._kernel import Kernel
    except ImportError:
        log.warning(
            "The compiled ROUGE kernel is not installed, so a plain Python one is used. Scores are the same, "
            "but much slower. For speed, install a C compiler and reinstall sumtrace."
        )
        return None
    return Kernel


def new_kernel(settings: Settings) -> "Kernel | Twin":
    kernel = compiled_kernel()
    if kernel is None:
        return Twin(settings)
    exceptions, splitter = {}, None
    if settings.protocol == "spacy":
        rules = spacy_rules()
        exceptions, splitter = {case: case for case in rules.special_cases}, rules.pieces
    elif settings.stem:
        exceptions = irregular_forms(settings.protocol)
    code = _PROTOCOL_CODES[settings.protocol]
    return kernel(code, settings.stem, settings.codes, settings.max_tokens, exceptions, splitter)


@lru_cache(maxsize=8)
def _idle_kernels(settings: Settings) -> "list[Kernel | Twin]":
    return []


@contextmanager
def borrowed_kernel(settings: Settings) -> "Iterator[Kernel | Twin]":
    """A kernel that no other thread is using."""
    idle = _idle_kernels(settings)
    try:
        kernel = idle.pop()
    except IndexError:
        kernel = new_kernel(settings)
    yield kernel
    idle.append(kernel)


def count_pairs(
    settings: Settings, summaries: tuple[str, ...], references: tuple[str, ...], articles: tuple[str | None, ...]
) -> bytes:
    """Rows of counts as `layout` describes. `articles` may be empty."""
    with borrowed_kernel(settings) as kernel:
        return kernel.count(summaries, references, articles)
