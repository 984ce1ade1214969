"""A TracSum baseline that needs no model: it cites the sentences whose cues fit the aspect, and quotes them."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from sumtrace.records import Answer, Question
from sumtrace.text.clinical_words import NUMBER_WORDS, is_drug

_COUNT = rf"(?:\d[\d,]*|{'|'.join(NUMBER_WORDS)}|hundred)"
_PEOPLE = "(?:patients|participants|subjects|adults|children|volunteers|survivors|individuals|women|men|students|pts)"
_CUES = {
    "aim": r"\b(?:aim\w*|objectives? (?:of|was|were)|purpose of|sought|goal|hypothesi\w+)\b|^(?:[\w /]+: )?To \w+",
    "inquiry": r"\b(?:evaluat|assess|investigat|determin|examin|explor|compar|report|present|test)(?:e|ed|es|s|ing)?\b",
    "we": r"\b(?:we|here|herein|this (?:\S+ ){0,5}(?:study|trial|analysis))\b",
    "assigned": r"\b(?:randomi[sz]ed|randomly|assigned|allocated)\b",
    "given": r"\b(?:receiv\w+|administered|given|treated with|underwent|injected|applied)\b",
    "dose": r"\d\s?(?:[mµμ]g|mcg|Gy|ml|MBq|PFU|IU)\b",
    "schedule": r"\b(?:every|daily|weekly|monthly|q\dw|cycles?|doses?|intraven\w+|oral\w*)\b",
    "duration": rf"\b(?:for|over|up to|during|maximum of|additional)(?: \w+){{0,3}} "
    rf"{_COUNT}(?:\s\w+)?[\s-](?:consecutive )?"
    rf"(?:days?|weeks?|months?|years?|cycles|doses)\b|\buntil\b|duration of (?:treatment|therapy)|treatment duration"
    rf"|{_COUNT}\s(?:cycles|(?:weeks|months|years?) of (?!follow|age))",
    "count": rf"\b{_COUNT}\s(?:[\w/-]+\s){{0,3}}{_PEOPLE}\b|\bn\s?=\s?\d",
    "enrolled": r"\b(?:enrol\w+|included|recruited|eligible|total of|aged?)\b",
    "who": rf"{_PEOPLE} (?:with|who)\b",
    "outcome": r"\b(?:survival|response|responses|ORR|PFS|RFS|OS|remission|recurrence|improv\w+|significant\w*)\b",
    "statistic": r"\d\s?%|\bCI\b|\bHR\b|\bp\s?[<=]|\bmedian\b",
    "harm": r"\b(?:adverse|toxicit\w+|side[ -]effects?|(?:TR|TE|ir|S)?AEs?|DLTs?|"
    r"tolerated|safety (?:profile|signals?|concerns?)|safe)\b",
    "grade": r"\bgrades?\s\W?[1-5]|most (?:common|frequent)",
    "endpoint": r"\bend[ -]?points?\b|\b(?:primary|secondary) (?:outcome|objective)",
    "registry": r"registration|clinicaltrials\.gov|funding|©",
}
_PATTERNS = {name: re.compile(pattern, re.IGNORECASE) for name, pattern in _CUES.items()}
_HEADING = re.compile(r"[A-Z][A-Z ,&/]{3,40}: ?|(?:Background|Purpose|Methods?|Results|Conclusions?):? (?=[A-Z0-9])")
_PARTS = {
    "opening": "BACKGROUND|PURPOSE|INTRO|OBJECTIVE|AIM|IMPORTANCE",
    "methods": "METHOD|DESIGN|PATIENTS|INTERVENTION",
    "results": "RESULT|FINDING",
    "closing": "CONCLU|INTERPRET",
}
# An abstract often says nothing on these. It is taken to, only if a sentence has one of the cues.
_NEEDED = {"m": {"drug", "dose"}, "d": {"duration"}, "s": {"harm", "grade"}}
# A further sentence is cited from these log-odds up.
_ALSO_CITED, _MOST_CITED = -0.6, 4

Features = dict[str, float]


def sentence_features(document: Sequence[str]) -> list[Features]:
    found: list[Features] = []
    seen: set[str] = set()
    part = ""
    for at, sentence in enumerate(document):
        if heading := _HEADING.match(sentence):
            part = next((name for name, titles in _PARTS.items() if re.search(titles, heading[0].upper())), "other")
        cues = {name for name, pattern in _PATTERNS.items() if pattern.search(sentence)}
        cues |= {"drug"} if any(map(is_drug, re.findall(r"[A-Z]+-\d+|\w+", sentence))) else set()
        place = at / max(len(document) - 1, 1)
        names = [*sorted(cues), *(f"first {cue}" for cue in sorted(cues - seen)), f"in {part or 'none'}"]
        names += [f"fifth {min(int(place * 5), 4)}", *([f"opens {part}"] if heading else []), "always"]
        found.append(dict.fromkeys(names, 1.0) | {"place": place})
        seen |= cues
    return found


def choose(features: Sequence[Features], aspect: str, weights: Mapping[str, float]) -> list[int]:
    log_odds = [sum(weights.get(name, 0) * value for name, value in each.items()) for each in features]
    fitting = [at for at, each in enumerate(features) if aspect not in _NEEDED or _NEEDED[aspect] & each.keys()]
    if aspect == "d":
        fitting = [at for at in fitting if features[at].keys() & {"given", "schedule", "dose", "assigned"}]
    ranked = sorted(fitting, key=lambda at: -log_odds[at])
    return sorted(ranked[:1] + [at for at in ranked[1:_MOST_CITED] if log_odds[at] > _ALSO_CITED])


@cache
def _weights() -> dict[str, dict[str, float]]:
    """A logistic fit for each aspect, which benchmarks/fit_extractive.py repeats."""
    return dict(json.loads((files("sumtrace.generation") / "extractive.json").read_text(encoding="utf-8")))


def extract(question: Question) -> Answer:
    cited = choose(sentence_features(question.document), question.aspect, _weights()[question.aspect])
    quoted = [
        _HEADING.sub("", text, count=1) if _HEADING.match(text) else text
        for text in (question.document[at] for at in cited)
    ]
    return Answer(" ".join(quoted) or "Unknown", tuple(cited))
