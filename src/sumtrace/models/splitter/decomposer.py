"""From a text to its claims, by applying the first rule that fits until none does."""

import re
from collections.abc import Iterator, Sequence

from sumtrace.models.splitter import arms, clauses, dosing, lists, modifiers, people, studies
from sumtrace.models.splitter.phrases import Phrase
from sumtrace.models.splitter.tagger import tag_sentence
from sumtrace.text.sentences import split_sentences

# Raise this with any change that alters a claim. It is in the signature and in the cache key.
VERSION = 1

# Outer structure comes first, so that each later rule sees one clause.
_RULES = (
    clauses.tidy,
    clauses.at_semicolon,
    clauses.reported_speech,
    clauses.opening_phrase,
    clauses.inner_clause,
    clauses.coordinated_clauses,
    clauses.coordinated_verbs,
    modifiers.relative_clause,
    modifiers.trailing_with,
    modifiers.trailing_participle,
    clauses.purpose,
    modifiers.apposition,
    modifiers.examples,
    lists.respectively,
    lists.gapped_verb,
    lists.gapped_predicate,
    lists.parallel_items,
    people.with_condition,
    people.described_after,
    people.described_before,
    people.condition_treated,
    people.condition_features,
    people.subject_traits,
    studies.study_design,
    studies.study_size,
    studies.design_features,
    clauses.coordinated_infinitives,
    studies.method,
    studies.setting,
    arms.allocation_ratio,
    arms.assigned_arms,
    arms.given_together,
    lists.dosed_drugs,
    dosing.own_regimens,
    arms.comparators,
    arms.alternatives,
    dosing.amount_of,
    dosing.drug_class,
    dosing.manner,
    modifiers.reduced_clause,
    modifiers.trailing_detail,
    lists.plain_list,
    lists.bare_list,
    studies.bracketed_figures,
    studies.bracketed_detail,
    dosing.regimen,
)
# Past these a sentence is not prose, or its lists multiply out of all proportion. It then stays as it is.
_LONGEST_SENTENCE, _MOST_STEPS = 250, 80

_BULLET = re.compile(r"\s*(?:[-*•–‣◦]|\(?\d{1,2}[.)])\s+")
_EMPHASIS = re.compile(r"\*\*|__|^#+ ", re.MULTILINE)
_SECTION = re.compile(r"^(?:BACKGROUND|PURPOSE|OBJECTIVE|AIM|METHOD|RESULT|FINDING|CONCLUSION|INTERPRETATION)S?: ")
_LABEL = re.compile(r"^(?:summary|answer)\s*:\s*", re.IGNORECASE)


class BuiltinDecomposer:
    identity = f"rules@{VERSION}"
    batch_size = 256

    def decompose(self, texts: Sequence[str], /) -> list[list[str]]:
        return [_claims(text) for text in texts]


def _claims(text: str) -> list[str]:
    claims: dict[str, str] = {}
    for sentence in _sentences(text):
        sentence = _SECTION.sub("", sentence).rstrip(" .!")
        short = len(re.findall(r"[^\s,;:]+|\S", sentence)) <= _LONGEST_SENTENCE
        for claim in map(str, _simplest(tag_sentence(sentence))) if short else [sentence]:
            if any(map(str.isalnum, claim)):
                claims.setdefault(claim.lower(), _as_sentence(claim))
    return list(claims.values()) or ([text.strip()] if text.strip() else [])


def _sentences(text: str) -> Iterator[str]:
    """A bullet under a heading is read as continuing it. A line that was only wrapped is joined again."""
    text = _LABEL.sub("", _EMPHASIS.sub("", text).strip())
    text = re.sub(r"(?<=[\w,])[ \t\r]*\n[ \t]*(?=[a-z(])", " ", text)
    heading, used = "", True
    for line in filter(None, (" ".join(line.split()) for line in text.split("\n"))):
        bullet = _BULLET.match(line)
        if not bullet and not used:
            yield heading
        if not bullet:
            heading, used = "", True
        sentences = split_sentences(line[bullet.end() :] if bullet else line)
        if sentences and sentences[-1].endswith(":") and not bullet:
            heading, used = sentences.pop(), False
        if bullet and heading and sentences:
            used = True
            sentences[0] = _under(heading, sentences[0])
        yield from sentences
    if not used:
        yield heading


def _under(heading: str, item: str) -> str:
    if tag_sentence(item[:500]).verb is not None:
        return item
    lead = tag_sentence(heading[:500].rstrip(":"))
    item = item[0].lower() + item[1:] if item.split()[0].istitle() else item
    return (
        f"{lead} {item}"
        if lead.tag(len(lead) - 1) in "XVPE"
        else f"{lead[: lead.verb] if lead.verb else lead} included {item}"
    )


def _simplest(sentence: Phrase) -> Iterator[Phrase]:
    pending, steps = [sentence], 0
    while pending:
        phrase = pending.pop().trimmed()
        parts = next(filter(None, (rule(phrase) for rule in _RULES)), None) if steps < _MOST_STEPS else None
        steps += parts is not None
        if parts:
            pending += reversed(parts)
        else:
            yield phrase


def _as_sentence(claim: str) -> str:
    # A name such as mRNA or α-GalCer keeps its case.
    first = claim.split()[0]
    opening = claim[0].upper() if first.islower() and claim[0].isascii() else claim[0]
    return opening + claim[1:] + ("" if claim.endswith("?") else ".")
