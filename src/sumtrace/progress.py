"""Progress and notices. Both go to standard error."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Warnings reach every user; the command also shows INFO.
log = logging.getLogger("sumtrace")


@contextmanager
def progress(description: str, total: int | None, unit: str = "row") -> Iterator[Callable[[int], object]]:
    """Yield a function that advances a bar. Short work shows nothing, and a log file gets few lines."""
    from tqdm import tqdm

    terminal = sys.stderr is not None and sys.stderr.isatty()
    with tqdm(
        desc=description,
        total=total,
        unit=unit,
        delay=1 if terminal else 10,
        mininterval=0.2 if terminal else 10,
        maxinterval=60,
        leave=not terminal,
        disable=not (terminal or log.isEnabledFor(logging.INFO)),
    ) as bar:
        yield bar.update
