"""Rules for a trial's arms and comparators."""

import re

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.lists import items_of
from sumtrace.models.splitter.phrases import Phrase, Split, fixed
from sumtrace.text.clinical_words import is_drug

_ASSIGNING = lexicon.words("randomized randomised assigned allocated")
_RATIO = re.compile(r"\d(?::\d)+")


def allocation_ratio(sentence: Phrase) -> Split:
    """`randomized 1:1`, or `in a 2:1 ratio`."""
    at = next((at for at, word in enumerate(sentence.words) if _RATIO.fullmatch(word)), None)
    if at is None or not sentence[:at].has(_ASSIGNING):
        return None
    spelled = sentence.word(at + 1) == "ratio" and sentence.tags[at - 2 : at] == "PD"
    rest = sentence.without(at - 2, at + 2) if spelled else sentence.without(at, at + 1)
    return [rest, fixed(f"The allocation ratio was {sentence.words[at]}", "DNNX#")]


def assigned_arms(sentence: Phrase) -> Split:
    """`were randomized to A or B` says that there was a draw, and what each group got."""
    at = sentence.find(_ASSIGNING)
    if at is None or sentence.negated or "to" not in (sentence.word(at + 1), sentence.word(at + 2)):
        return None
    start = at + 1
    while sentence.word(start) in ("to", "receive", "either"):
        start += 1
    listed = sentence[start:]
    last = [joint for joint in re.finditer(",?O", listed.tags) if listed.tags[joint.start() - 1 :][:3] != "#O#"]
    if len(last) != 1 or listed.head in ("group", "groups", "arm", "arms") or "," in listed.tags[last[0].end() :]:
        return None
    cuts = [
        0,
        *(cut for joint in re.finditer(",", listed.tags[: last[0].start()]) for cut in joint.span()),
        *last[0].span(),
        len(listed),
    ]
    arms = [listed[begin:end] for begin, end in zip(cuts[::2], cuts[1::2], strict=True)]
    if not all(arms) or (len(arms) == 2 and len(listed) <= 8) or arms[-1].word(len(arms[-1]) - 1) in ("group", "arm"):
        return None
    claims = [fixed(f"Some {_people(sentence)} were assigned to", "DNXEP") + arm[arm.word(0) == "to" :] for arm in arms]
    drawn = sentence[: at + 1]
    return [drawn, *claims] if any(word.startswith("random") for word in drawn.words) else claims


def _people(sentence: Phrase) -> str:
    at = sentence.find(lexicon.PEOPLE)
    return "participants" if at is None else sentence.word(at)


def alternatives(sentence: Phrase) -> Split:
    """`were treated with A, B or C` is true of some patients for each, and `included A, B or C` of each."""
    verb, found = sentence.verb, re.search(r"(?<=[VEP])N[N(]*(?:,N[N(]*)+,?(O)N[N(]*$", sentence.tags)
    if not found or verb is None or sentence.negated:
        return None
    lead, items = sentence[: found.start()], items_of(sentence.retagged(found.start(1), "C")[found.start() :])
    if lead.word(len(lead) - 1) == "included":
        return [lead + item for item in items]
    if re.fullmatch("D?N", lead.tags[:verb]) and lead.head in lexicon.PEOPLE and lead.has(lexicon.GIVING):
        return [fixed("Some", "D") + lead[verb - 1 :] + item for item in items]
    return None


def comparators(sentence: Phrase) -> Split:
    """`compared A with B or C`."""
    at = sentence.find({"compared", "compares", "compare", "compared with", "compared to"})
    if at is None or sentence.verb is None or sentence.negated:
        return None
    link = at if sentence.tag(at) == "K" else at + (sentence[at:].find({"with", "versus", "vs", "vs.", "to"}) or 0)
    found = re.fullmatch("([DN#(P]+)O([DN#(P]+)", sentence.tags[link + 1 :])
    rest = sentence[link + 1 :]
    if not found or sentence.tag(link) not in "KP" or not any(map(is_drug, rest.part(found, 2).words[:2])):
        return None
    return [sentence[: link + 1] + rest.part(found, side) for side in (1, 2)]


def given_together(sentence: Phrase) -> Split:
    """`received A, along with B`."""
    at, verb = sentence.find({"along with", "together with", "alongside"}), sentence.verb
    lead = re.match("[XV]R*E?(?=[DN#])", sentence.tags[verb:]) if verb is not None else None
    if not at or verb is None or not lead or at < verb + 2 or sentence.negated:
        return None
    return [sentence[:at], sentence[: verb + lead.end()] + sentence[at + 1 :]]
