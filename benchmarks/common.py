"""Shared by the benchmarks: the real data, and timing."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

DATA = Path(os.environ.get("SUMTRACE_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
SUMTRACE = [sys.executable, "-m", "sumtrace"]


def read_rows(name: str) -> list[dict]:
    with (DATA / name).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run_measured(command: list, **options) -> tuple[float, float]:
    """A command's seconds, and its peak memory in MB. Linux only."""
    # A child's peak starts from its parent's, so a small process stands between.
    waiter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    done = subprocess.run([sys.executable, "-c", waiter, *map(str, command)], capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(done.stderr)
    elapsed, peak = map(float, done.stdout.split())
    return elapsed, peak
