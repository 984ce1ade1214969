"""The three tokenizations, in plain Python."""

import re

from sumtrace.text.porter import stem_word
from sumtrace.text.spacy_rules import spacy_rules

PROTOCOLS = ("spacy", "google", "perl")

_WORD = re.compile(r"[A-Za-z0-9]+")
_LONE_STOP = re.compile(r"(?<!\S)\.(?!\S)")


def token_sentences(text: str, protocol: str, stem: bool = False) -> list[list[str]]:
    """Lowercase tokens by sentence. Sentences without tokens are left out."""
    if protocol == "spacy":
        return spacy_rules().sentences(text.lower())
    # rouge-score lowercases first, which turns two more letters into ASCII. The Perl script sees bytes.
    if protocol == "google":
        text = text.lower()
    lines = _LONE_STOP.split(text) if protocol == "perl" and "\n" not in text else text.split("\n")
    sentences = [[word.lower() for word in words] for words in map(_WORD.findall, lines) if words]
    return [[stem_word(word, protocol) for word in words] for words in sentences] if stem else sentences
