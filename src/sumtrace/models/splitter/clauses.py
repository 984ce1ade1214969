"""Rules that take a sentence apart at its clauses."""

import re

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.lists import counted_items
from sumtrace.models.splitter.phrases import NOUN_PHRASE, Phrase, Split, fixed

_INQUIRING = lexicon.words(
    "assess evaluate determine explore investigate compare test examine estimate identify study find construct "
    "validate detect characterize characterise measure establish"
)
_PLAIN_SUBJECT = lexicon.STUDIES | {"the", "this", "results", "findings", "authors", "researchers", "we", "data", "it"}


def tidy(sentence: Phrase) -> Split:
    """Drops words that link to a neighbouring sentence, and words and commas that a cut has stranded."""
    if sentence.word(0) in lexicon.DISCOURSE and sentence.tag(1) == ",":
        return [sentence[2:]]
    if sentence.tag(0) == "T":
        return [fixed("The aim was", "DNX") + sentence] if sentence.verb is None else None
    if re.match("PDN[DN#]", sentence.tags) and sentence.word(0) == "in" and sentence.word(2) in lexicon.STUDIES:
        return [sentence[3:]] if sentence.word(3) not in lexicon.STUDIES else None
    if sentence.tags.endswith("NPN") and str(sentence[-2:]) == "in patients":
        return [sentence[:-2]]
    if doubled := re.search(",,", sentence.tags):
        return [sentence[: doubled.start()] + sentence[doubled.start() + 1 :]]
    return None


def at_semicolon(sentence: Phrase) -> Split:
    for mark in re.finditer("[;:]", sentence.tags):
        left, right = sentence[: mark.start()], sentence[mark.end() :].trimmed()
        if right.verb is not None and left.verb is not None:
            return [left, _with_subject_of(left, right)]
        if mark[0] == ";":
            listed = ":" in left.tags or (left.verb is not None and right.verb is None)
            return [sentence.retagged(mark.start(), ",", ",")] if listed else [left, right]
        if left.verb is not None and right:
            if left.tag(len(left) - 1) in "XVP":
                return [left + right]
            if ";" not in right.tags:
                return [left, *counted_items(right)]
            items = (right.part(item).trimmed() for item in re.finditer("[^;]+", right.tags))
            return [left, *(fixed("This included", "NV") + item[item.tag(0) == "O" :] for item in items)]
    return None


def reported_speech(sentence: Phrase) -> Split:
    """`The study found that X` states X."""
    verb = sentence.verb
    if verb is None or sentence.word(verb) not in lexicon.REPORTING or sentence.word(verb + 1) != "that":
        return None
    subject, stated = sentence[:verb], sentence[verb + 2 :]
    if subject.negated or subject.head not in _PLAIN_SUBJECT or stated.verb is None:
        return None
    if all(word.lower() in _PLAIN_SUBJECT for word in subject.words):
        return [stated]
    return [fixed("The results came from", "DNVP") + subject, stated]


def opening_phrase(sentence: Phrase) -> Split:
    """A phrase before the subject becomes a claim if it sets the scene, and else moves to the end."""
    found = re.match(r"[PGSKE][^,]*,", sentence.tags)
    if not found or sentence[found.end() :].verb is None:
        return None
    opening, rest = sentence[: found.end() - 1], sentence[found.end() :]
    first, inner = opening.word(0), opening[1:]
    if inner.verb is not None:
        return [inner, rest] if first in ("although", "while", "though", "since", "because", "as", "whereas") else None
    if first in ("in", "from") and inner.head in lexicon.STUDIES:
        if all(word.lower() in _PLAIN_SUBJECT for word in inner.words):
            return [rest]
        return [fixed("The study was", "DNX") + (inner.indefinite() if inner.word(0) == "this" else inner), rest]
    if first == "using":
        return [fixed("The study used", "DNV") + inner, rest]
    if first in ("among", "of", "in") and inner.head in lexicon.PEOPLE and "#" in inner.tags[:2]:
        return [fixed("The study included", "DNV") + inner, rest]
    # Each clause that follows keeps the phrase, as one word that no later rule takes apart.
    clauses = coordinated_clauses(rest) or [rest]
    return [Phrase((f"{opening},",), "F") + clauses[0], *clauses[1:]]


def coordinated_clauses(sentence: Phrase) -> Split:
    """Two clauses, each with its own subject and verb."""
    verb = sentence.verb
    if verb is None or sentence.tag(0) == "W":
        return None
    found = []
    for joint in re.finditer(r",?[CS]|,", sentence.tags[verb:]):
        left, right = sentence[: verb + joint.start()], sentence[verb + joint.end() :]
        right = right[1:] if right.word(0) in ("as", "that") and joint[0] != "C" else right
        if not _starts_clause(right, joint[0]) or _waits_for_verb(left):
            continue
        found.append((joint[0] in (",", "C"), len(sentence) - len(right), left, right))
    if not found:
        return None
    # In `caused rash, fever and pain occurred`, the joint nearest the second verb is the likeliest.
    second_verb = min(start + (right.verb or 0) for _, start, _, right in found)
    near = [each for each in found if each[1] <= second_verb]
    strong = [each for each in near if not each[0]]
    # A singular noun before a plural verb is the last of a listed subject.
    last = near[-1][3]
    listed = last.word(last.verb or 0) in ("were", "are") and not last.plural
    _, _, left, right = strong[-1] if strong else near[0] if listed else near[-1]
    if left.has({"whether", "if", "unless"}):
        return None
    return [left, _with_subject_of(left, right)]


def _starts_clause(right: Phrase, joint: str) -> bool:
    verb = right.verb
    if not verb:
        return False
    subject = right.tags[:verb]
    if joint == ",":
        return re.fullmatch(rf"{NOUN_PHRASE}(?:P{NOUN_PHRASE})?", subject) is not None
    opening = r"(?:P[^,]*,)?" if joint != "C" else ""
    return re.fullmatch(rf"{opening}R*[DN#G][^;:S]*", subject) is not None and not re.search(",C|CR*$|,R*$", subject)


def _waits_for_verb(left: Phrase) -> bool:
    return re.search(r"W[^XV]*$", left.tags) is not None


def _with_subject_of(left: Phrase, right: Phrase) -> Phrase:
    """A pronoun gets its noun back. `In arm B, they were` drops the first clause's own place."""
    subject, at = left.subject, right.find({"it", "they"})
    if at is None or at + 1 != right.verb or not re.fullmatch("[^,W]+", subject.tags):
        return right
    if right.word(at) == "they" and not subject.plural:
        return right
    subject = subject[: subject.find({right.word(0)})] if at else subject
    return right[:at] + subject + right[at + 1 :]


def coordinated_verbs(sentence: Phrase) -> Split:
    """One subject with two predicates."""
    verb = sentence.verb
    if not verb or sentence[:verb].negated:
        return None
    for joint in re.finditer(r"(,?[CS]|,)R*([XVE])", sentence.tags[verb:]):
        left, right = sentence[: verb + joint.start()], sentence[verb + joint.end(1) :]
        if "W" in left.tags[verb:] or len(left) <= verb + 1:
            continue
        if re.search("[XV]R*$", left.tags):
            continue
        if joint[2] != "E":
            return [left, sentence.subject + right]
        if joint[1] != "," and re.match("XR*E", sentence.tags[verb:]):
            return [left, sentence.subject + sentence[verb : verb + 1] + right]
    if but_not := re.search(rf"[VEP]({NOUN_PHRASE}),?S(R){NOUN_PHRASE}", sentence.tags):
        return _but_not(sentence, verb, but_not)
    return None


def _but_not(sentence: Phrase, verb: int, found: re.Match[str]) -> Split:
    base = next((base for base, past in lexicon.PAST_OF.items() if past == sentence.word(verb)), None)
    if sentence.word(found.start(2)) != "not" or not base or found.start() != verb:
        return None
    subject = sentence.subject
    denied = subject + fixed("did not", "XR") + sentence[len(subject) : verb] + fixed(base, "B")
    return [sentence[: found.end(1)] + sentence[found.end() :], denied + sentence[found.end(2) :]]


def coordinated_infinitives(sentence: Phrase) -> Split:
    first = re.search("TR?B", sentence.tags)
    later = first and re.search(r"(?:,?C|,)(T?)(R?B)", sentence.tags[first.end() :])
    if not first or not later or sentence[: first.start()].negated:
        return None
    left, right = sentence[: first.end() + later.start()], sentence[first.end() + later.start(2) :]
    if later.start() == 0:
        left += right[len(later[2]) :]
    return [left, sentence[: first.start() + 1] + right]


def purpose(sentence: Phrase) -> Split:
    """`X was given to assess Y` says that X was given, and why."""
    verb = sentence.verb
    for found in re.finditer(r"(?<=[N#(,ER])TR?B", sentence.tags):
        before = sentence[: found.start()]
        if verb is None or found.start() < verb or before.negated:
            continue
        if before.has(lexicon.AIMING) and not re.search("B.*N", before.tags):
            continue
        if sentence.word(found.end() - 1) in _INQUIRING:
            return [before, fixed("The study aimed to", "DNVT") + sentence[found.start() + 1 :]]
    return None


def inner_clause(sentence: Phrase) -> Split:
    """`a trial where X` states X."""
    for found in re.finditer("(?<=[N(,])W", sentence.tags):
        inner = sentence[found.end() :]
        if sentence.word(found.start()) in ("where", "in which") and inner.verb and sentence[: found.start()].verb:
            return [sentence[: found.start()], inner]
    return None
