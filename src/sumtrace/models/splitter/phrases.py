"""A run of words with a one-letter tag each, so that a rule can find its shape with a regular expression.

N  noun or adjective    #  number           D  determiner       (  a whole bracketed aside
P  preposition          K  "versus", "than" R  adverb           W  "who", "which", "whether"
X  auxiliary            V  finite verb      E  participle       G  "-ing" verb
T  infinitive "to"      B  bare verb        C  "and"            O  "or"
S  "but", "while"       F  an opening phrase that stays whole   &  an "and" that stays
, ; :  themselves
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from sumtrace.models.splitter.lexicon import NEGATIONS

NOUNS = r"[DN#(R]"
NOUN_PHRASE = rf"R*[DN#]{NOUNS}*"


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...] = ()
    tags: str = ""

    def __len__(self) -> int:
        return len(self.tags)

    def __getitem__(self, span: slice) -> "Phrase":
        return Phrase(self.words[span], self.tags[span])

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.words + other.words, self.tags + other.tags)

    def __str__(self) -> str:
        return re.sub(r" (?=[,;:](?: |$))", "", " ".join(self.words))

    def word(self, at: int) -> str:
        """In lowercase, and empty past either end."""
        return self.words[at].lower() if 0 <= at < len(self) else ""

    def tag(self, at: int) -> str:
        return self.tags[at] if 0 <= at < len(self) else "$"

    def has(self, words: Collection[str]) -> bool:
        return any(word.lower() in words for word in self.words)

    def find(self, words: Collection[str]) -> int | None:
        return next((at for at, word in enumerate(self.words) if word.lower() in words), None)

    def part(self, match: re.Match[str], group: int = 0) -> "Phrase":
        return self[match.start(group) : match.end(group)] if match[group] else Phrase()

    def trimmed(self) -> "Phrase":
        """Without the commas and conjunctions that a cut leaves at either end."""
        leading = ",;:CS" if self.word(0) in ("but", "yet", "so", ",") else ",;:C"
        return self[len(self) - len(self.tags.lstrip(leading)) : len(self.tags.rstrip(",;:CSO"))]

    def without(self, start: int, stop: int) -> "Phrase":
        """Without a span, and without the commas that set it off."""
        before, after = self[:start], self[stop:]
        opened = before.tag(start - 1) == "," and after.tag(0) in ",$"
        if after.tag(0) == "," and (opened or after.tag(1) in "XV"):
            after = after[1:]
        return (before[:-1] if opened else before) + after

    def frozen(self) -> "Phrase":
        """With its lists kept whole, so that spreading one list does not multiply another."""
        return Phrase(self.words, self.tags.replace("C", "&"))

    def indefinite(self) -> "Phrase":
        return self.retagged(0, "D", "an" if re.match("[aeio]|un[^i]", self.word(1)) else "a")

    def inside(self) -> "Phrase":
        """As it is written inside a sentence. Only a function word is sure not to be a name."""
        return Phrase((self.word(0), *self.words[1:]), self.tags) if self.tag(0) in "DPWT" else self

    def retagged(self, at: int, tag: str, word: str | None = None) -> "Phrase":
        return self[:at] + Phrase((word or self.words[at],), tag) + self[at + 1 :]

    @property
    def negated(self) -> bool:
        return self.has(NEGATIONS)

    @property
    def has_percent(self) -> bool:
        return any(word.endswith("%") for word in self.words)

    @property
    def subject(self) -> "Phrase":
        return self[: len(self.tags[: self.verb].rstrip("R,"))]

    @property
    def verb(self) -> int | None:
        """Where the main verb is. Each relative pronoun claims the next verb for its own clause."""
        waiting = 0
        for group in re.finditer(r"W|X[XR]*|V", self.tags):
            if group[0] == "W":
                waiting += 1
            elif waiting:
                waiting -= 1
            else:
                return group.start()
        return None

    @property
    def head(self) -> str:
        """The noun that the first noun phrase is about."""
        first = re.match(rf"{NOUNS}*N", self.tags)
        return self.word(first.end() - 1) if first else ""

    @property
    def plural(self) -> bool:
        head = self.head
        if self.tag(0) == "#" and not head:
            return self.word(0) not in ("1", "one")
        listed = re.match(rf"{NOUNS}+[,C]", self.tags) is not None and "C" in self.tags
        if head and self.words[self.find({head}) or 0].isupper():
            return listed
        return listed or head in ("people", "children", "women", "men", "they", "data") or bool(_PLURAL.search(head))

    def nouns_start(self, end: int) -> int:
        """Where the noun phrase that stops before `end` begins."""
        found = re.search(r"D?[N#(R]*$", self.tags[:end])
        return found.start() if found else end


# What a rule gives: the simpler sentences, or None where it does not apply.
Split = list[Phrase] | None

_PLURAL = re.compile(r"(?<![sui])s$")


def fixed(text: str, tags: str) -> Phrase:
    return Phrase(tuple(text.split(" ", len(tags) - 1)), tags)


def is_name(word: str) -> bool:
    """A word with a capital inside it, such as a gene's or a trial's."""
    return any(map(str.isupper, word[1:]))


def was(subject: Phrase) -> Phrase:
    return fixed("were" if subject.plural else "was", "X")


def agreeing(subject: Phrase, predicate: Phrase) -> Phrase:
    singular = {"were": "was", "are": "is", "have": "has"}.get(predicate.word(0))
    return subject + (predicate.retagged(0, "X", singular) if singular and not subject.plural else predicate)
