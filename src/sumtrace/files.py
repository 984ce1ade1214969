"""Writing files so that nothing is lost: checked first, replaced in one step."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sumtrace.errors import InputError

StrPath = str | os.PathLike[str]


def check_output(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or that would replace an input."""
    target = Path(path)
    try:
        if target.is_dir():
            raise InputError(f"{path} is a folder. Give the name of a file to write.")
        for source in (Path(each) for each in inputs if each is not None):
            if _is_part_of(target, source):
                raise InputError(f"{path} would replace or change the input {source}. Choose another output.")
        if not target.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {target.parent}. Create it first.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only. Choose another output.")
        if not _is_stream(target):
            tempfile.TemporaryFile(dir=target.resolve().parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


@contextmanager
def atomic_writer(path: StrPath) -> Iterator[TextIO]:
    """Write UTF-8 text beside `path`, and move it there only when it is whole."""
    direct = _is_stream(Path(path))
    target = Path(path) if direct else Path(path).resolve()
    draft = target if direct else target.with_name(f".sumtrace-{uuid.uuid4().hex}.part")
    try:
        # A lone surrogate is written as its escape, which JSON reads back.
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
            yield stream
        if not direct:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        if not direct and draft.exists():
            draft.unlink()


def _is_stream(path: Path) -> bool:
    """A device or a pipe must be written to, never replaced."""
    return path.is_char_device() or path.is_fifo()


def _is_part_of(target: Path, source: Path) -> bool:
    if source.is_dir():
        return target.resolve().parent == source.resolve()
    return source.is_file() and target.exists() and target.samefile(source)


def _unwritable(path: StrPath, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror or error}. Choose another output.")
