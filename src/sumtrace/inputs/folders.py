"""A folder with one file a summary, named as pyrouge and its users name them."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import IO

from sumtrace.errors import InputError
from sumtrace.inputs.base import BARE_TEXT, LONGEST_ROW, Record, row_too_long
from sumtrace.inputs.decoding import decode

_DATA_SUFFIXES = {".json", ".jsonl", ".csv", ".tsv", ".xlsx", ".parquet", ".arrow", ".gz", ".zip"}
_ROLE = r"(?:decoded|dec|reference|ref|gold|target|prediction|pred|summary|system|sys|model|candidate|hyp)"
_ROLE_IN_NAME = re.compile(rf"^{_ROLE}[._-]?(?=[\dA-Z])|[._-]{_ROLE}$")
# pyrouge: `name.001` for a system, and `name.A.001`, `name.B.001` for its references.
_PYROUGE = re.compile(r"(?P<prefix>[A-Za-z][^.]*\.)??(?P<author>[A-Z]\.)?(?P<number>\d+)")


def folder_records(files: Sequence[str], opener: Callable[[str], IO[bytes]], name: str) -> Iterator[Record]:
    splits = {PurePosixPath(file).stem for file in files} & {"train", "val", "test"}
    if splits or any(PurePosixPath(file).suffix.lower() in _DATA_SUFFIXES for file in files):
        raise InputError(f"{name} is a folder of data files, not of one summary a file. Name the file to read.")
    groups: dict[str, list[str]] = {}
    for file, row_id in zip(files, _ids(files), strict=True):
        groups.setdefault(row_id, []).append(file)
    for row_id in sorted(groups, key=_natural_order):
        texts = [_read(opener, file, f"{name}/{file}") for file in sorted(groups[row_id])]
        fields = {"references": texts} if len(groups) < len(files) else {BARE_TEXT: texts[0]}
        if len(texts) > 1 and not all(re.search(r"(?:^|\.)[A-Z]\.\d", file) for file in groups[row_id]):
            raise InputError(f"{name}: {' and '.join(groups[row_id])} both have the id {row_id!r}. Move one out.")
        yield Record({"id": row_id, **fields}, name, "file", groups[row_id][0])


def _ids(files: Sequence[str]) -> list[str]:
    stems = [re.sub(r"\.[A-Za-z]+$", "", PurePosixPath(file).name) for file in files]
    matches = [match for stem in stems if (match := _PYROUGE.fullmatch(stem))]
    if len(matches) == len(stems) and len({match["prefix"] for match in matches}) == 1:
        return [match["number"] for match in matches]
    return [_ROLE_IN_NAME.sub("", stem) for stem in stems]


def _natural_order(row_id: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", row_id)]


def _read(opener: Callable[[str], IO[bytes]], file: str, name: str) -> str:
    pieces, size = [], 0
    with opener(file) as stream:
        for piece in decode(stream, name):
            pieces.append(piece)
            size += len(piece)
            if size > LONGEST_ROW:
                raise row_too_long(name, len(pieces))
    return "".join(pieces).strip()
