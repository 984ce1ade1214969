"""Rules for how a treatment was given."""

import re
from itertools import pairwise

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.phrases import Phrase, Split, fixed
from sumtrace.text.clinical_words import is_drug

_SCHEDULE = re.compile(r"every|once|twice|thrice|daily|weekly|monthly|q\d+[wdh]|qd|bid")
_PERIOD = re.compile(r"(?:day|week|month|year|cycle|dose|course|session|injection|infusion)s?")
_ROUTE = re.compile(r"orally|intra\w+ly|subcutaneously|topically")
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
    if re.search("[KC]|O(?![#P])", rest.tags) or any(map(is_drug, rest.words)) or core.has({"compared"}):
        return None
    details = [sentence[start:stop].trimmed() for start, stop in pairwise([*starts, len(sentence)])]
    dosed = any(_AMOUNT.fullmatch(word.lower()) for word in core.words)
    if len(details) + dosed < 2:
        return None
    subject = core if core.has(lexicon.GIVING) else fixed("The treatment was given", "DNXE")
    if len(drugs) == 1 and (dosed or subject is not core):
        subject = fixed(f"{drugs[0]} was given", "NXE")
    return [*([core] if dosed or (subject is not core and len(drugs) > 1) else []), *(subject + each for each in details)]


def _starts_detail(sentence: Phrase, at: int) -> bool:
    word = sentence.word(at)
    if sentence.tag(at - 1) in "OPD":
        return False
    if _SCHEDULE.fullmatch(word):
        return sentence.tag(at - 1) not in "V#" and (word in ("every", "once", "twice") or sentence.tag(at + 1) != "N")
    if _ROUTE.fullmatch(word) or word == "until":
        return sentence.tag(at + 1) != "E"
    measure = re.match(r"P(?:D?N+P)?N?#[OP#]*N", sentence.tags[at:])
    unit = sentence.word(at + measure.end() - 1) if measure else ""
    return bool((word in ("for", "over") and _PERIOD.fullmatch(unit)) or (word == "at" and _AMOUNT.fullmatch(unit)))


def treatment_setting(sentence: Phrase) -> Split:
    """`as adjuvant therapy`, and `adjuvant nivolumab`."""
    verb = sentence.verb
    if verb is None or sentence.negated or not sentence.has(lexicon.GIVING | lexicon.AIMING | lexicon.STUDIES):
        return None
    for at in range(verb + 2, len(sentence) - 1):
        if not _SETTING.fullmatch(sentence.word(at)) or sentence.has_percent or re.search("[OK]", sentence.tags[:at]):
            continue
        if sentence.word(at - 1) == "as" and sentence.tag(at - 2) in "N(" and sentence.tags[at:] == "NN":
            return [sentence[: at - 1], fixed("The treatment was given", "DNXE") + sentence[at - 1 :]]
        if is_drug(sentence.words[at + 1]) and sentence.tag(at - 1) != "N":
            setting = fixed(f"{sentence.words[at + 1]} was given as {sentence.word(at)} therapy", "NXEPNN")
            return [sentence.without(at, at + 1), setting]
    return None


def drug_class(sentence: Phrase) -> Split:
    """`the MEK inhibitor trametinib` says what trametinib is."""
    for at in range(1, len(sentence) - 1):
        name, start = sentence.words[at + 1], sentence.nouns_start(at + 1)
        named = is_drug(name) or (name[:2].isupper() and sentence.tag(at + 1) == "N" and sentence.tag(at + 2) != "N")
        if _DRUG_CLASS.fullmatch(sentence.word(at)) and named and sentence.word(start) == "the":
            kind = sentence[start : at + 1].indefinite()
            return [sentence.without(start, at + 1), fixed(f"{name} is", "NX") + kind]
    return None
