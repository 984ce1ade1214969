"""Porter's stemmer in the two dialects that ROUGE tools use. overlap/native/porter.c is its twin.

`google` follows NLTK, which treats very short stems, a final y, -ied, -fulli, -logi and -alli in its own
way. `perl` follows ROUGE-1.5.5, which may take up to three suffixes in the last step, where Porter takes one.
"""

from functools import cache, lru_cache
from importlib.resources import files

_DOUBLE_SUFFIXES = {
    "ational": "ate", "ization": "ize", "iveness": "ive", "fulness": "ful", "ousness": "ous",
    "tional": "tion", "biliti": "ble", "entli": "ent", "ousli": "ous", "ation": "ate", "alism": "al",
    "aliti": "al", "iviti": "ive", "enci": "ence", "anci": "ance", "izer": "ize", "alli": "al",
    "ator": "ate", "logi": "log", "bli": "ble", "eli": "e",
}  # fmt: skip
_LIGHT_SUFFIXES = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ness": "", "ful": ""}
_LAST_SUFFIXES = dict.fromkeys("ement ance ence able ible ant ism ate iti ous ive ize al er ic ou".split(), "")
_NLTK_FORMS = {
    "skies": "sky", "dying": "die", "lying": "lie", "tying": "tie",
    "innings": "inning", "outings": "outing", "cannings": "canning",
} | {word: word for word in "news inning outing canning howe proceed exceed succeed".split()}  # fmt: skip


@cache
def irregular_forms(protocol: str) -> dict[str, str]:
    """Stems that are looked up. Neither tool stems a word of three letters or fewer."""
    if protocol == "google":
        return _NLTK_FORMS
    lines = (files("sumtrace.text") / "wordnet" / "irregular.tsv").read_text(encoding="ascii").splitlines()
    return {word: base for word, base in map(str.split, lines) if len(word) > 3}


@lru_cache(maxsize=100_000)
def stem_word(word: str, protocol: str) -> str:
    if len(word) <= 3 or word in irregular_forms(protocol):
        return irregular_forms(protocol).get(word, word)
    for step in (_strip_plural, _strip_tense, _turn_final_y, _strip_middle_suffixes, _strip_last_suffix, _tidy):
        word = step(word, protocol == "perl")
    return word


def _shape(word: str) -> str:
    kinds = ["v"]
    for letter in word:
        kinds.append("v" if letter in "aeiou" or (letter == "y" and kinds[-1] == "c") else "c")
    return "".join(kinds[1:])


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str, perl: bool) -> bool:
    if _measure(word) != 1:
        return False
    return not perl if len(word) == 2 else _shape(word).endswith("cvc") and word[-1] not in "wxy"


def _rewrite(word: str, rules: dict[str, str], least_measure: int) -> str:
    for suffix, replacement in rules.items():
        if word.endswith(suffix):
            stem = word.removesuffix(suffix)
            return stem + replacement if _measure(stem) >= least_measure else word
    return word


def _strip_plural(word: str, perl: bool) -> str:
    if word.endswith("sses") or (word.endswith("ies") and (perl or len(word) != 4)):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _strip_tense(word: str, perl: bool) -> str:
    if not perl and word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return _rewrite(word, {"eed": "ee"}, 1)
    stem = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if stem == word or "v" not in _shape(stem):
        return word
    if stem.endswith(stem[-1] * 2) and _shape(stem)[-1] == "c":
        return stem if stem[-1] in ("lszy" if perl else "lsz") else stem[:-1]
    return stem + "e" if stem.endswith(("at", "bl", "iz")) or _is_short(stem, perl) else stem


def _turn_final_y(word: str, perl: bool) -> str:
    stem = _shape(word[:-1])
    turns = "v" in stem if perl else len(stem) > 1 and stem[-1] == "c"
    return word[:-1] + "i" if turns and word.endswith("y") else word


def _strip_middle_suffixes(word: str, perl: bool) -> str:
    if perl:
        word = _rewrite(word, _DOUBLE_SUFFIXES, 1)
    elif word.endswith(("logi", "fulli")):
        word = _rewrite(word, {"ogi": "og", "fulli": "ful"}, 1)
    else:
        word = _rewrite(_rewrite(word, {"alli": "al"}, 1), _DOUBLE_SUFFIXES, 1)
    return _rewrite(word, _LIGHT_SUFFIXES, 1)


def _strip_last_suffix(word: str, perl: bool) -> str:
    for rules in (_LAST_SUFFIXES, {"ment": ""}):
        if not perl and word.endswith(tuple(rules)):
            return _rewrite(word, rules, 2)
        word = _rewrite(word, rules, 2)
    return _rewrite(word, {"ion" if word.endswith(("sion", "tion")) else "ent": ""}, 2)


def _tidy(word: str, perl: bool) -> str:
    if word.endswith("e") and _measure(word[:-1]) and not _is_short(word[:-1], perl):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
