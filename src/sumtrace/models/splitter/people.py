"""Rules for who was studied: their condition, their number and their other traits."""

import re

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.phrases import NOUN_PHRASE, Phrase, Split, fixed

_DESCRIBES_CONDITION = ("with", "of", "at", "without", "within", "expressing", "harboring", "harbouring")
_ENROLLING = lexicon.words("randomized randomised assigned allocated given treated received underwent")
_LABORATORY = lexicon.words("mice mouse murine rats vitro xenografts preclinical human")
_TRAIT = re.compile(r"\w+(?:ese|ean|ian|ican)|[\w*-]+-(?:positive|negative|na[iï]ve)|(?:un|pre)treated|elderly|healthy")


def people_before(sentence: Phrase, at: int) -> Phrase | None:
    found = [word.lower() for word in sentence[:at].words if word.lower() in lexicon.PEOPLE or word.endswith("ists")]
    return fixed(f"The {found[-1]}", "DN") if found else None


def is_subgroup(sentence: Phrase, at: int) -> bool:
    """Whether cutting the words that say which people would make a claim about all of them."""
    mentions = sum(word.lower() in lexicon.PEOPLE or word.lower() == "those" for word in sentence.words)
    verb = sentence.verb or 0
    denied = sentence[: max(at, verb + 2)].negated if at > verb else sentence[verb : verb + 2].negated
    about_study = sentence[: verb + 1].has(lexicon.AIMING | lexicon.STUDIES)
    outcome = sentence.has_percent or sentence[:at].has(lexicon.COMPARATIVES) or (at < verb and "K" in sentence.tags)
    some = sentence.word(0) == "no" or sentence.tags.startswith("NV#") or re.search("#PD#N*$", sentence.tags[:at])
    return (
        denied
        or bool(some)
        or (outcome and not about_study)
        or (mentions > 1 and not about_study and sentence.head != "participants")
    )


def _mentions(sentence: Phrase) -> list[int]:
    return [at for at in range(len(sentence)) if sentence.word(at) in lexicon.PEOPLE and not is_subgroup(sentence, at)]


def with_condition(sentence: Phrase) -> Split:
    """`patients with melanoma` says what the patients had."""
    for at in _mentions(sentence):
        start = at + 1 + (sentence.tag(at + 1) == "(")
        diagnosed = sentence.word(start) == "diagnosed"
        if (diagnosed or sentence.word(start) == "with") and (end := _condition_end(sentence, start + 1)):
            named = sentence[start:end].words
            if sentence[:at].has({"treated"}) and not any(lexicon.CONDITION.fullmatch(word.lower()) for word in named):
                continue
            verb = fixed("were diagnosed", "XE") if diagnosed else fixed("had", "X")
            stated = fixed(f"The {sentence.word(at)}", "DN") + verb + sentence[start + 1 : end]
            return [*_remainder(sentence, at, start, end), stated]
    return None


def condition_features(sentence: Phrase) -> Split:
    """`had melanoma with a BRAF mutation`, `at high risk`, `expressing X`."""
    found = re.match(r"DNX(R?N[N#]*)\(?(?=[PG])", sentence.tags)
    if (
        not found
        or sentence.negated
        or sentence.word(2) != "had"
        or not lexicon.CONDITION.fullmatch(head := sentence.part(found, 1).head)
    ):
        return None
    word, rest = sentence.word(found.end()), sentence[found.end() + 1 :]
    if word == "at":
        return [sentence[: found.end()], sentence[:2] + fixed("were at", "XP") + rest]
    verb = "had" if word == "with" else lexicon.PAST_OF_GERUND.get(word)
    return [sentence[: found.end()], fixed(f"The {head} {verb}", "DNV") + rest] if verb else None


def described_after(sentence: Phrase) -> Split:
    """`The trial included patients treated with X`."""
    verb = sentence.verb
    for at in _mentions(sentence):
        start = at + 1 + (sentence.tag(at + 1) == "(")
        follows = re.match(",?R?[EG]", sentence.tags[start:])
        if follows and verb is not None and verb < at and "W" not in sentence.tags[:at]:
            stated = fixed(f"The {sentence.word(at)} were", "DNX") + sentence[start:].trimmed()
            return [*_remainder(sentence, at, start, len(sentence)), stated]
    return None


def described_before(sentence: Phrase) -> Split:
    """`28 Japanese patients`, and `advanced melanoma patients`."""
    for at in _mentions(sentence):
        start = sentence.nouns_start(at)
        start += len(re.match("D?#*", sentence.tags[start:at])[0])  # type: ignore[index]
        traits = sentence[start:at]
        had = lexicon.CONDITION.fullmatch(traits.head) and sentence.word(at) == "patients"
        if traits and (had or _TRAIT.fullmatch(traits.head)):
            stated = fixed(f"The {sentence.word(at)} {'had' if had else 'were'}", "DNX") + traits
            rest = sentence[:start] + sentence[at:]
            return [*_remainder(rest, start, start + 1, start + 1), stated]
    return None


def condition_treated(sentence: Phrase) -> Split:
    """`in advanced melanoma`, and `for the treatment of melanoma`."""
    verb = sentence.verb
    clinical = verb and not sentence.has(_LABORATORY)
    for found in re.finditer(r"(?<=[N(E])(P|PDNP)(R?N[N#]*)\(?(?=$|[XVGTK]|PD)", sentence.tags) if clinical else ():
        link, nouns = str(sentence.part(found, 1)).lower(), sentence.part(found, 2)
        if link not in ("in", "for", "for the treatment of", "in the treatment of") or not lexicon.CONDITION.fullmatch(
            nouns.head
        ):
            continue
        if (found.start() < (verb or 0) and not sentence.negated) or not is_subgroup(sentence, found.start()):
            return [sentence.without(*found.span()), fixed("The patients had", "DNX") + nouns]
    return None


def subject_traits(sentence: Phrase) -> Split:
    """`Patients attending the clinic were randomized`."""
    verb, found = sentence.verb, re.match("D?#?(N)([PGE][DN#(PR]+)(?=[XV])", sentence.tags)
    if not found or found.end() != verb or sentence.word(found.start(1)) not in lexicon.PEOPLE:
        return None
    if is_subgroup(sentence, found.start(1)) or not sentence[verb : verb + 3].has(_ENROLLING):
        return None
    stated = fixed(f"The {sentence.word(found.start(1))} were", "DNX") + sentence.part(found, 2)
    return [sentence.without(*found.span(2)), stated]


def _condition_end(sentence: Phrase, start: int) -> int | None:
    another = rf"(?:,?[OC]|,)(?:{NOUN_PHRASE})(?![N#(]*[EG])"
    found = re.match(rf"P?{NOUN_PHRASE}", sentence.tags[start:])
    if not found:
        return None
    end = start + len(found[0].rstrip("R"))
    treats = sentence.has({"treated", "treat", "treating"})
    while more := re.match(rf"{another}|[PG]{NOUN_PHRASE}", sentence.tags[end:]):
        added = sentence[end : end + more.end()].trimmed()
        if more[0][0] in "PG":
            belongs = added.word(0) in _DESCRIBES_CONDITION and not (treats and added.word(0) == "with")
        else:
            belongs = (added.tag(0) not in "D#" or added.word(0) == "no") and added.head not in lexicon.PEOPLE
        if not belongs:
            break
        end += len(more[0].rstrip("R"))
    return end


def _remainder(sentence: Phrase, at: int, start: int, end: int) -> list[Phrase]:
    """What is left without the span that described the people at `at`, if it still says something."""
    first, verb = sentence.nouns_start(at + 1), sentence.verb or 0
    rest, counted = sentence.without(start, end), sentence.tags[first:at] == "#"
    count = fixed("The study included", "DNV") + sentence[first : at + 1]
    if sentence.word(first - 1) in ("in", "for", "among") and sentence.tag(end) not in "EGW" and first > verb:
        if first == at:
            return [sentence.without(first - 1, end)]
        if counted and sentence.has(lexicon.AIMING | lexicon.STUDIES):
            return [sentence.without(first - 1, end), count]
    if (
        counted
        and first == 0
        and start < end
        and sentence[verb : verb + 3].has(_ENROLLING)
        and len(sentence) > verb + 3
    ):
        return [count, rest[1:]]
    return [] if first == at and len(rest) == start and re.fullmatch("D?N+[XV]N", rest.tags) else [rest]
