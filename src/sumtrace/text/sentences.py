"""Sentences of cased clinical prose, found without loading spaCy. ROUGE protocols have their own rules."""

import re

from sumtrace.text.marks import remove_marks

_STOP = re.compile(r"[.!?][\"'”’)\]]*\s+(?=\S)")
_ABBREVIATION = re.compile(
    r"(?:\b(?:vs|v|e\.g|i\.e|cf|al|approx|ca|fig|figs|dr|prof|st|resp|incl)|\bU\.S)\.$", re.IGNORECASE
)
# These may end a sentence too, so a capital after them is trusted and a number is not.
_DOSING_OR_NUMBER = re.compile(r"(?:\b(?:[a-z]\.){2,}|\b(?:no|nos|max|min|ref|vol)\.)$", re.IGNORECASE)
_LOWERCASE_STOP = re.compile(r"(?<!\bvs)(?<!\bal)(?<!\bfig)(?<!\.[a-z])(?<!\b[a-z])\. +(?=[a-z])")
_SYMBOL_NAME = re.compile(r"[a-zα-ω]{1,4}-?[A-Z0-9]")


def split_sentences(text: str) -> list[str]:
    """Split at line breaks and at full stops that end a sentence."""
    sentences = []
    for line in text.split("\n"):
        start = 0
        for stop in _STOP.finditer(line):
            if _ends_sentence(line[max(start, stop.start() - 12) : stop.start() + 1], line, stop.end()):
                sentences.append(line[start : stop.end()].strip())
                start = stop.end()
        sentences.append(line[start:].strip())
    return [sentence for sentence in sentences if sentence]


def sentence_lines(text: str) -> list[str]:
    """The sentences of cased prose, or of lowercase text such as the release's and its models'."""
    text = remove_marks(text)
    if not _is_lowercase(text):
        return split_sentences(text)
    if "\n" not in text:
        text = _LOWERCASE_STOP.sub(".\n", text)
    return [line.strip() for line in text.split("\n") if line.strip()]


def _is_lowercase(text: str) -> bool:
    """A model that rewrites lowercase text often gives it a first capital."""
    return text[1:].islower()


def _ends_sentence(before: str, line: str, next_start: int) -> bool:
    if _ABBREVIATION.search(before) or before[:-1].strip().isdecimal():
        return False
    following = line[next_start]
    if _DOSING_OR_NUMBER.search(before):
        return following.isupper()
    return not following.islower() or _SYMBOL_NAME.match(line, next_start) is not None
