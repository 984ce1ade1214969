"""Marks that are not text: sentence tags, a tokenizer's special tokens and a model's reasoning."""

import re
from collections.abc import Sequence

_ANY_MARK = re.compile(r"<(?:n|/?[Sst]|pad|think)>")
_SENTENCE_MARK = re.compile(r"<n>|</?S>|</?t>")
_SPECIAL_TOKEN = re.compile(r"</?s>|<pad>")
# A block that never closes was cut off, and is reasoning to its end.
_REASONING = re.compile(r"\s*(?:(?:<s>|<pad>)\s*)*<think>.*?(?:</think>|\Z)", re.DOTALL)


class _OneSentence(str):
    """A list of one item. It marks a sentence, though it has no line break to show for it."""


def join_sentences(sentences: Sequence[str]) -> str:
    text = "\n".join(sentences)
    return text if "\n" in text.strip() else _OneSentence(text)


def strip_reasoning(text: str) -> str:
    block = _REASONING.match(text)
    return text[block.end() :].strip() if block else text


def opens_with_reasoning(text: str) -> bool:
    return "<" in text and _REASONING.match(text) is not None


def remove_marks(text: str) -> str:
    """The text to score. It holds a line break if, and only if, its sentences were marked.

    A line break at either end of a plain string is only how the file was saved, and marks nothing.
    """
    marked = type(text) is _OneSentence
    if "<" in text and _ANY_MARK.search(text):
        parts = _SENTENCE_MARK.split(_SPECIAL_TOKEN.sub(" ", strip_reasoning(text)))
        marked |= len(parts) > 1
        text = "\n".join(filter(None, map(str.strip, parts)))
    return text.strip() + "\n" if marked else text.strip()
