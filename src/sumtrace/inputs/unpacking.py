"""From a path to bytes: standard input, gzip and zip, with limits on what they unpack to."""

import gzip
import io
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import IO, cast

from sumtrace.errors import InputError, first_few
from sumtrace.inputs.base import HIGHEST_PACKING, MOST_UNPACKED, PACKING_CHECKED_FROM

_BLOCK = 1 << 20


def open_bytes(path: str, stack: ExitStack) -> IO[bytes]:
    """A seekable stream. A pipe is spooled first, since formats are told apart by looking ahead."""
    stream: IO[bytes] = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
    if path != "-" and stream.seekable():
        return stream
    spool = stack.enter_context(tempfile.SpooledTemporaryFile(64 * _BLOCK))  # noqa: SIM115
    shutil.copyfileobj(stream, spool)
    spool.seek(0)
    return spool


def peek(stream: IO[bytes], size: int) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


def gunzip(stream: IO[bytes], name: str) -> IO[bytes]:
    # A gzip file does not state its size reliably, so its start is unpacked to see how tightly it is packed.
    unpacked = 0
    with gzip.GzipFile(fileobj=stream, mode="rb") as trial:
        while stream.tell() <= 2 * PACKING_CHECKED_FROM // HIGHEST_PACKING and (block := trial.read(_BLOCK)):
            unpacked += len(block)
            check_unpacked_size(name, unpacked, stream.tell())
    stream.seek(0)
    return cast(IO[bytes], io.BufferedReader(_Gunzipped(stream, name), _BLOCK))


class _Gunzipped(io.RawIOBase):
    def __init__(self, packed: IO[bytes], name: str) -> None:
        self._packed, self._name = packed, name
        self._file = gzip.GzipFile(fileobj=packed, mode="rb")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        count = self._file.readinto(buffer)
        check_unpacked_size(self._name, self._file.tell(), self._packed.tell())
        return count


def check_unpacked_size(name: str, unpacked: int, packed: int) -> None:
    if unpacked > MOST_UNPACKED or unpacked > max(PACKING_CHECKED_FROM, HIGHEST_PACKING * packed):
        raise InputError(
            f"{name} unpacks past the limit ({MOST_UNPACKED >> 30} GB, or {HIGHEST_PACKING} times its size). "
            "If it really is your data, unpack it yourself and give the plain file."
        )


def data_members(archive: zipfile.ZipFile, name: str) -> list[str]:
    """The archive's files, without what operating systems add."""
    entries = archive.infolist()
    check_unpacked_size(name, sum(each.file_size for each in entries), sum(each.compress_size for each in entries))
    if any(each.flag_bits & 1 for each in entries):
        raise InputError(f"{name} is locked with a password. Unpack it yourself and give the plain file.")
    return [each.filename for each in entries if not each.is_dir() and not is_clutter(each.filename)]


def is_clutter(path: str) -> bool:
    base = PurePosixPath(path).name.lower()
    return "__MACOSX" in path or base.startswith((".", "readme", "license")) or base in ("thumbs.db", "desktop.ini")


def choose_member(members: Sequence[str], wanted: str | None, name: str, kind: str) -> str:
    if not members:
        raise InputError(f"{name} holds no {kind} with data. Check that this is the right file.")
    if len(members) == 1:
        return members[0]
    matching = [each for each in members if each == wanted] or [
        each for each in members if wanted in (PurePosixPath(each).name, PurePosixPath(each).stem)
    ]
    if len(matching) != 1:
        raise InputError(
            f"{name} holds several {kind}s: {first_few(members, shown=10)}. Name one of them with --member."
        )
    return matching[0]
