"""Noticing that rows joined by position are out of step."""

from collections import deque

from sumtrace.inputs.base import Record

_FARTHEST = 3
_RUN = 4
# The start of a file is checked whole. After that, a stretch in every so many rows is enough.
_ALL_UNTIL, _STRETCH, _EVERY = 1000, 12, 200


class ShiftWatch:
    """Looks for a run of summaries that each fit the reference at one offset far better than their own."""

    def __init__(self) -> None:
        self._recent: deque[tuple[set[str], set[str], Record]] = deque(maxlen=_FARTHEST + 1)
        self._runs: dict[int, list[Record]] = {}
        self._rows = 0

    def see(self, reference: str, summary: str, place: Record) -> None:
        self._rows += 1
        if any(len(run) >= _RUN for run in self._runs.values()):
            return
        if self._rows > _ALL_UNTIL and self._rows % _EVERY >= _STRETCH:
            self._recent.clear()
            return
        self._recent.appendleft((_words(reference), _words(summary), place))
        now = self._recent[0]
        for distance in range(1, len(self._recent)):
            earlier = self._recent[distance]
            for offset, (own, words, where), other in ((distance, earlier, now[0]), (-distance, now, earlier[0])):
                if _overlap(words, other) > 1.5 * _overlap(words, own) + 0.03:
                    self._runs.setdefault(offset, []).append(where)
                elif words:
                    self._runs.pop(offset, None)

    def warnings(self) -> list[str]:
        needed = min(_RUN, max(2, self._rows - 1))
        return [
            f"The rows look shifted from {run[0].place}: summaries fit the reference {abs(offset)} "
            f"{'later' if offset > 0 else 'earlier'} better than their own. Look for a lost or an extra line."
            for offset, run in self._runs.items()
            if len(run) >= needed
        ][:1]


def _words(text: str) -> set[str]:
    return {word.strip(".,;:()") for word in text[:1000].lower().split() if len(word) > 3}


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one) + len(other) or 1) * 2
