"""Lining up several runs row by row, or saying why they cannot be."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from sumtrace.errors import InputError, first_few, plural
from sumtrace.files import StrPath
from sumtrace.results.result import Result, parts
from sumtrace.results.rows import Row
from sumtrace.results.signature import signature_settings
from sumtrace.results.storage import as_result
from sumtrace.results.table import ScoreTable

# These say how one system's file was read, not how systems are scored.
_OF_ONE_SYSTEM = ("missing", "index-base")


class Paired(NamedTuple):
    """Runs with the same rows in the same order, under names that differ."""

    results: list[Result]
    warnings: list[str]


def pair_runs(runs: Iterable[Result | StrPath], common_rows: bool) -> Paired:
    results = [as_result(run) for run in runs]
    names = _distinct([result.name for result in results])
    by_id = [{row.id: row for row in result.rows} for result in results]
    for name, result, rows in zip(names[1:], results[1:], by_id[1:], strict=True):
        both = f"{names[0]} and {name}"
        _check_settings(results[0], result, both)
        if not common_rows and (unshared := sorted(by_id[0].keys() ^ rows.keys())):
            raise InputError(
                f"{both} have different rows: only one has {first_few(unshared)}. Pass --common-rows to use "
                "the rows that all runs have."
            )
        _check_references(by_id[0], rows, both)
    ids = [row_id for row_id in by_id[0] if all(row_id in rows for rows in by_id)]
    keys = [key for key in parts(results[0])[1].keys if all(key in parts(result)[1].keys for result in results)]
    if not ids or not keys:
        raise InputError(f"The runs have no {'metric' if ids else 'row'} in common. Score them on the same data.")
    left_out = len(set().union(*by_id)) - len(ids)
    paired = [
        Result(replace(parts(result)[0], name=name), ScoreTable.from_rows([rows[each] for each in ids], keys))
        for name, result, rows in zip(names, results, by_id, strict=True)
    ]
    return Paired(paired, [f"Left out: {plural(left_out, 'row')} that not all runs have."] if left_out else [])


def _distinct(names: list[str]) -> list[str]:
    return [f"{name} ({number})" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


def _check_settings(one: Result, other: Result, both: str) -> None:
    if one.benchmark != other.benchmark:
        raise InputError(f"{both} are of different benchmarks, {one.benchmark} and {other.benchmark}. Give one kind.")
    ours, theirs = signature_settings(one.signature), signature_settings(other.signature)
    differences = [
        f"{name} is {ours.get(name, 'not set')} and {theirs.get(name, 'not set')}"
        for name in ours | theirs
        if ours.get(name) != theirs.get(name) and name not in _OF_ONE_SYSTEM
    ]
    if differences:
        raise InputError(f"{both} have different signatures: {'; '.join(differences)}. Score them in the same way.")


def _check_references(ours: dict[str, Row], theirs: dict[str, Row], both: str) -> None:
    def gold(row: Row) -> tuple[object, ...]:
        return sorted(row.references or [row.reference or ""]), sorted(row.reference_citations or ()), row.document

    shared = [(row, theirs[row.id]) for row in ours.values() if row.id in theirs]
    differing = [a.id for a, b in shared if None not in (a.reference, b.reference) and gold(a) != gold(b)]
    if differing:
        raise InputError(
            f"{both} have different references on {plural(len(differing), 'row')}: {first_few(differing)}. "
            "Score them against the same file."
        )
