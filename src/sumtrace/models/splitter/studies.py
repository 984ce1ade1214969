"""Rules for what a sentence says in passing about the study: its design, its method and its figures."""

import re

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.lists import counted_items
from sumtrace.models.splitter.phrases import NOUN_PHRASE, Phrase, Split, fixed, is_name, was
from sumtrace.models.splitter.tagger import tag_sentence
from sumtrace.text.clinical_words import is_drug

_DESIGN = re.compile(r"phase|randomi[sz]ed|blind|open-label|cent(?:er|re)|spective|pilot|controlled|-arm|first-in")
_RATIO = re.compile(
    r"\b((?i:hazard ratio|odds ratio|relative risk|risk ratio)|HR|OR|RR)(?: \[\w+\])?[\s,:=]*(?:of )?(\d.*)"
)
_RATIO_NAMES = {"hr": "hazard ratio", "or": "odds ratio", "rr": "relative risk"}
_OUTCOME = re.compile(r"(?:(?:[Dd]istant )?[\w-]+-free |[Oo]verall )?[Ss]urvival|\b(?:OS|PFS|RFS|DFS|DMFS|EFS)\b|death")
_PLACES = lexicon.words("practice institute hospital hospitals centre centres center centers sites countries")
_TRIALS = ("trial", "trials", "studies")
_FIGURE = re.compile(r"%|\bvs\b|versus|\b[PpNn] ?[<=>≤]|\bCI\b|range|IQR|NCT\d")
_GROUP_SIZE = re.compile(r"\([nN] ?= ?([\d,]+)\)")


def study_design(sentence: Phrase) -> Split:
    """`This phase II trial enrolled …` says what kind of trial it was."""
    verb = sentence.verb
    for found in re.finditer(r"D[N#(]{2,}", sentence.tags):
        nouns = sentence.part(found)
        named = any(is_name(word) and len(word) > 3 for word in nouns.words[1:])
        if verb is None or nouns.head not in lexicon.STUDIES or not (named or _DESIGN.search(str(nouns).lower())):
            continue
        stated = fixed("The study was", "DNX") + (
            nouns.inside() if named and nouns.word(0) != "this" else nouns.indefinite()
        )
        if found.end() <= verb and (found.start() == 0 or sentence[:verb].has(lexicon.AIMING)):
            return [stated, sentence[: found.start()] + fixed(f"the {nouns.head}", "DN") + sentence[found.end() :]]
        last = sentence.tag(found.end()) in ",$"
        inside = sentence.word(found.start() - 1) in ("in", "within") and sentence.tag(found.start() - 2) not in "GV"
        if inside and last and found.start() > verb + 2 and not sentence[: verb + 3].negated:
            return [sentence.without(found.start() - 1, found.end()), stated]
    return None


def study_size(sentence: Phrase) -> Split:
    """`The trial of 200 adults aimed …`."""
    found = re.match(r"DN(P)(#[N#]*N)(?=[XV])", sentence.tags)
    if not found or sentence.word(1) not in lexicon.STUDIES or sentence.part(found, 2).head not in lexicon.PEOPLE:
        return None
    return [
        sentence[:2] + fixed("included", "V") + sentence.part(found, 2),
        sentence.without(found.start(1), found.end()),
    ]


def design_features(sentence: Phrase) -> Split:
    """The phase is one fact, and `randomized, double-blind` another."""
    found = re.match(r"D?N+[XV](D[N#(]+)", sentence.tags)
    if not found or (nouns := sentence.part(found, 1)).head not in lexicon.STUDIES:
        return None
    lead, after = sentence[: found.start(1)], sentence[found.end() :]
    if after.tag(0) in "GE" and lead.tag(len(lead) - 1) in "XV":
        gerund = lexicon.PAST_OF_GERUND.get(after.word(0))
        said = after.retagged(0, "V", gerund) if gerund else fixed("was", "X") + after
        return [sentence[: found.end()], fixed("The study", "DN") + said]
    phase = nouns.find({"phase"})
    if phase is None or after or phase + 2 >= len(nouns):
        return None
    others = nouns[: phase - (nouns.word(phase - 1) == ",")] + nouns[phase + 2 + (nouns.word(phase + 2) == ",") :]
    if len(others.tags.rstrip("(")) <= 2 + others.has({"clinical"}):
        return None
    only_phase = fixed("a", "D") + nouns[phase : phase + 2] + fixed(nouns.head, "N")
    return [lead + only_phase, lead + (others if others.word(0) == "the" else others.indefinite())]


def method(sentence: Phrase) -> Split:
    """`using X`, and in an aim, `compared with X` and `among X`."""
    verb = sentence.verb
    if verb is None or sentence.negated:
        return None
    aim = sentence[: verb + 2].has(lexicon.AIMING | lexicon.STUDIES)
    for found in re.finditer(rf"(?<=[N(,])[GKP](?={NOUN_PHRASE})", sentence.tags):
        main, word, rest = sentence[: found.start()], sentence.word(found.start()), sentence[found.end() :]
        if found.start() < verb + 2 or main.has({"whether", "if"}):
            continue
        if word == "using":
            return [main, fixed("The study used", "DNV") + rest]
        if (
            aim
            and found[0] == "K"
            and word != "than"
            and re.search("[VB]DN+P", main.tags)
            and not sentence.has(lexicon.REPORTING)
        ):
            return [main, fixed("The comparison was with", "DNXP") + rest]
        if word in ("in", "from") and rest.tag(0) in "D#" and re.fullmatch("[DN#(C]+", rest.tags) and rest.has(_TRIALS):
            return [main, fixed("The data came from", "DNVP") + rest]
        if (
            aim
            and word in ("among", "in")
            and rest.head in lexicon.PEOPLE | {"population"}
            and re.fullmatch("D?[N#]{2,}", rest.tags)
        ):
            return [main, fixed("The study included", "DNV") + rest]
    return None


def setting(sentence: Phrase) -> Split:
    """`at 12 centres in Spain`, `in routine clinical practice`."""
    verb = sentence.verb
    for found in re.finditer(r"(?<=[N(E])P([DN#]+)(?:P[N#]+)?(?=$|[XV,G])", sentence.tags):
        place = sentence.word(found.start()) in ("at", "in", "across") and sentence.part(found, 1).head in _PLACES
        if (
            place
            and verb is not None
            and sentence.word(found.start() - 1) != "place"
            and not sentence.negated
            and not sentence.has_percent
        ):
            return [sentence.without(*found.span()), fixed("The study took place", "DNVN") + sentence.part(found)]
    return None


def bracketed_figures(sentence: Phrase) -> Split:
    """A ratio, a group's size or a breakdown in brackets is a fact of its own."""
    for found in re.finditer(r"\(", sentence.tags) if sentence.verb is not None else ():
        at, aside = found.start(), sentence.words[found.start()]
        if ratio := _RATIO.search(aside[1:-1]):
            kept = aside[1 : 1 + ratio.start()].strip(" ,;")
            rest = sentence.retagged(at, "N", f"({kept})") if kept else sentence.without(at, at + 1)
            return [rest, _ratio_claim(ratio, str(sentence[:at]))]
        owner = sentence[sentence.nouns_start(at) : at]
        if (
            (size := _GROUP_SIZE.fullmatch(aside))
            and sentence.has({"randomized", "randomised", "assigned"})
            and owner
            and at > (sentence.verb or 0)
        ):
            return [sentence.without(at, at + 1), fixed(f"{size[1]} were assigned to", "#XEP") + owner]
        inner = tag_sentence(aside[1:-1])
        if re.fullmatch("#N?K#N?(?:[,;].*)?", inner.tags) and sentence.has(lexicon.COMPARATIVES) and owner:
            measured = sentence.subject if sentence.tag(at - len(owner) - 1) in "PK" else owner
            name = [word for word in measured.words if word.lower() not in lexicon.COMPARATIVES | {"a", "an"}]
            return [
                sentence.without(at, at + 1),
                Phrase(("The figures for", " ".join(name), "were", aside[1:-1]), "NNXN"),
            ]
        if (
            sentence[:at].has(lexicon.PEOPLE)
            and re.fullmatch("#[PN][PN#]*(?:[,;C]+#[PN][PN#]*)+", inner.tags)
            and not inner.has_percent
        ):
            return [sentence.without(at, at + 1), *counted_items(inner)]
    return None


def bracketed_detail(sentence: Phrase) -> Split:
    """`melanoma (stage IV)`, `DRUG (2 mg/kg)` and `antigens (A, B, C)`. Abbreviations and statistics stay."""
    for found in re.finditer(r"(?<=N)\(", sentence.tags) if sentence.verb is not None and not sentence.negated else ():
        at, aside = found.start(), sentence.words[found.start()][1:-1]
        inner, owner = tag_sentence(aside), sentence[sentence.nouns_start(at) : at]
        if len(inner) < 2 or _FIGURE.search(aside) or inner.verb is not None or re.search("[;:]", aside):
            continue
        if is_drug(owner.words[-1]) and inner.tag(0) == "#":
            return [sentence.without(at, at + 1), fixed(f"{owner.words[-1]} was given at", "NXEP") + inner]
        if (len(inner) > 2 or inner.tag(0) == "D") and not is_name(owner.words[-1]):
            subject = fixed(f"The {owner.head}", "DN") if len(owner) > 1 else owner
            return [sentence.without(at, at + 1), subject + was(subject) + Phrase((aside,), "N")]
    return None


def _ratio_claim(ratio: re.Match[str], before: str) -> Phrase:
    name = _RATIO_NAMES.get(ratio[1].lower(), ratio[1].lower())
    if outcomes := _OUTCOME.findall(before):
        name += f" for {outcomes[-1] if outcomes[-1].isupper() else outcomes[-1].lower()}"
    value, *more = re.split("[,;] ", ratio[2], maxsplit=1)
    return Phrase(("The", name, "was", f"{value} ({more[0]})" if more else value), "DNXN")
