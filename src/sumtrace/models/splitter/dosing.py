"""Rules for how a treatment was given."""

import re
from itertools import pairwise

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.phrases import Phrase, Split, fixed, is_name
from sumtrace.text.clinical_words import is_drug

_SCHEDULE = re.compile(r"every|once|twice|thrice|daily|weekly|monthly|q\d+[wdh]|qd|bid")
_PERIOD = re.compile(r"(?:day|week|month|year|cycle|dose|course|session|injection|infusion)s?")
_ROUTE = re.compile(r"orally|intra\w+ly|subcutaneously|topically")
_BY_ROUTE = re.compile(r"oral|topical|subcutaneous|intra\w+(?:al|ous|ar)")
_AMOUNT = re.compile(r"[\d.]*(?:[mµμun]?g|mcg|gy|ml|iu|pfu|mbq)(?:/.*)?")
_SETTING = re.compile(r"(?:neo)?adjuvant|[\w-]+-line|maintenance")
_DRUG_CLASS = re.compile(r"inhibitor|antibody|agonist|antagonist|conjugate|vaccine|virus|minibody|blocker")


def regimen(sentence: Phrase) -> Split:
    """A dose, a route, a schedule and a duration are a fact each."""
    verb = sentence.verb
    first = 0 if verb is None else verb
    starts = [at for at in range(first + 1, len(sentence)) if _starts_detail(sentence, at)]
    starts = [at for at in starts if not (at - 1 in starts and _SCHEDULE.fullmatch(sentence.word(at - 1)))]
    if not starts or sentence.negated or sentence.has({"followed by"}):
        return None
    core, rest = sentence[: starts[0]].trimmed(), sentence[starts[0] :]
    drugs = [word for word in core.words if is_drug(word)]
    if not (drugs or core.has(lexicon.GIVING)) or re.search("[OKW]|[PXVDT]$", core.tags):
        return None
    if (
        re.search("[KC]|O(?!N?#|P)", rest[: rest.find({"until"})].tags)
        or any(map(is_drug, rest.words))
        or core.has({"compared"})
    ):
        return None
    details = [sentence[start:stop].trimmed() for start, stop in pairwise([*starts, len(sentence)])]
    dosed = any(_AMOUNT.fullmatch(word.lower()) for word in core.words)
    # `Patients received X weekly` also says that they received X.
    dosed |= bool(drugs) and core.head in lexicon.PEOPLE
    if len(details) + dosed < 2:
        return None
    subject = core if core.has(lexicon.GIVING) else fixed("The treatment was given", "DNXE")
    if len(drugs) == 1 and (dosed or subject is not core):
        subject = fixed(f"{drugs[0]} was given", "NXE")
    return [
        *([core] if dosed or (subject is not core and not core.has(lexicon.GIVING)) else []),
        *(subject + each for each in details),
    ]


def _starts_detail(sentence: Phrase, at: int) -> bool:
    word = sentence.word(at)
    if sentence.tag(at - 1) in "OPD":
        return False
    if _SCHEDULE.fullmatch(word):
        return sentence.tag(at - 1) not in "V#" and (word in ("every", "once", "twice") or sentence.tag(at + 1) != "N")
    if _ROUTE.fullmatch(word) or word == "until":
        return sentence.tag(at + 1) != "E"
    if word == "in" and re.fullmatch(r"\w+-(?:day|week) cycles", str(sentence[at + 1 : at + 3])):
        return True
    measure = re.match(r"P(?:D?N+G?P)?N?#[,OP#]*N", sentence.tags[at:])
    unit = sentence.word(at + measure.end() - 1) if measure else ""
    return bool((word in ("for", "over") and _PERIOD.fullmatch(unit)) or (word == "at" and _AMOUNT.fullmatch(unit)))


def own_regimens(sentence: Phrase) -> Split:
    """Among several drugs, what follows one of them says how that one was given."""
    drugs = [at for at, word in enumerate(sentence.words) if is_drug(word)]
    if len(drugs) < 2 or sentence.verb is None or sentence.negated or sentence.has_percent:
        return None
    for at in drugs:
        found = re.match(r"P?N?#[N#R]*(?:DN(?![N#])|PN?#N|PN#(?:P#)?)*", sentence.tags[at + 1 :])
        detail = sentence[at + 1 :].part(found) if found else Phrase()
        detail = detail[
            : next(
                (place for place, word in enumerate(detail.words) if word in ("plus", "with") or is_drug(word)), None
            )
        ]
        measured = any(_AMOUNT.fullmatch(word) or _PERIOD.fullmatch(word) for word in map(str.lower, detail.words))
        end = at + 1 + len(detail)
        if measured and detail.word(0) not in ("in", "with", "of") and sentence.tags[end : end + 2] != "O#":
            link = fixed("at", "P") if detail.tag(0) != "P" else Phrase()
            return [sentence.without(at + 1, end), fixed(f"{sentence.words[at]} was given", "NXE") + link + detail]
    return None


def amount_of(sentence: Phrase) -> Split:
    """`received 12 months of X`, and `200 mg of X`."""
    for found in re.finditer("(?<=[VEBP])#NP(?=[DN])", sentence.tags):
        amount, unit = sentence[found.start() : found.end() - 1], sentence.word(found.start() + 1)
        if sentence.word(found.end() - 1) != "of" or not sentence[: found.start()].has(lexicon.GIVING | {"assigned"}):
            continue
        if _AMOUNT.fullmatch(unit) or unit.startswith(("week", "month", "year")):
            lead = fixed("The dose was", "DNX") if _AMOUNT.fullmatch(unit) else fixed("Treatment lasted", "NV")
            return [sentence.without(*found.span()), lead + amount]
    return None


def manner(sentence: Phrase) -> Split:
    """`as adjuvant therapy`, `adjuvant nivolumab` and `oral dabrafenib`."""
    verb = sentence.verb
    if verb is None or sentence.negated or sentence.has_percent or sentence.has(lexicon.COMPARATIVES):
        return None
    for at in range(len(sentence) - 1):
        word, name = sentence.word(at), sentence.words[at + 1]
        setting = _SETTING.fullmatch(word)
        if setting and sentence.word(at - 1) == "as" and sentence.tag(at - 2) in "N(" and sentence.tags[at:] == "NN":
            return [sentence[: at - 1], fixed("The treatment was given", "DNXE") + sentence[at - 1 :]]
        # Where a drug is named twice, the word before it tells two arms apart.
        treatment = (is_drug(name) or (is_name(name) and sentence.tag(at + 2) != "N")) and sentence.words.count(
            name
        ) == 1
        if treatment and sentence.word(at - 1) not in ("or", "and") and (setting or _BY_ROUTE.fullmatch(word)):
            how = fixed(f"as {word} therapy", "PNN") if setting else fixed(f"{word}ly", "R")
            return [sentence.without(at, at + 1), fixed(f"{name} was given", "NXE") + how]
    return None


def drug_class(sentence: Phrase) -> Split:
    """`the MEK inhibitor trametinib` says what trametinib is."""
    for at in range(1, len(sentence) - 1):
        apposed = sentence.tag(at + 1) == "," and sentence.tag(at + 2) == "N" and sentence.tag(at + 3) in ",$"
        name, start = sentence.words[at + 1 + apposed], sentence.nouns_start(at + 1)
        named = (is_drug(name) or is_name(name)) and sentence.tags[at + 1 + apposed :][:2].rstrip("(,PKCXVEGT") == "N"
        if _DRUG_CLASS.fullmatch(sentence.word(at)) and named and sentence.word(start) in ("the", "a", "an"):
            stop = at + 1 + apposed
            rest = (
                sentence[:start]
                + sentence[stop : stop + 1]
                + sentence[stop + 1 + (apposed and sentence.tag(stop + 1) == ",") :]
            )
            return [rest, fixed(f"{name} is", "NX") + sentence[start : at + 1].indefinite()]
    return None
