"""The predictions file, which gains a row as soon as it is finished and can be gone on with."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from sumtrace.errors import InputError
from sumtrace.inputs.names import GENERATOR
from sumtrace.progress import log

FORMAT = 1


class Journal:
    """`done` maps each finished row's id to the digest of its input."""

    def __init__(self, file: BinaryIO, path: str, generator: Mapping[str, Any]) -> None:
        self._file, self._path, self._generator = file, path, {"format": FORMAT, **generator}
        self._lock = threading.Lock()
        self.done: dict[str, str] = {}

    def resume(self, row_id: Callable[[Mapping[str, Any]], str]) -> None:
        self._file.seek(0)
        line = b"\n"
        for number, line in enumerate(self._file, 1):
            try:
                if line.strip():
                    self._accept(json.loads(line), row_id, number)
            except InputError:
                raise
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                # Only what a kill can leave is dropped: the start of one of this command's own rows.
                if line.endswith(b"\n") or not _starts_a_row(line):
                    raise InputError(
                        f"{self._path}, line {number}: this is not a row that `generate` wrote, so the file is left "
                        "as it is. Choose another --out, or remove the line."
                    ) from None
                log.warning(f"{self._path}, line {number} was cut off, and will be done again.")
                self._file.truncate(self._file.seek(-len(line), os.SEEK_END))
                return
        if not line.endswith(b"\n"):
            self._file.write(b"\n")

    def _accept(self, row: Mapping[str, Any], row_id: Callable[[Mapping[str, Any]], str], number: int) -> None:
        theirs, ours = (_flat(each) for each in (row[GENERATOR], self._generator))
        if differences := [
            f"{key} is {theirs.get(key)} there and {ours.get(key)} now"
            for key in theirs | ours
            if theirs.get(key) != ours.get(key)
        ]:
            raise InputError(
                f"{self._path}, line {number} was made with other settings: {'; '.join(differences)}. "
                "Use the same settings, or another --out."
            )
        self.done[row_id(row)] = row["input_digest"]

    def add(self, row: Mapping[str, Any], digest: str) -> None:
        line = json.dumps({**row, "input_digest": digest, GENERATOR: self._generator}).encode() + b"\n"
        with self._lock:
            try:
                self._file.write(line)
                self._file.flush()
            except OSError as error:
                raise InputError(f"Cannot write {self._path}: {error.strerror}. Make room, and run again.") from None


def _flat(generator: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in generator.items() if key != "settings"} | dict(generator["settings"])


def _starts_a_row(line: bytes) -> bool:
    with suppress(ValueError, RecursionError):
        json.loads(line)
        return False
    return any(start.startswith(line[: len(start)]) for start in (b'{"article_id": ', b'{"PMID": '))


def holds_predictions(path: str) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return b'"input_digest"' in file.readline(1 << 24)


@contextmanager
def open_journal(
    path: str, generator: Mapping[str, Any], row_id: Callable[[Mapping[str, Any]], str]
) -> Iterator[Journal]:
    if Path(path).exists() and not Path(path).is_file():
        raise InputError(f"{path} is not a plain file, so a run could not go on in it. Choose another --out.")
    existed = Path(path).exists()
    with Path(path).open("a+b") as file:
        _lock(file, path)
        journal = Journal(file, path, generator)
        journal.resume(row_id)
        try:
            yield journal
        finally:
            untouched = not existed and not file.seek(0, os.SEEK_END)
            if untouched:
                file.close()
                Path(path).unlink()


def _lock(file: BinaryIO, path: str) -> None:
    # Windows and some network file systems have no such lock.
    with suppress(ImportError, OSError):
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"Another run is writing {path}. Give each shard its own --out.") from None
