"""What is scored, and what a model is asked."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from sumtrace.errors import InputError


class Aspect(NamedTuple):
    name: str
    covers: str


ASPECTS = {
    "a": Aspect("Aims", "the study's objective"),
    "i": Aspect("Intervention", "the treatment method"),
    "o": Aspect("Outcomes", "results on the predefined variables"),
    "p": Aspect("Participants", "their disease and their number"),
    "m": Aspect("Medicine", "names and doses"),
    "d": Aspect("Duration", "how long treatment lasted"),
    "s": Aspect("Side Effects", "adverse events observed"),
}


@dataclass(frozen=True, slots=True)
class Answer:
    """A TracSum answer. `claims` is set where the file supplies them."""

    summary: str
    citations: tuple[int, ...] = ()
    claims: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """One abstract and one aspect, with the gold answer if there is one."""

    pmid: str
    aspect: str
    document: tuple[str, ...]
    gold: Answer | None = None

    @property
    def id(self) -> str:
        return f"{self.pmid}:{self.aspect}"


@dataclass(frozen=True, slots=True)
class Case:
    """A question with a system's answer, which is None where it is missing. `flags` come from reading it."""

    question: Question
    answer: Answer | None
    flags: tuple[str, ...] = ()

    @property
    def gold(self) -> Answer:
        assert self.question.gold is not None
        return self.question.gold


class TextPair(NamedTuple):
    """Raw texts for ROUGE, lists joined by line breaks. `summary` is None where the prediction is missing."""

    id: str
    summary: str | None
    references: tuple[str, ...]
    article: str | None = None


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    sentences: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Article:
    """A paper to summarize. `sections` is empty where the file gives none; `abstract` is raw."""

    id: str
    sentences: tuple[str, ...]
    sections: tuple[Section, ...] = ()
    abstract: str | None = None


@dataclass(frozen=True, slots=True)
class Shard:
    """Every `count`-th row, starting at row `index` (from 1). Dealing rows out needs no total, so it streams."""

    index: int
    count: int

    @classmethod
    def parse(cls, text: str) -> Self:
        index, _, count = (part.strip() for part in str(text).partition("/"))
        if not (index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count)):
            raise InputError(f"{text!r} is not a shard. Write I/N with I from 1 to N, such as 2/4.")
        return cls(int(index), int(count))

    def holds(self, position: int) -> bool:
        """Whether the row at `position` (from 0) belongs here."""
        return position % self.count == self.index - 1
