"""What the machine offers: cores and a cache folder."""

import os
from pathlib import Path


def usable_cores() -> int:
    """Cores that this process may use, which a scheduler or a container can set below the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(1, min(cores, -(-int(quota) // int(period))))
    except (OSError, ValueError):
        return cores


def cache_folder() -> Path:
    if chosen := os.environ.get("SUMTRACE_CACHE"):
        return Path(chosen).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("sumtrace", appauthor=False)
