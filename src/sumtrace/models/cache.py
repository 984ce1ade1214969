"""Claims and verdicts in SQLite. A cache that fails costs time, and never a result."""

import hashlib
import json
import sqlite3
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sumtrace.progress import log

FORMAT = 1
FILE_NAME = "cache.sqlite3"
_WAIT_SECONDS = 30


def cache_key(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()


class _NewerFormatError(Exception):
    pass


class Cache:
    """Connects for each read or write, so that processes and threads can share one file."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._usable = True

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        found: dict[bytes, Any] = {}

        def read(database: sqlite3.Connection) -> None:
            for key in keys:
                for (value,) in database.execute("SELECT value FROM answers WHERE key = ?", (key,)):
                    with suppress(ValueError, TypeError):
                        found[key] = json.loads(value)

        self._run(read)
        return found

    def put(self, answers: Mapping[bytes, Any]) -> None:
        rows = [(key, json.dumps(value)) for key, value in answers.items()]
        if rows:
            self._run(lambda database: database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows))

    def _run(self, work: Callable[[sqlite3.Connection], object], retry: bool = True) -> None:
        if not self._usable:
            return
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as database, database:
                _prepare(database)
                work(database)
        except _NewerFormatError:
            self._give_up("a newer sumtrace wrote it")
        except (sqlite3.Error, OSError) as error:
            damaged = getattr(error, "sqlite_errorname", "").startswith(
                ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
            )
            if damaged and retry:
                self._set_aside()
                self._run(work, retry=False)
            else:
                self._give_up(str(error))

    def _set_aside(self) -> None:
        aside = self._path.with_name(f"{FILE_NAME}.damaged-{uuid.uuid4().hex[:8]}")
        with suppress(OSError):  # another process may have been first
            self._path.rename(aside)
            log.warning(f"The cache was damaged. It was set aside as {aside}, and a new one was begun.")

    def _give_up(self, reason: str) -> None:
        self._usable = False
        log.warning(f"Going on without the cache {self._path}: {reason}. SUMTRACE_CACHE names another folder.")


def _prepare(database: sqlite3.Connection) -> None:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise _NewerFormatError
    if version == 0:
        database.executescript(
            "BEGIN IMMEDIATE;"
            "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;"
            f"PRAGMA user_version = {FORMAT}; COMMIT;"
        )
