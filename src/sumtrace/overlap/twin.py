"""The kernel in plain Python. It gives identical counts, and serves where nothing can be compiled."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from sumtrace.overlap import layout
from sumtrace.text.tokens import token_sentences

Score = TypeVar("Score")
Tokens = Sequence[str]


class _TooLongError(Exception):
    pass


class Twin:
    def __init__(self, settings: layout.Settings) -> None:
        self._settings = settings

    def sentences(self, text: str, /) -> list[list[str]]:
        return token_sentences(text, self._settings.protocol, self._settings.stem)

    def count(
        self, summaries: tuple[str, ...], references: tuple[str, ...], articles: tuple[str | None, ...], /
    ) -> bytes:
        rows = (self._row(*texts) for texts in zip_longest(summaries, references, articles))
        return array("I", chain.from_iterable(rows)).tobytes()

    def score(
        self, summary: str, reference: str, names: tuple[str, ...], score_type: Callable[..., Score], /
    ) -> dict[str, Score] | None:
        row = self._row(summary, reference, None)
        if row[layout.NOTES] & layout.TOO_LONG:
            return None
        scores = {}
        for name, code, matched in zip(names, self._settings.codes, row[layout.MATCHED :], strict=True):
            lost = max(code - 1, 0)
            precision = matched / max(row[layout.SUMMARY_LENGTH] - lost, 1)
            recall = matched / max(row[layout.REFERENCE_LENGTH] - lost, 1)
            values = precision, recall, 2 * precision * recall / (precision + recall) if matched else 0.0
            scores[name] = score_type(*values)
        return scores

    def _read(self, text: str) -> list[list[str]]:
        if len(text) > layout.MOST_CHARACTERS:
            raise _TooLongError
        if self._settings.protocol == "spacy" and max(map(len, text.split()), default=0) > layout.LONGEST_CHUNK:
            raise _TooLongError
        sentences = self.sentences(text)
        if sum(map(len, sentences)) > layout.MOST_TOKENS:
            raise _TooLongError
        return sentences

    def _row(self, summary: str, reference: str, article: str | None) -> list[int]:
        try:
            ours, theirs, source = self._read(summary), self._read(reference), self._read(article or "")
        except _TooLongError:
            return [layout.TOO_LONG] + [0] * (layout.MATCHED - 1 + len(self._settings.metrics))
        notes = self._notes(summary, reference)
        if 0 < self._settings.max_tokens < sum(map(len, ours)):
            ours = list(_cut(ours, self._settings.max_tokens))
            notes |= layout.CUT
        summary_tokens, reference_tokens, article_tokens = (list(chain(*each)) for each in (ours, theirs, source))
        row = [notes, len(summary_tokens), len(reference_tokens), len(ours), len(theirs)]
        for order in range(1, layout.COPY_ORDERS + 1):
            seen = set(ngrams(article_tokens, order))
            row.append(sum(gram in seen for gram in ngrams(summary_tokens, order)) if seen else 0)
        for code in self._settings.codes:
            if code == layout.UNION_LCS:
                row.append(_union_lcs(ours, theirs))
            elif code == layout.LCS:
                row.append(_lcs(summary_tokens, reference_tokens))
            else:
                row.append((Counter(ngrams(summary_tokens, code)) & Counter(ngrams(reference_tokens, code))).total())
        return row

    def _notes(self, summary: str, reference: str) -> int:
        notes = 0 if any(map(str.isalnum, summary)) else layout.NO_WORDS if summary.strip() else layout.BLANK
        characters = set(summary + reference) if self._settings.protocol != "spacy" else ()
        dropped = any(each.isalnum() and not each.isascii() for each in characters)
        return notes | layout.DROPPED_LETTERS * dropped


def ngrams(tokens: Tokens, order: int) -> Iterator[tuple[str, ...]]:
    return zip(*(tokens[start:] for start in range(order)), strict=False)


def _cut(sentences: list[list[str]], tokens: int) -> Iterator[list[str]]:
    for sentence in sentences:
        if tokens > 0:
            yield sentence[:tokens]
        tokens -= len(sentence)


def _masks(tokens: Tokens) -> dict[str, int]:
    masks: dict[str, int] = {}
    for place, token in enumerate(tokens):
        masks[token] = masks.get(token, 0) | 1 << place
    return masks


def _columns(summary: Tokens, masks: dict[str, int], height: int) -> Iterator[int]:
    """For each summary token, a bit for each reference token at which the LCS grows."""
    state = full = (1 << height) - 1
    for token in summary:
        matches = state & masks.get(token, 0)
        state = ((state + matches) | (state ^ matches)) & full
        yield state ^ full


def _lcs(summary: Tokens, reference: Tokens) -> int:
    # The last column has the most bits, and is the only one kept.
    return max((column.bit_count() for column in _columns(summary, _masks(reference), len(reference))), default=0)


def _union_lcs(summary: list[list[str]], reference: list[list[str]]) -> int:
    """Ties between equally long subsequences fall as native/lcs.c describes."""
    used: Counter[str] = Counter()
    for rows in reference:
        masks, hits = _masks(rows), set()
        for sentence in summary:
            height = len(rows)
            columns = list(_columns(sentence, masks, height))
            for token, grows in zip(reversed(sentence), reversed(columns), strict=True):
                height = ((grows | masks.get(token, 0)) & ((1 << height) - 1)).bit_length()
                if height and rows[height - 1] == token:
                    height -= 1
                    hits.add(height)
        used.update(rows[place] for place in hits)
    return (used & Counter(chain(*summary))).total()
