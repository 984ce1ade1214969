"""Overlapping windows over a premise that is longer than the model reads."""

from collections.abc import Sequence


def windows(premise: Sequence[int], room: int) -> list[Sequence[int]]:
    """Windows of `room` tokens, each sharing half with the next, so any passage of half a window is seen whole."""
    if len(premise) <= room:
        return [premise]
    last = len(premise) - room
    return [premise[start : start + room] for start in [*range(0, last, max(1, room // 2)), last]]
