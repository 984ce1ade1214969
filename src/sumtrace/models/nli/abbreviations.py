"""Making a claim call things what its premise calls them."""

import re
from collections.abc import Iterator
from functools import lru_cache

_COMMON = {
    "OS": "overall survival",
    "PFS": "progression-free survival",
    "RFS": "recurrence-free survival|relapse-free survival",
    "ORR": "objective response rate|overall response rate",
    "AE": "adverse event",
    "HR": "hazard ratio",
    "CI": "confidence interval",
    "CR": "complete response",
    "PR": "partial response",
    "DC": "dendritic cell",
    "QoL": "quality of life",
}
# Prescribing shorthand, which a general entailment model has not learnt. "IV" is left, as it is also a stage.
_SHORTHAND = {
    r"PO|p\.o\.|by mouth": "orally",
    r"QD|q\.d\.|once (?:a|per) day|(?<=g )daily": "once daily",
    r"BID|b\.i\.d\.|twice (?:a|per) day": "twice daily",
    r"[Qq](\d+)[Ww]": r"every \1 weeks",
    r"once every": "every",
    r"every other week": "every 2 weeks",
    r"i\.v\.|(?<=g )IV": "intravenously",
}
_SHORTHAND_RULES = [(re.compile(rf"(?<![\w-])(?:{short})(?![\w-])"), long) for short, long in _SHORTHAND.items()]
_DEFINED = re.compile(r" [(\[]([A-Za-z0-9][\w+/-]{1,11}?)s?[)\];,]")
_CAPITALS = re.compile(r"\b([A-Z]{3,7})s?\b(?!-?\d)")
_SKIPPED_WORDS = {"of", "and", "the", "in", "to", "for"}


def spell_out_shorthand(text: str) -> str:
    for short, long in _SHORTHAND_RULES:
        text = short.sub(long, text)
    return text


@lru_cache(maxsize=1024)
def definitions(text: str) -> dict[str, str]:
    """Each `long form (SHORT)` whose letters the long form has in order, the first at the start of a word."""
    found = {}
    for bracket in _DEFINED.finditer(text):
        short = bracket[1]
        letters = [letter for letter in short.lower() if letter.isalnum()]
        words = re.split(r"[.,;:()] ", text[max(0, bracket.start() - 120) : bracket.start()])[-1].split()
        for count in range(1, min(len(words), len(letters) + 2) + 1) if sum(map(str.isupper, short)) > 1 else ():
            long = " ".join(words[-count:])
            if long[0].lower() == letters[0] and _has_in_order(long.lower(), letters) and len(long) > len(short) + 1:
                found[short] = long
                break
    return found


def _has_in_order(text: str, letters: list[str]) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)


def _by_initials(with_short: str, with_long: str) -> Iterator[tuple[str, str]]:
    words = [word for word in re.finditer("[A-Za-z]+", with_long) if word[0] not in _SKIPPED_WORDS]
    initials = "".join(word[0][0] for word in words).upper()
    for short in dict.fromkeys(_CAPITALS.findall(with_short)):
        if (at := initials.find(short)) >= 0 and short not in with_long:
            long = with_long[words[at].start() : words[at + len(short) - 1].end()]
            if re.fullmatch("[A-Za-z -]+", long):
                yield short, long


def in_terms_of(premise: str, claim: str, context: str = "") -> str:
    """The claim, with each abbreviation or long form swapped for the one that the premise uses."""
    known = [*definitions(claim).items(), *definitions(premise).items(), *definitions(context).items()]
    defined = {short for short, _ in known}
    guessed = [(short, long) for short, longs in _COMMON.items() for long in longs.split("|")]
    guessed += [*_by_initials(claim, premise), *_by_initials(premise, claim)]
    for short, long in known + [each for each in guessed if each[0] not in defined]:
        if short not in premise and short not in claim:
            continue
        short_form = rf"(?<![\w-]){re.escape(short)}(s?)(?![\w-])"
        long_form = r"(?i:\b" + "[ -]".join(map(re.escape, re.split("[ -]", long.removesuffix("s")))) + r"(s?)\b)"
        has_short, has_long = re.search(short_form, premise), re.search(long_form, premise)
        if has_short and has_long:
            continue
        if re.search(long_form, claim):
            claim = re.sub(rf" [(\[]{re.escape(short)}s?[)\]]", "", claim)
        if has_long:
            claim = _swap(short_form, has_long[0].removesuffix(has_long[1]), claim)
        elif has_short:
            claim = _swap(long_form, short, claim)
    return claim


def _swap(pattern: str, replacement: str, text: str) -> str:
    return re.sub(pattern, lambda found: replacement + found[1], text)
