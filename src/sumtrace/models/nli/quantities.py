"""Numbers and their units in a text, however they are spelled."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sumtrace.text.clinical_words import NUMBER_WORDS, SCALE_WORDS

_WORD = "|".join(NUMBER_WORDS)
_SCALE = "|".join(SCALE_WORDS)
_SPELLED = re.compile(
    rf"\b(?:(?:{_WORD}|\d+(?:\.\d+)?(?= (?:{_SCALE}))|a(?= (?:{_SCALE})))"
    rf"(?:[ -](?:{_SCALE})(?: and(?= (?:{_WORD})\b))?|[ -](?:{_WORD}))*)\b",
    re.IGNORECASE,
)
_ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4, "V": 5}
_ROMAN_NUMBER = re.compile(r"\b(IV|V|I{1,3})(?=[ABCabc]?\b)")
_PHASE = re.compile(r"\b([Pp]hase|[Gg]rade)([ -])((?:I{1,3}|IV|V)[abAB]?(?:[/-](?:I{1,3}|IV|V)[abAB]?)?)\b")
_NUMBER = re.compile(r"(?<![\d.])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.,]\d{1,2}(?=%)|\.\d+)?|\.\d+)")
_POWER = re.compile(r"(?:(\d{1,6}(?:\.\d+)?) ?[×x] ?)?\b10[\^eE](\d{1,2})\b")
# Counting or numbering the arms says nothing that a list of them does not.
_ARM_NUMBER = re.compile(r"\b[1-4] (?:\w+ )?(?:group|arm|cohort)s?\b|\((?:arm|group|cohort) \d\)", re.IGNORECASE)
_FRACTION = re.compile(r"\b(\d{1,9}) (?:in|of|out of) ([1-9]\d{0,8})\b")
_UNIT = re.compile(r"[ -]?(%|[A-Za-zµμ]+(?:/[A-Za-zµμ]+[2²]?)?)")
_LOOSE = re.compile(
    r"(?:than|over|under|about|around|approximately|nearly|almost|roughly|least|most|within|above|below|[~<>≤≥]) ?$"
)
_IMPLIED = {
    1: "a an once single first daily weekly monthly annual annually yearly every each per",
    2: "twice both second double two twofold other pair",
    3: "thrice third triple threefold",
    4: "fourth fourfold",
    5: "fifth",
    6: "sixth",
    12: "dozen",
    0: "no none",
    25: "quarter",
    33: "third",
    50: "half",
    100: "all",
}
# Each unit's kind, and its size in the smallest unit of that kind.
_UNITS = {"%": ("share", 1.0), "gy": ("radiation", 1.0), "ml": ("volume", 1.0), "l": ("volume", 1e3)}
_UNITS |= {unit: ("mass", size) for unit, size in {"ng": 1, "µg": 1e3, "mg": 1e6, "g": 1e9, "kg": 1e12}.items()}
_UNITS |= {unit: ("length", size) for unit, size in {"mm": 1, "cm": 10}.items()}
_UNITS |= {
    unit + plural: ("time", size)
    for unit, size in {
        "minute": 1 / 1440,
        "hour": 1 / 24,
        "day": 1,
        "week": 7,
        "month": 30.4375,
        "year": 365.25,
    }.items()
    for plural in ("", "s")
}
_UNIT_SPELLINGS = {
    "μg": "µg",
    "ug": "µg",
    "mcg": "µg",
    "min": "minute",
    "h": "hour",
    "mo": "month",
    "wk": "week",
    "yr": "year",
}


class Quantity(NamedTuple):
    value: float
    unit: tuple[str, float] | None
    loose: bool  # after "about" or "more than", so that another number may well entail it


def with_digits(text: str) -> str:
    """`Forty-one` as `41`, and `phase III` as `phase 3`."""
    text = _SPELLED.sub(_spelled_number, text)
    text = _POWER.sub(lambda found: f"{float(found[1] or 1) * 10 ** int(found[2]):.12g}", text)
    text = re.sub(r"(?<=\d) ?(?:per ?cent\b|%)", "%", text)
    return _PHASE.sub(
        lambda found: found[1] + found[2] + re.sub("IV|V|I+", lambda n: str(_ROMAN[n[0]]), found[3]), text
    )


def _spelled_number(found: re.Match[str]) -> str:
    numbers: list[float] = []
    total = current = 0.0
    last = float("inf")
    for word in re.split("[ -]", found[0].lower().replace(" and ", " ")):
        if word in SCALE_WORDS:
            current, last = current * SCALE_WORDS[word], 100
            total, current = (total, current) if word == "hundred" else (total + current, 0)
            continue
        value = NUMBER_WORDS.get(word, 1) if word.isalpha() else float(word)
        if last != float("inf") and not (last == 100 or (last >= 20 and 0 < value < 10)):
            # `two three-week cycles` holds two numbers.
            numbers.append(total + current)
            total = current = 0
        current, last = current + value, min(value, 99)
    return " ".join(f"{number:.12g}" for number in [*numbers, total + current])


def quantities(text: str) -> Iterator[Quantity]:
    """Digits that are part of a name, as in `PD-1`, are not quantities."""
    for found in _NUMBER.finditer(text):
        before = text[max(0, found.start() - 16) : found.start()]
        if re.search(r"[^\W\d]$|[^\W\d]\d*-$", before):
            continue
        digits = found[0].replace(",", "." if text[found.end() : found.end() + 1] == "%" else "")
        if digits.count(".") <= 1:
            yield Quantity(float(digits), _unit_after(text, found.end()), bool(_LOOSE.search(before)))


def _unit_after(text: str, at: int) -> tuple[str, float] | None:
    """In `0.3-2.8 mg` the unit is of both numbers."""
    if text[at : at + 1] == "-" and (later := _NUMBER.match(text, at + 1)):
        at = later.end()
    found = _UNIT.match(text, at)
    name, _, per = found[1].lower().partition("/") if found else ("", "", "")
    unit = _UNITS.get(_UNIT_SPELLINGS.get(name, name))
    per = per.replace("²", "2") if per in ("kg", "m2", "m²") else ""
    return (f"{unit[0]}/{per}" if per else unit[0], unit[1]) if unit else None


def unsupported_quantities(premise: str, claim: str) -> list[Quantity]:
    """The claim's exact quantities that the premise neither states, nor gives in another unit or as a share."""
    stated = list(quantities(premise))
    words = set(re.findall("[a-z]+", premise.lower()))
    implied = {float(number) for number, hints in _IMPLIED.items() if not words.isdisjoint(hints.split())}
    implied |= {_ROMAN[number] for number in _ROMAN_NUMBER.findall(premise)}
    implied |= {float(digits) for digits in re.findall(r"(?<=[A-Za-z])-?(\d{1,3})(?!\d)", premise)}
    counts = [each.value for each in stated if each.unit is None][:30]
    shares = [100 * part / whole for part in counts for whole in counts if part < whole and whole.is_integer()]

    def is_supported(wanted: Quantity) -> bool:
        same = [each for each in stated if each.value == wanted.value]
        if same and (wanted.unit is None or any(each.unit in (None, wanted.unit) for each in same)):
            return True
        if any(_converts(each, wanted) for each in stated):
            return True
        if wanted.unit == _UNITS["%"]:
            return any(abs(share - wanted.value) <= 0.5 for share in shares) or (
                wanted.value > 12 and wanted.value in implied
            )
        return not same and wanted.value in implied

    def unless_a_stated_share(found: re.Match[str]) -> str:
        share = 100 * int(found[1]) / int(found[2])
        return "" if any(each.unit == _UNITS["%"] and abs(each.value - share) <= 0.5 for each in stated) else found[0]

    claim = _FRACTION.sub(unless_a_stated_share, claim if _ARM_NUMBER.search(premise) else _ARM_NUMBER.sub("", claim))
    return [wanted for wanted in quantities(claim) if not wanted.loose and not is_supported(wanted)]


def _converts(stated: Quantity, wanted: Quantity) -> bool:
    if not stated.unit or not wanted.unit or stated.unit == wanted.unit or stated.unit[0] != wanted.unit[0]:
        return False
    slack = 0.09 if stated.unit[0] == "time" else 1e-9
    return abs(stated.value * stated.unit[1] - wanted.value * wanted.unit[1]) <= slack * wanted.value * wanted.unit[1]
