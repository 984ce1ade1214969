"""spaCy's English tokens and sentences, worked out a white-space chunk at a time so that they can be remembered.

The rules come from the installed spaCy. It works in two passes: it strips affixes from each chunk, and then
looks for special cases, such as `):`, among the tokens. A would-be case that spans a space is never applied,
but it can block a real one. Only chunks that hold a case in that second pass need their neighbours.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

WORD, PUNCTUATION, SENTENCE_END = range(3)

# No suffix rule reaches farther back than this, but for runs of dots. Searching from here saves most of the time.
_SUFFIX_REACH = 6
_GAP = re.compile(r"\s{2,}|[^\S ]")


class SpacyRules:
    def __init__(self) -> None:
        from spacy.lang.en import English
        from spacy.lang.lex_attrs import is_punct
        from spacy.pipeline import Sentencizer
        from spacy.symbols import ORTH
        from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

        defaults: Any = English.Defaults
        self._prefix = compile_prefix_regex(defaults.prefixes).match
        self._suffix = compile_suffix_regex(defaults.suffixes).search
        self._infixes = compile_infix_regex(defaults.infixes).finditer
        self._is_url = defaults.url_match
        self._is_punctuation = is_punct
        self._sentence_ends = frozenset(Sentencizer.default_punct_chars)
        self.special_cases = {
            case: tuple(token[ORTH] for token in tokens)
            for case, tokens in defaults.tokenizer_exceptions.items()
            if case == case.lower() and not case.isspace()
        }
        self._patterns = {
            self._strip_affixes(case, {})
            for case in self.special_cases
            if not case.isalpha() and (self._prefix(case) or self._suffix(case) or any(self._infixes(case)))
        }
        self._pattern_starts = {pattern[:2] for pattern in self._patterns}
        self._longest_pattern = max(map(len, self._patterns))
        self._first_pass = lru_cache(maxsize=50_000)(lambda chunk: self._strip_affixes(chunk, self.special_cases))
        self._piece = lru_cache(maxsize=50_000)(
            lambda token: (token.encode("utf-8", "surrogatepass"), self._kind(token))
        )

    def tokens(self, text: str) -> list[str]:
        """The tokens of lowercase text, without white space."""
        return [token for run in _GAP.split(text) for token in self._tokens_of_run(run)]

    def sentences(self, text: str) -> list[list[str]]:
        """Tokens by sentence: by line where there are lines, else as spaCy's sentencizer has them."""
        if "\n" in text:
            return [tokens for tokens in map(self.tokens, text.split("\n")) if tokens]
        sentences: list[list[str]] = []
        after_stop = True
        for run in _GAP.split(text):
            for place, token in enumerate(self._tokens_of_run(run)):
                kind = self._kind(token)
                if after_stop and (kind == WORD or place == 0):
                    sentences.append([])
                    after_stop = False
                after_stop |= kind == SENTENCE_END
                sentences[-1].append(token)
        return sentences

    def pieces(self, chunk: str, before: str | None = None, after: str = "") -> tuple[tuple[bytes, int], ...]:
        """For the kernel: a chunk's tokens and their kinds, or none to ask for the text around it."""
        chunk = chunk.lower()
        tokens = self._first_pass(chunk)
        if before is not None:
            left, right = _GAP.split(before.lower())[-1].split(), _GAP.split(after.lower())[0].split()
            reach = self._longest_pattern
            left = left[-reach:]
            tokens = self._second_pass([*left, chunk, *right[:reach]])[len(left)]
        elif len(tokens) > 1 and any(self._matches(tokens)):
            return ()
        return tuple(map(self._piece, tokens))

    def _kind(self, token: str) -> int:
        return SENTENCE_END if token in self._sentence_ends else PUNCTUATION if self._is_punctuation(token) else WORD

    def _tokens_of_run(self, run: str) -> list[str]:
        return [token for tokens in self._second_pass(run.split()) for token in tokens]

    def _suffix_length(self, text: str) -> int:
        found = self._suffix(text, max(0, min(len(text) - _SUFFIX_REACH, len(text.rstrip(".")))))
        return len(found[0]) if found else 0

    def _strip_affixes(self, chunk: str, cases: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
        front: list[str] = []
        back: list[str] = []
        while chunk and chunk not in cases and not _is_ascii_word(chunk):
            found = self._prefix(chunk)
            prefix = found[0] if found else ""
            rest = chunk[len(prefix) :]
            suffix = "" if rest in cases else rest[len(rest) - self._suffix_length(rest) :]
            if suffix and chunk.removesuffix(suffix) in cases:
                prefix = ""
            if not prefix and not suffix:
                break
            front.append(prefix)
            back.append(suffix)
            chunk = chunk[len(prefix) : len(chunk) - len(suffix)]
        middle = cases.get(chunk) or self._split_infixes(chunk)
        return tuple(filter(None, [*front, *middle, *reversed(back)]))

    def _split_infixes(self, text: str) -> list[str]:
        if _is_ascii_word(text):
            return [text]
        cuts = [cut for infix in self._infixes(text) if infix.start() for cut in infix.span()]
        if not cuts or ("." in text and self._is_url(text)):
            return [text]
        return [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]

    def _matches(self, tokens: tuple[str, ...]) -> Iterator[tuple[int, int]]:
        for start, opening in enumerate(pairwise(tokens)):
            if opening in self._pattern_starts:
                for end in range(start + 2, min(len(tokens), start + self._longest_pattern) + 1):
                    if tokens[start:end] in self._patterns:
                        yield start, end

    def _second_pass(self, chunks: list[str]) -> list[tuple[str, ...]]:
        """Each chunk's final tokens, for chunks that single spaces divide."""
        split = [self._first_pass(chunk) for chunk in chunks]
        tokens = tuple(token for each in split for token in each)
        matches = sorted(self._matches(tokens), key=lambda span: (span[0] - span[1], span[0]))
        if not matches:
            return split
        owner = [number for number, each in enumerate(split) for _ in each]
        final: list[tuple[str, ...]] = [(token,) for token in tokens]
        covered: set[int] = set()
        for start, end in matches:
            case = self.special_cases.get("".join(tokens[start:end]))
            if case and owner[start] == owner[end - 1] and covered.isdisjoint((start, end - 1)):
                final[start:end] = [case, *[()] * (end - start - 1)]
            covered.update(range(start, end))
        grouped: list[list[str]] = [[] for _ in chunks]
        for number, each in zip(owner, final, strict=True):
            grouped[number] += each
        return [tuple(each) for each in grouped]


def _is_ascii_word(text: str) -> bool:
    return text.isalpha() and text.isascii()


@cache
def spacy_rules() -> SpacyRules:
    return SpacyRules()
