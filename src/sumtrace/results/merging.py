"""Putting shards back together."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from sumtrace.errors import InputError, first_few
from sumtrace.files import StrPath
from sumtrace.results.result import Result, ShardInfo, parts
from sumtrace.results.storage import as_result
from sumtrace.results.table import ScoreTable


def merge(runs: Iterable[Result | StrPath], *, name: str | None = None) -> Result:
    """The result of the whole input, from the results of all its shards in any order."""
    shards: dict[int, tuple[str, Result, ShardInfo]] = {}
    for run in runs:
        result = as_result(run)
        label, shard = result.name if run is result else str(run), parts(result)[0].shard
        if shard is None:
            raise InputError(f"{label} is not a shard. Merge runs that were scored with --shard I/N.")
        if shards:
            _check_alike(*next(iter(shards.values())), label, result, shard)
        if shard.index in shards:
            raise InputError(
                f"Shard {shard.index}/{shard.count} is repeated: {shards[shard.index][0]} and {label}. Give it once."
            )
        shards[shard.index] = label, result, shard
    if not shards:
        raise InputError("There is nothing to merge. Give each shard's run.")
    _, first, info = shards[min(shards)]
    if absent := [f"{index}/{info.count}" for index in range(1, info.count + 1) if index not in shards]:
        raise InputError(f"Shards are missing: {first_few(absent)}. Score them, and give all {info.count}.")
    results = [shards[index][1] for index in sorted(shards)]
    rows = [row for dealt in zip_longest(*(result.rows for result in results)) for row in dealt if row]
    if len(rows) != info.rows:
        raise InputError(f"The shards hold {len(rows):,} rows, but their input had {info.rows:,}. Score them again.")
    header, table = parts(first)
    header = replace(header, name=name or first.name, shard=None, usage=_total_usage(results))
    return Result(header, ScoreTable.from_rows(rows, table.keys))


def _check_alike(
    label: str, result: Result, shard: ShardInfo, other_label: str, other: Result, other_shard: ShardInfo
) -> None:
    differences = {
        f"signatures ({result.signature} and {other.signature})": result.signature != other.signature,
        f"numbers of shards ({shard.count} and {other_shard.count})": shard.count != other_shard.count,
        "metrics": parts(result)[1].keys != parts(other)[1].keys,
        "input files": shard.digest != other_shard.digest,
        "--trace settings": len(_traced(result) | _traced(other)) > 1,
    }
    for what, differs in differences.items():
        if differs:
            raise InputError(f"{label} and {other_label} have different {what}. Score all shards in the same way.")


def _traced(result: Result) -> set[bool]:
    return {claim.trace is not None for row in result.rows for claim in row.summary_claims or ()}


def _total_usage(results: list[Result]) -> dict[str, dict[str, Any]] | None:
    usage: dict[str, dict[str, Any]] = {}
    for result in results:
        for role, used in (result.usage or {}).items():
            counts = Counter({key: value for key, value in usage.get(role, {}).items() if isinstance(value, int)})
            counts.update({key: value for key, value in used.items() if isinstance(value, int)})
            usage[role] = used | counts
    return usage or None
