"""Which words of two texts match, as ROUGE-1 counts them."""

import re
from collections import Counter
from collections.abc import Iterator

from sumtrace.overlap.engine import borrowed_kernel
from sumtrace.overlap.layout import Settings

_WORD = {"google": re.compile("[A-Za-z0-9\u212a]*\u0130|[A-Za-z0-9\u212a]+"), "perl": re.compile("[A-Za-z0-9]+")}

Located = list[tuple[str, int, int]]


def locate(text: str, settings: Settings) -> Located:
    """Each token of a text that is free of marks, with its start and end."""
    with borrowed_kernel(settings) as kernel:
        tokens = [token for sentence in kernel.sentences(text) for token in sentence]
    if settings.protocol == "spacy":
        return list(_find_in_turn(tokens, text))
    words = _WORD[settings.protocol].finditer(text)
    return [(token, *word.span()) for token, word in zip(tokens, words, strict=False)]


def _find_in_turn(tokens: list[str], text: str) -> Iterator[tuple[str, int, int]]:
    lower, end = text.lower(), 0
    # The dotted capital I becomes two characters.
    origin = range(len(text)) if len(lower) == len(text) else [at for at, each in enumerate(text) for _ in each.lower()]
    for token in tokens:
        start = lower.index(token, end)
        end = start + len(token)
        yield token, origin[start], origin[end - 1] + 1


def matched_runs(text: str, ours: Located, theirs: Located) -> list[int]:
    """Lengths of plain and of matched stretches, by turns. A word matches as often as the other text has it."""
    left = Counter(token for token, _, _ in theirs)
    runs: list[int] = []
    done = 0
    for token, start, end in ours:
        if left[token] > 0 and end > done:
            left[token] -= 1
            if runs and text[done:start] in ("", " "):
                runs[-1] += end - done
            else:
                runs += [start - done, end - start]
            done = end
    return runs
