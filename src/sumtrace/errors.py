"""Errors that a user can act on. The command prints them without a traceback."""

from collections.abc import Sequence


class SumtraceError(Exception):
    """The base of every error that sumtrace raises on purpose."""


class InputError(SumtraceError, ValueError):
    """Bad input or usage. The message names the place and the cure. Exit status 2."""


class ModelError(SumtraceError, RuntimeError):
    """A model or a server cannot go on at all. Exit status 1."""


def missing_extra(purpose: str, extra: str) -> InputError:
    return InputError(f"{purpose} needs the `{extra}` extra. In your clone of sumtrace, run: pip install '.[{extra}]'")


def first_few(names: Sequence[object], total: int | None = None, shown: int = 5) -> str:
    """List the first names for a message: `a, b, c and 12 more`."""
    listed = ", ".join(str(name) for name in names[:shown])
    left = (len(names) if total is None else total) - min(shown, len(names))
    return f"{listed} and {left:,} more" if left > 0 else listed


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
