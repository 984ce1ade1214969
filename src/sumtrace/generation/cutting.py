"""Cutting an article by the benchmark's rule. Lengths are in spaCy tokens."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sumtrace.overlap.engine import borrowed_kernel
from sumtrace.overlap.layout import LONGEST_CHUNK, Settings
from sumtrace.records import Article, Section

_COUNTING = Settings("spacy", False, ())
_INTRODUCTION = re.compile(r"introduc|background", re.IGNORECASE)
# In order of preference.
_CONCLUSIONS = [re.compile(name, re.IGNORECASE) for name in ("conclu", "summary", "discussion")]
_BACK_MATTER = re.compile(r"acknowledg|appendi|supplement|reference|conflict|competing|contribution|funding", re.I)


def tokens_of(text: str) -> list[str]:
    with borrowed_kernel(_COUNTING) as kernel:
        return [token for sentence in kernel.sentences(text[:LONGEST_CHUNK]) for token in sentence]


def first_tokens(sentences: Iterable[str], limit: int) -> tuple[list[str], int]:
    """The sentences up to `limit` tokens, the last cut short if need be, and their length."""
    kept, length = [], 0
    for sentence in sentences:
        sentence = sentence[:LONGEST_CHUNK]
        tokens = tokens_of(sentence)
        wanted, whole = limit - length, len(tokens) <= limit - length
        # A cut inside a word such as "(e.g." can change how its start is split.
        while len(tokens) > limit - length:
            sentence = _start_of(sentence, sum(map(len, tokens[:wanted])))
            tokens, wanted = tokens_of(sentence), wanted - 1
        kept += [sentence] if tokens else []
        length += len(tokens)
        if not whole:
            break
    return kept, length


def _start_of(text: str, characters: int) -> str:
    """Up to that many lowercase characters, not counting white space."""
    for at, character in enumerate(text):
        characters -= 0 if character.isspace() else len(character.lower())
        if characters < 0:
            return text[:at].rstrip()
    return text


@dataclass(frozen=True)
class InputRule:
    sections: str = "first"
    max_sections: int = 4
    max_section_tokens: int = 500
    max_input_tokens: int = 2000

    def cut(self, article: Article) -> list[list[str]]:
        """The sentences that a model may see, by section."""
        # Some exports list the abstract as a section.
        sections = [each for each in article.sections if each.name.strip().lower() != "abstract"]
        if not article.sections:
            return list(filter(None, [first_tokens(article.sentences, self.max_input_tokens)[0]]))
        kept, room = [], self.max_input_tokens
        for section in (
            _discourse(sections, self.max_sections) if self.sections == "discourse" else sections[: self.max_sections]
        ):
            sentences, length = first_tokens(section.sentences, min(room, self.max_section_tokens))
            kept += [sentences] if sentences else []
            room -= length
        return kept


def _discourse(sections: Sequence[Section], count: int) -> list[Section]:
    if len(sections) <= count:
        return list(sections)
    places = range(len(sections))
    first = next((at for at in places[:-1] if _INTRODUCTION.search(sections[at].name)), 0)
    later = places[:first:-1]
    named = (at for name in _CONCLUSIONS for at in later if name.search(sections[at].name))
    last = next(named, None) or next((at for at in later if not _BACK_MATTER.search(sections[at].name)), later[0])
    wanted = list(dict.fromkeys([first, last, *places[first:], *places]))
    return [sections[at] for at in sorted(wanted[:count])]
