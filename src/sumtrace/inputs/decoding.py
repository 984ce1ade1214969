"""From bytes to text, whatever the encoding and the line ends."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO

from sumtrace.errors import InputError
from sumtrace.inputs.base import LONGEST_ROW, row_too_long
from sumtrace.inputs.unpacking import peek
from sumtrace.progress import log

_PIECE = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
_NOT_TEXT = {
    b"%PDF": "a PDF document. Give the summaries as text",
    b"\xd0\xcf\x11\xe0": "an old Office file (.xls or .doc). Save it as .xlsx or CSV",
    b"\xfd7zXZ": "an xz archive. Unpack it first",
    b"BZh91AY": "a bzip2 archive. Unpack it first",
    b"7z\xbc\xaf": "a 7z archive. Unpack it first",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive. Unpack it first",
    b"{\\rtf": "rich text (RTF). Save it as plain text",
}
_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype\s+html|html|head|body)\b", re.I | re.S)


def decode(stream: IO[bytes], name: str) -> Iterator[str]:
    """Lines ending in a plain line feed. A very long line comes in pieces."""
    head = peek(stream, 1 << 16)
    encoding = _encoding(head, name)
    start = head.decode(encoding, "replace").lstrip("\ufeff")
    _refuse_stand_ins(start, name)
    # A lone carriage return ends a line only in a file that uses them throughout.
    old_mac = start.count("\r") > 2 * start.count("\r\n") and start.count("\r") * 4 > start.count("\n") * 3
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    text = io.TextIOWrapper(stream, encoding, errors, newline=None if old_mac else "\n")
    line, noticed = 1, False
    try:
        while piece := text.readline(_PIECE):
            if not piece.isascii():
                piece = piece.lstrip("\ufeff")
                if _UNDECODED.search(piece):
                    piece = _as_windows_1252(piece, f"{name}, line {line}")
                    if not noticed:
                        log.warning(f"{name} is not UTF-8 (line {line}), so it was read as Windows-1252.")
                    noticed = True
            ended = piece.endswith("\n")
            line += ended
            yield piece.rstrip("\r\n") + "\n" if ended and piece.endswith("\r\n") else piece
    except UnicodeError:
        raise InputError(f"{name}, near line {line}: the {encoding} text is damaged. Save it again.") from None


def whole_lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    parts: list[str] = []
    line = 1
    for piece in pieces:
        parts.append(piece)
        if piece.endswith("\n"):
            yield "".join(parts)
            parts.clear()
            line += 1
        elif len(parts) * _PIECE > LONGEST_ROW:
            raise row_too_long(name, line)
    if parts:
        yield "".join(parts)


def _encoding(head: bytes, name: str) -> str:
    for magic, what in _NOT_TEXT.items():
        if head.startswith(magic):
            raise InputError(f"{name} is {what}.")
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 40:
        return "utf-16-be" if even > odd else "utf-16-le"
    if even + odd:
        raise InputError(f"{name} is a binary file that sumtrace cannot read. Save it as JSON Lines or CSV.")
    return "utf-8"


def _refuse_stand_ins(start: str, name: str) -> None:
    if _HTML.match(start):
        raise InputError(
            f"{name} is an HTML page, not data. A page about the file was probably saved in its place: "
            "download the raw file."
        )
    if start.startswith("version https://git-lfs"):
        raise InputError(f"{name} is a Git LFS pointer, not the data. Run `git lfs pull` in its repository.")


def _as_windows_1252(piece: str, place: str) -> str:
    try:
        if not _DECODED.search(piece):
            return piece.encode("utf-8", "surrogateescape").decode("cp1252")
    except UnicodeDecodeError:
        pass
    raise InputError(f"{place}: the text is cut off, or neither UTF-8 nor Windows-1252. Save the file as UTF-8.")
