"""Reading a saved run."""

import json
from pathlib import Path
from typing import Any

from sumtrace.errors import InputError
from sumtrace.files import StrPath
from sumtrace.results.result import FORMAT, Header, Result, ShardInfo
from sumtrace.results.rows import Row
from sumtrace.results.table import ScoreTable

# These are shown as they were saved, whatever a later release would compute or say.
_AS_SAVED = ("scores", "intervals", "aspects", "counts", "warnings")


def load(path: StrPath) -> Result:
    """Open a run that `--out` or `Result.save` wrote."""
    not_a_run = f"{path} is not a saved run{{}}. Write one with --out on `sumtrace tracsum` or `sumtrace rouge`."
    try:
        data = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. Check the path.") from None
    except (ValueError, RecursionError):
        raise InputError(not_a_run.replace("{}", ", or it is cut off")) from None
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        raise InputError(not_a_run.replace("{}", ""))
    if data["format"] > FORMAT:
        raise InputError(f"{path} has format {data['format']}, from a newer sumtrace. Upgrade to open it.")
    try:
        return _from_dict(data)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path} is a damaged run (at {error}). Score it again.") from None


def as_result(run: Result | StrPath) -> Result:
    return run if isinstance(run, Result) else load(run)


def _from_dict(data: dict[str, Any]) -> Result:
    if data["benchmark"] not in ("rouge", "tracsum") or not data["scores"]:
        raise ValueError("no known benchmark's scores")
    about_input = data.get("input", {})
    header = Header(
        benchmark=data["benchmark"],
        name=str(data["name"]),
        signature=str(data["signature"]),
        input_warnings=list(about_input.get("warnings", ())),
        skipped=int(about_input.get("skipped", 0)),
        generation=data.get("generation"),
        usage=data.get("usage"),
        shard=ShardInfo(**data["shard"]) if data.get("shard") else None,
    )
    rows = [Row.from_dict(row) for row in data["rows"]]
    if len({row.id for row in rows}) < len(rows):
        raise ValueError("an id is repeated")
    result = Result(header, ScoreTable.from_rows(rows, list(data["scores"])))
    vars(result).update({name: data[name] for name in _AS_SAVED if data.get(name)})
    return result
