"""Word classes from word lists, endings and neighbours. It needs no model, so it is the same everywhere."""

import re

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.phrases import Phrase
from sumtrace.text.clinical_words import NUMBER_WORDS, SCALE_WORDS, is_drug

_SEVERAL_WORDS = "|".join(sorted((word for word in lexicon.CLOSED_TAGS if " " in word), key=len, reverse=True))
_ASIDE = r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]*+[)\]])*+[)\]]"
_SPELLED = "|".join([*NUMBER_WORDS, *SCALE_WORDS])
_LONG_NUMBER = rf"\w+ (?:hundred|thousand)(?:(?: and | |-)(?:{_SPELLED})\b)+"
_TOKEN = re.compile(
    rf"(?:{_SEVERAL_WORDS}|{_LONG_NUMBER})(?= )|(?:{_ASIDE}|[^\s,;:]|[,;:](?=\d)|:(?=\S))+|\S", re.IGNORECASE
)
_HOW_OFTEN = re.compile(r"every|\w*(?:daily|weekly|monthly)|once|twice")
_NUMBER = re.compile(r"[~≥≤<>$]?\d[\d.,:/%+^×–-]*(?:%|-?fold)?")


def tag_sentence(sentence: str) -> Phrase:
    words = tuple(_TOKEN.findall(sentence))
    lower = [word.lower() for word in words]
    tags = [_tag_alone(word, original) for word, original in zip(lower, words, strict=True)]
    for at, word in enumerate(lower):
        if tags[at] == "?":
            tags[at] = _tag_past(Phrase(words, "".join(tags)), at)
        elif tags[at] in "NPW" or word in ("have", "be"):
            tags[at] = _tag_in_context(Phrase(words, "".join(tags)), at)
    for at in range(1, len(words) - 1):
        if tags[at] in ",CO" and _joins_modifiers(Phrase(words, "".join(tags)), at):
            tags[at] = "N"
    # A first word that is sure not to be a name may end up inside a claim.
    if words and words[0].capitalize() == words[0] and (tags[0] != "N" or _is_common(lower[0])):
        words = (lower[0], *words[1:])
    return Phrase(words, "".join(tags))


def _is_common(word: str) -> bool:
    return word in lexicon.PEOPLE or is_drug(word) or lexicon.ADJECTIVE.fullmatch(word) is not None


def _tag_alone(word: str, original: str) -> str:
    if original.isupper() and len(word) > 1 and word.isalpha():
        return "N"
    if word in lexicon.CLOSED_TAGS:
        return lexicon.CLOSED_TAGS[word]
    if word[0] in "([" and word[-1] in ")]":
        return "("
    if _NUMBER.fullmatch(word) or all(
        part in NUMBER_WORDS or part in SCALE_WORDS for part in re.split(" and |[ -]", word)
    ):
        return "#"
    if word.endswith("ly") and word not in lexicon.NOT_ADVERBS and "-" not in word:
        return "R"
    past = word in lexicon.PASTS or word in lexicon.ONLY_PARTICIPLES
    return "?" if past or re.fullmatch(r"(?:re-|co-)?[a-z]{2,}[^e\W]ed|aged", word) else "N"


def _previous(phrase: Phrase, at: int) -> int:
    return len(phrase.tags[:at].rstrip("R")) - 1


def _tag_past(phrase: Phrase, at: int) -> str:
    """A word in -ed is an adjective, a participle or a finite verb."""
    word, earlier = phrase.word(at), _previous(phrase, at)
    before, after = phrase.tag(earlier), phrase.tag(at + 1)
    modifies = after in "N#?" or (after in ",OC" and word in lexicon.ADJECTIVAL and phrase.word(at - 1) != "well")
    modifies &= not _HOW_OFTEN.fullmatch(phrase.word(at + 1))
    if word in lexicon.ONLY_PASTS:
        return "V"
    if before == "X" and word in lexicon.OF_CHANGE and after == "N" and phrase[:earlier].plural:
        return "N"
    if before == "X":
        copula = phrase.word(earlier) != "been"
        describes = word in lexicon.ADJECTIVAL | lexicon.OF_CHANGE or phrase.word(at - 1) == "previously"
        return (
            "N" if copula and modifies and describes and after != "#" and not _is_verbal(word, earlier, phrase) else "E"
        )
    if before in "DPKTBVGEO$" or (
        before == "#" and (word in lexicon.ADJECTIVAL or phrase.word(at + 1) in lexicon.PEOPLE) and modifies
    ):
        return "E" if before in "$O" and after == "P" else "N"
    if before == "W":
        return "N" if phrase.word(earlier) in ("that", "whether") and modifies and word in lexicon.ADJECTIVAL else "V"
    return _tag_past_after_noun(phrase, at, before, modifies)


def _is_verbal(word: str, auxiliary: int, phrase: Phrase) -> bool:
    return word in ("randomized", "randomised", "continued") and not phrase.word(auxiliary).startswith("ha")


def _tag_past_after_noun(phrase: Phrase, at: int, before: str, modifies: bool) -> str:
    word, after = phrase.word(at), phrase.tag(at + 1)
    clause = re.split(r"^[SW][^,]*,|[;:SW]|,C", phrase.tags[:at])[-1]
    has_verb = bool(re.search("[XV]", clause))
    verb_follows = after != "D" and bool(re.match(r"[^,;:CSWXV]*X", phrase.tags[at + 1 :]))
    if word in lexicon.ONLY_PARTICIPLES or word == "aged":
        return "E"
    if modifies and word in lexicon.ADJECTIVAL:
        return "V" if phrase.word(at - 1) in lexicon.STUDIES and not has_verb else "N"
    if before in ",CS" and modifies:
        # `caused rash, increased lipase and fever` lists nouns; `was safe, increased counts` does not.
        listed = word in lexicon.OF_CHANGE and re.search(r"[XV].*,|^[^XV]*$", phrase.tags[: at - 1] + before)
        after_adjective = lexicon.ADJECTIVE.fullmatch(phrase.word(len(phrase.tags[:at].rstrip(",CR")) - 1))
        return "N" if (listed and not after_adjective) or verb_follows or word not in lexicon.PASTS else "V"
    takes_object = after in "DN#?W" and not _HOW_OFTEN.fullmatch(phrase.word(at + 1))
    if takes_object or word in lexicon.INTRANSITIVE:
        verb_is_elsewhere = before not in ",CS" and (verb_follows or (has_verb and "C" not in clause))
        return "V" if not verb_is_elsewhere else "N" if after == "N" else "E"
    return "E"


def _tag_in_context(phrase: Phrase, at: int) -> str:
    word, earlier, tag = phrase.word(at), _previous(phrase, at), phrase.tag(at)
    before, after = phrase.tag(earlier), phrase.tag(at + 1)
    if word == "to":
        verb = at + 1 + (after == "R")
        sure = (
            phrase.word(verb) not in lexicon.ALSO_NOUNS
            or phrase.tag(verb + 1) in "DW"
            or phrase[:at].has(lexicon.AIMING)
        )
        known = phrase.word(verb) in lexicon.BASES or phrase.word(verb) == "be"
        return "T" if (known and (sure or at == 0)) or phrase.word(verb + 1) in ("the", "whether") else "P"
    if word == "that":
        return "D" if before in "PK$" else "W"
    if before == "T" or (phrase.word(earlier) in lexicon.MODALS and word in lexicon.BASES):
        return "B"
    if tag != "N":
        return tag
    if word in lexicon.PAST_OF_GERUND and word not in lexicon.NOT_GERUNDS:
        return "N" if before in "D#" or phrase.word(earlier) == "of" or after in ",;$C" else "G"
    return _tag_present(phrase, at, before, after)


def _tag_present(phrase: Phrase, at: int, before: str, after: str) -> str:
    word = phrase.word(at)
    if word in lexicon.THIRD_PERSONS and before in "N(WCS," and word not in ("analyses", "doses"):
        noun_too = re.sub("ie$", "y", word[:-1]) in lexicon.ALSO_NOUNS or word == "studies"
        subject = phrase.word(_previous(phrase, at)) in lexicon.STUDIES | {"it", "which", "that"}
        return "V" if not noun_too or (subject and after not in "XV?" and word != "results") or after == "D" else "N"
    if word not in lexicon.BASES or (word in lexicon.ALSO_NOUNS and after != "D"):
        return "N"
    if before in ",CO" and "B" in phrase.tags[:at]:
        return "B"
    return (
        "V" if before in "N(W" and phrase.word(_previous(phrase, at)).endswith(("s", ")", "who", "we", "they")) else "N"
    )


def _joins_modifiers(phrase: Phrase, at: int) -> bool:
    """`a randomized, open-label trial` and `grade 3 and 4 events` hold no list of things."""
    before = phrase.word(at - 1)
    if phrase.tag(at - 1) == "N" and before == "," and phrase.tag(at) in "CO":
        return True
    if phrase.tag(at - 1) == "#" and re.match(r"[,CO]+#", phrase.tags[at:]):
        labelled = re.search(
            r"(?:grade|day|week|stage|phase|cycle|month|arm|cohort)s?(?: (?:[\d,]+|and|or))+$",
            " ".join(phrase.words[:at]).lower(),
        )
        return bool(labelled) and not phrase.word(at + 1 + (phrase.tag(at + 1) in "CO")).endswith("%")
    if phrase.tag(at - 1) != "N" or not (
        lexicon.ADJECTIVE.fullmatch(before) or phrase.word(at - 2) in ("phase", "stage")
    ):
        return False
    if phrase.word(at - 2) in ("phase", "stage") and phrase.tag(at) == "," and phrase.tag(at + 1) == "#":
        return "+" in phrase.word(at + 1)
    return re.match(r",?[CO]?R?N[N#]|,N[,CO]", phrase.tags[at:]) is not None
