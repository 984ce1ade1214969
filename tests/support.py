"""Small tools shared by the tests."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from sumtrace.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "src" / "sumtrace" / "example"
DATA = ROOT.parent / "shared" / "data"


def require(found, what):
    """Skip where something is absent, but fail in CI, where everything must run."""
    if not found:
        (pytest.fail if os.environ.get("SUMTRACE_TEST_ALL") else pytest.skip)(f"needs {what}")
    return found


def shared(name):
    require((DATA / name).exists(), f"../shared/data/{name}")
    return DATA / name


def read_jsonl(path):
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def run(*arguments, stdin=None):
    """Run the command in this process. A traceback fails the test."""
    return CliRunner().invoke(main, [str(each) for each in arguments], input=stdin, catch_exceptions=False)


def refusal(*arguments, stdin=None):
    """The one message with which bad input is refused."""
    outcome = run(*arguments, stdin=stdin)
    assert (outcome.exit_code, outcome.stdout) == (2, ""), outcome.output
    assert outcome.stderr.count("Error:") == 1
    return outcome.stderr


def run_json(*arguments, stdin=None):
    outcome = run(*arguments, "--json", stdin=stdin)
    assert outcome.exit_code == 0, outcome.stderr
    return json.loads(outcome.stdout)
