"""Rules that turn what hangs on a noun, or trails a clause, into a sentence of its own."""

import re

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.lists import counted_items
from sumtrace.models.splitter.people import is_subgroup, people_before
from sumtrace.models.splitter.phrases import NOUN_PHRASE, NOUNS, Phrase, Split, fixed, is_name, was
from sumtrace.text.clinical_words import is_drug

_ABOUT_THE_CLAUSE = ("indicating", "suggesting", "leading", "resulting", "supporting", "confirming")
_DONE_TO_TREATMENT = lexicon.GIVING - {"treated"} | {"loaded", "pulsed", "added"}
_MEASURE = r"D?N[N#(]*(?:PN[N(]*)?"


def _referring_to(nouns: Phrase) -> Phrase:
    """How a later sentence names the thing: `the patients`, or a drug by its name."""
    head = nouns.head
    if re.fullmatch(r"(?:day|week|month|year)s?|", head):
        return fixed("This", "N")
    if head in lexicon.PEOPLE or head in lexicon.STUDIES or nouns.tag(0) == "#":
        return fixed(f"The {head}", "DN")
    if nouns.tag(0) == "D" and is_drug(nouns.words[-1]) and not nouns.has({"plus"}):
        return nouns[-1:]
    return nouns.retagged(0, "D", "the") if nouns.word(0) in ("a", "an") else nouns


def _modifier_end(sentence: Phrase, start: int) -> int:
    """A modifier runs to the main verb if it is inside the subject, and else to the end."""
    verb = sentence.verb
    return len(sentence.tags[:verb].rstrip("R,")) if verb and verb > start else len(sentence)


def _owner(sentence: Phrase, at: int) -> Phrase:
    end = len(sentence.tags[:at].rstrip(",("))
    return sentence[sentence.nouns_start(end) : end]


def relative_clause(sentence: Phrase) -> Split:
    for found in re.finditer(r"(?<=[N(#]),?W", sentence.tags) if sentence.verb is not None else ():
        at, pronoun = found.end() - 1, sentence.word(found.end() - 1)
        end = _modifier_end(sentence, at)
        clause, people = sentence[at + 1 : end], people_before(sentence, at)
        rest, set_off = sentence.without(found.start(), end), found[0] != "W"
        if clause.verb is None:
            continue
        if pronoun == "of whom" and people:
            share = re.search(r",R?N?[#N]\(?$", sentence.tags[:at])
            if share and not clause.verb:
                rest, clause = sentence.without(share.start(), end), sentence[share.start() + 1 : at] + clause
            if verb := clause.verb:
                return [rest, clause[:verb] + fixed("of", "P") + people.inside() + clause[verb:]]
        elif pronoun in ("who", "whose", "that") and people and (set_off or not is_subgroup(sentence, at)):
            if pronoun == "whose":
                return [rest, Phrase(("The", people.words[-1] + "'"), "DN") + clause]
            if re.match("R*[XV]", clause.tags) and (
                pronoun == "who"
                or (sentence.word(at - 1) in lexicon.PEOPLE and clause.word(0) not in lexicon.THIRD_PERSONS)
            ):
                return [rest, people + clause]
        elif pronoun == "which" and set_off and re.match("R*[XV]", clause.tags) and _owner(sentence, at):
            return [rest, _referring_to(_owner(sentence, at)) + clause]
        elif pronoun == "which" and set_off and (inner := re.match("[DN#]+V", clause.tags)):
            return [rest, clause[: inner.end()] + fixed("it", "N") + clause[inner.end() :]]
    return None


def apposition(sentence: Phrase) -> Split:
    """`X, an antibody against Y, was given`."""
    described = rf"D{NOUNS}+(?:[PGEK]+{NOUN_PHRASE}(?:C{NOUN_PHRASE})?)*"
    for found in re.finditer(rf"(?<=[N#(]),({described})(?=$|,(?!{NOUN_PHRASE}[,C]|D|CD))", sentence.tags):
        owner, kind = _owner(sentence, found.start()), sentence.part(found, 1)
        named = any(is_drug(word) or is_name(word) for word in owner.words)
        if kind.word(0) in ("a", "an") and named and "CD" not in found[1] and sentence.verb is not None:
            return [sentence.without(found.start() + 1, found.end()), _referring_to(owner) + was(owner) + kind]
    return None


def trailing_detail(sentence: Phrase) -> Split:
    """What a comma sets off at the end: `…, across nine dose groups`, and `one event, heart failure`."""
    found, verb = re.search(r"(?<=[N(]),(P[DN#(RP]+|N[N(P]+)$", sentence.tags), sentence.verb
    if (
        not found
        or verb is None
        or "," in sentence.tags[verb : found.start()]
        or found.start() < verb + 2
        or sentence.negated
    ):
        return None
    main, detail = sentence[: found.start()], sentence.part(found, 1)
    if detail.tag(0) == "P":
        return [main, fixed("This was", "NX") + detail]
    owner = _owner(sentence, found.start())
    return [main, fixed(f"The {owner.head} was", "DNX") + detail] if owner.word(0) in ("one", "1") else None


def examples(sentence: Phrase) -> Split:
    """`side effects, including A and B`."""
    at, verb = sentence.find({"including", "such as"}), sentence.verb
    if not at or verb is None or sentence[:at].negated or at + 1 == len(sentence):
        return None
    end, owner = _modifier_end(sentence, at), _owner(sentence, at)
    subject = people_before(sentence, at) if sentence.word(at + 1) == "those" else None
    if "P" not in sentence.tags[min(verb, at) : at] and "N" in owner.tags and sentence.tag(at + 1) != "#":
        subject = subject or _referring_to(owner)
    return [
        sentence.without(at, end),
        (subject or fixed("This", "N")) + fixed("included", "V") + sentence[at + 1 : end],
    ]


def reduced_clause(sentence: Phrase) -> Split:
    """`The trial used X given weekly` says how X was given."""
    verb = sentence.verb
    for found in re.finditer(r"(?<=[N(]),?R?E(?=[PDNR#])", sentence.tags) if verb is not None else ():
        owner, end = _owner(sentence, found.start()), _modifier_end(sentence, found.start())
        participle = sentence.word(found.end() - 1)
        if participle.startswith(("randomi", "assigned", "aged")) and found[0][0] == ",":
            subject = people_before(sentence, found.start())
        elif (
            found[0][0] == ","
            and "O" not in sentence.tags[found.start() - 5 : found.start()]
            and end == len(sentence)
            and participle not in lexicon.GIVING
        ):
            subject = fixed("This", "N")
        else:
            dosed = participle in _DONE_TO_TREATMENT and owner.head not in lexicon.PEOPLE
            direct = owner.tag(0) != "#" and (found[0][0] != "," or any(map(is_drug, owner.words)))
            subject = _referring_to(owner) if dosed and direct and "N" in owner.tags else None
        if subject and not sentence[: found.start()].negated and "W" not in sentence.tags[: found.start()]:
            stated = subject + was(subject) + sentence[found.start() : end].trimmed()
            rest = sentence.without(found.start(), end)
            return [stated] if re.fullmatch("DN[XV]N", rest.tags) else [rest, stated]
    return None


def trailing_participle(sentence: Phrase) -> Split:
    """`…, showing X` and `…, followed by Y`."""
    verb = sentence.verb
    for found in re.finditer(r",R?G|,?P", sentence.tags) if verb else ():
        at, main = found.end() - 1, sentence[: found.start()]
        word, after = sentence.word(at), sentence[at + 1 :]
        if main.verb is None:
            continue
        alternative = re.search(",O|O(?![#P])", sentence.tags) or re.search("C#", after.tags)
        if word == "followed by" and not alternative and sentence.tag(at - 1) != "X":
            return [main, fixed("This was", "NX") + sentence[at:]]
        if found[0].endswith("G") and not re.search(",[XV]", after.tags):
            owner = _owner(sentence, at)
            subject = fixed("This", "N") if word in _ABOUT_THE_CLAUSE else main.subject
            subject = fixed("The treatment", "DN") if word == "stopping" else subject
            subject = _referring_to(owner) if word in ("targeting", "containing", "expressing") else subject
            return [main, subject + sentence.retagged(at, "V", lexicon.PAST_OF_GERUND[word])[found.start() + 1 :]]
    return None


def trailing_with(sentence: Phrase) -> Split:
    """`…, with a median survival of 9 months` and its kin are sentences that lack a verb."""
    for found in re.finditer(r"(?<![VBX])(,?)P(?=[DN#R])", sentence.tags):
        main, rest = sentence[: found.start()], sentence[found.end() :]
        if sentence.word(found.end() - 1) != "with" or main.verb is None or main.tag(len(main) - 1) in "VBX,":
            continue
        measured = rest.word(0) in ("a", "an") and re.match(rf"{_MEASURE}P#", rest.tags) and not main.negated
        if measured or (found[1] and not re.match("[^EG]*,P", rest.tags)):
            if (
                re.fullmatch("[DN#(C]+", rest.tags)
                and (people := people_before(main, len(main)))
                and not re.search(r"\d%", str(rest))
                and main.has(lexicon.STUDIES)
            ):
                return [main, people + fixed("had", "X") + rest]
            return [main, *map(_absolute, _absolute_items(rest))]
    return None


def _absolute_items(rest: Phrase) -> list[Phrase]:
    if re.match(r"#[N(]*E?P.*C#", rest.tags) and not rest[:1].has_percent:
        return counted_items(rest)
    shape = rf"{NOUN_PHRASE}(?:P{NOUN_PHRASE})?[EG]|{_MEASURE}P#|#[N(]*P"
    first = re.match(rf"{shape}|.*?[EG]", rest.tags)
    # After a figure, whatever is not another figure is a new item.
    follows = rf"(?:,?C|,)(?={shape})" + (
        "|(?<=[#(N]),?C(?=[DN])" if first and re.fullmatch(r"[^EG]*P#", first[0]) else ""
    )
    joint = re.search(follows, rest.tags[first.end() :]) if first else None
    if not first or not joint:
        return [rest]
    return [rest[: first.end() + joint.start()], *_absolute_items(rest[first.end() + joint.end() :])]


def _absolute(phrase: Phrase) -> Phrase:
    if phrase.verb is not None and "W" not in phrase.tags:
        return phrase
    if found := re.match(r"[DN#(R][DN#(R,CP]*?(R*)([EG])", phrase.tags):
        subject, at = phrase[: found.start(1)], found.start(2)
        if found[2] == "E" or phrase.word(at) == "being":
            return subject + was(subject) + phrase[found.start(1) + (found[2] == "G") :]
        return phrase.retagged(at, "V", lexicon.PAST_OF_GERUND[phrase.word(at)])
    if (measure := re.match(rf"({_MEASURE})P(?=N?#)", phrase.tags)) and phrase.word(measure.end(1)) == "of":
        name = phrase.part(measure, 1)
        name = name if name.word(0) == "no" else fixed("The", "D") + name[name.tag(0) == "D" :]
        return name + was(name) + phrase[measure.end() :]
    if (at := phrase.find({"as", "the"}) or 0) and re.fullmatch(r"[DN#(,C]*N\(?", phrase.tags[:at]):
        return phrase[:at] + was(phrase[:at]) + phrase[at + (phrase.word(at) == "as") :]
    many = (phrase.plural and phrase.word(0) not in ("a", "an")) or (
        phrase.tag(0) == "#" and phrase.word(0) not in ("1", "one")
    )
    return fixed("There were" if many else "There was", "NX") + phrase
