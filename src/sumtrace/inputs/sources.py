"""The one door for input: any source in, records out. Formats are told apart by content."""

import gzip
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path, PurePath
from typing import IO

from sumtrace.errors import InputError
from sumtrace.inputs.base import Reading, Record, Source
from sumtrace.inputs.binary import parquet_records, xlsx_records
from sumtrace.inputs.decoding import decode, whole_lines
from sumtrace.inputs.folders import folder_records
from sumtrace.inputs.harness_logs import is_sample_log, sample_records
from sumtrace.inputs.json_values import FILLER
from sumtrace.inputs.shapes import json_records, object_records
from sumtrace.inputs.tables import text_records
from sumtrace.inputs.unpacking import choose_member, data_members, gunzip, is_clutter, open_bytes, peek

_DEEPEST_PACKING = 3
_JSON_START = re.compile(FILLER + r"""(?:\{\s*(?:["'}]|\Z)|\[\s*(?:[\[{"\]]|\Z))""")
_JSON_ROW = re.compile(r'^\{"[^"\n]*":', re.MULTILINE)


def source_name(source: Source, role: str) -> str:
    """How messages name a source: by its path, or else by the argument that it was passed as."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else str(source)
    return role


def default_run_name(source: Source | None) -> str:
    if not isinstance(source, str | os.PathLike) or source == "-":
        return "predictions"
    path = Path(source).absolute()
    return path.name if path.is_dir() else PurePath(path.name.removesuffix(".gz")).stem


def check_one_stdin(*sources: Source | None) -> None:
    if sum(isinstance(source, str) and source == "-" for source in sources) > 1:
        raise InputError("Only one input can be standard input. Save the other as a file.")


def read_records(source: Source, role: str, reading: Reading | None = None) -> Iterator[Record]:
    """At least one record, or an error."""
    name, reading = source_name(source, role), reading or Reading()
    if isinstance(source, str | os.PathLike):
        records = _path_records(os.fspath(source), name, reading)
    else:
        records = object_records(source, name, reading)
    first = next(records, None)
    if first is None:
        raise InputError(f"{name} is empty: it has no rows. Check that it is the right one, and fully written.")
    records = chain([first], records)
    return sample_records(records, name, reading) if is_sample_log(first) else records


def _path_records(path: str, name: str, reading: Reading) -> Iterator[Record]:
    try:
        folder = Path(path)
        if path != "-" and folder.is_dir():
            files = [each.name for each in folder.iterdir() if each.is_file() and not is_clutter(each.name)]
            yield from folder_records(files, lambda file: (folder / file).open("rb"), name)
            return
        with ExitStack() as stack:
            yield from _stream_records(open_bytes(path, stack), name, reading, stack, 0)
    except (EOFError, zlib.error, zipfile.BadZipFile, gzip.BadGzipFile, NotImplementedError) as error:
        raise InputError(f"{name} is a damaged or cut-off archive ({error}). Download it again.") from None
    except OSError as error:
        cure = "Check the path." if " " not in path else "Check the path. In Python, texts go in a list."
        raise InputError(f"Cannot read {name[:200]}: {error.strerror or error}. {cure}") from None


def _stream_records(stream: IO[bytes], name: str, reading: Reading, stack: ExitStack, depth: int) -> Iterator[Record]:
    magic = peek(stream, 4)
    if depth > _DEEPEST_PACKING:
        raise InputError(f"{name} is packed more than {_DEEPEST_PACKING} times over. Unpack it first.")
    if magic.startswith(b"\x1f\x8b"):
        return _stream_records(gunzip(stream, name), name, reading, stack, depth + 1)
    if magic == b"PAR1":
        return parquet_records(stream, name)
    if magic not in (b"PK\x03\x04", b"PK\x05\x06"):
        return _text_records(decode(stream, name), name, reading)
    archive = stack.enter_context(zipfile.ZipFile(stream))
    members = data_members(archive, name)
    if "xl/workbook.xml" in members:
        return xlsx_records(stream, name, reading)
    if "[Content_Types].xml" in members or "mimetype" in members:
        raise InputError(f"{name} is an office document, but not xlsx. Save it as xlsx, CSV or plain text.")
    if len(members) > 1 and not reading.member and all(re.search(r"\d[^/]*\.txt$", each) for each in members):
        return folder_records(members, archive.open, name)
    member = choose_member(members, reading.member, name, "file")
    return _stream_records(archive.open(member), f"{name}/{member}", reading, stack, depth + 1)


def _text_records(pieces: Iterator[str], name: str, reading: Reading) -> Iterator[Record]:
    head: list[str] = []
    filled = 0
    for piece in pieces:
        head.append(piece)
        filled += bool(piece.strip())
        if filled == 3 or len(head) > 10_000:
            break
    start, pieces = "".join(head), chain(head, pieces)
    suffix = PurePath(name.removesuffix(".gz")).suffix.lower()
    quoted_lines = suffix in (".json", ".jsonl") and all(line[0] == '"' for line in head if line.strip())
    if start.strip() and (_JSON_START.match(start) or _JSON_ROW.search(start) or quoted_lines):
        return json_records(pieces, name, reading)
    return text_records(whole_lines(pieces, name), name, suffix, reading)
