"""Rules that spread a list over one sentence an item. Where a list's extent is in doubt, it stays whole."""

import re
from itertools import pairwise

from sumtrace.models.splitter import lexicon
from sumtrace.models.splitter.phrases import NOUN_PHRASE, Phrase, Split, agreeing, fixed, is_name
from sumtrace.text.clinical_words import is_drug

_ITEM = rf"{NOUN_PHRASE}(?:P{NOUN_PHRASE})?"
# What these govern is true of the items together, not of each.
_COLLECTIVE = lexicon.words(
    "between combination combining combined compare compared compares comparing comparison ratio either together"
)
_KINDS = lexicon.words("metastases lesions levels cells tumors tumours rates groups arms databases")
_GROUPS = ("group", "arm", "cohort")
_SHARED_DETERMINERS = ("the", "no", "its", "their")


def items_of(phrase: Phrase) -> list[Phrase]:
    """A unit that only the last number has, as in `14, 9 and 7 months`, goes to each."""
    cuts = [0, *(cut for joint in re.finditer(",?C|,", phrase.tags) for cut in joint.span()), len(phrase)]
    items = [phrase[start:stop] for start, stop in zip(cuts[::2], cuts[1::2], strict=True)]
    unit = items[-1][1:] if re.fullmatch("#N+", items[-1].tags) else Phrase()
    return [item + unit if item.tags == "#" and not item.word(0).endswith("%") else item for item in items]


def respectively(sentence: Phrase) -> Split:
    at = sentence.find({"respectively"})
    if at is None:
        return None
    plain = sentence[:at].trimmed() + sentence[at + 1 + (sentence.tag(at + 1) == ",") :]
    found = re.finditer(rf"{NOUN_PHRASE}(?:,{NOUN_PHRASE})*,?C{NOUN_PHRASE}", plain.tags)
    lists = [(span, items_of(plain.part(span))) for span in found]
    lists = [(span, items) for span, items in lists if len(items) == len(lists[-1][1])]
    if len(lists) < 2:
        return None
    claims = []
    for number in range(len(lists[0][1])):
        claim, start = Phrase(), 0
        for span, items in lists:
            claim += plain[start : span.start()] + _with_shared_words(items, number)
            start = span.end()
        claim += plain[start:]
        verb = claim.verb
        claims.append(agreeing(claim[:verb], claim[verb:]) if verb else claim)
    return claims


def _with_shared_words(items: list[Phrase], number: int) -> Phrase:
    """`the nivolumab and placebo groups`, and `median OS and PFS`."""
    item, first, last = items[number], items[0], items[-1]
    if last.head in ("groups", "arms", "cohorts", "rates"):
        item = (item[:-1] if item is last else item) + fixed(last.head[:-1], "N")
    shared = re.match(r"(?:the )?(?:median |mean |\d+-year )?", str(first).lower())
    count = len(shared[0].split()) if shared and item.tag(0) != "D" and item.word(0) != first.word(0) else 0
    return first[:count] + item


def gapped_verb(sentence: Phrase) -> Split:
    """`Rash occurred in 20% and fever in 10%` leaves out the second verb."""
    verb = sentence.verb
    first = re.match(r"(X?R*[XVE]R*)(P?)N?#", sentence.tags[verb:]) if verb else None
    if not verb or not first:
        return None
    offset, link = verb + first.end(), sentence[verb + first.end(1) : verb + first.end(2)]
    for found in re.finditer(rf"(?:,?C|,)(D?N[N#(]*?)(?={first[2]}#)", sentence.tags[offset:]):
        start, stop = offset + found.start(1), offset + found.end(1)
        fits = sentence.word(stop) == link.word(0) if link else sentence.word(stop).endswith("%")
        if (fits or (not link and sentence.tag(start) == "D")) and sentence.word(start) not in lexicon.BOUNDS:
            verbs = sentence[verb : verb + first.end(1)]
            return [sentence[: offset + found.start()], agreeing(sentence[start:stop], verbs + sentence[stop:])]
    return None


def gapped_predicate(sentence: Phrase) -> Split:
    """`Three had a complete response and one a partial one`; `in arm A were X, and in the control arm Y`."""
    verb = sentence.verb
    if not verb:
        return None
    counted = re.search(",?C(#)D", sentence.tags)
    if counted and sentence.tag(0) == "#" and verb < counted.start() and sentence.tag(verb + 1) == "D":
        second = sentence.part(counted, 1) + sentence[verb : verb + 1] + sentence[counted.end(1) :]
        return [sentence[: counted.start()], second]
    for found in re.finditer(",C(?=PDN)", sentence.tags):
        right = sentence[found.end() :]
        group, place = right.find(_GROUPS), sentence[:verb].find({right.word(0)})
        if group and place and sentence.word(verb - 1) in _GROUPS and verb < found.start() and right.verb is None:
            second = sentence[:place] + right[: group + 1] + sentence[verb : verb + 1] + right[group + 1 :].trimmed()
            return [sentence[: found.start()], second]
    return None


def parallel_items(sentence: Phrase) -> Split:
    """Items of the same build: `39% with A and 17% with B`, `A at 2 mg and B at 4 mg`."""
    verb = sentence.verb
    if verb is None or sentence.has({"respectively", "between"}):
        return None
    for found in re.finditer(rf"(,?[CK]|,)({NOUN_PHRASE}E?)?P", sentence.tags):
        joint, right = found.start(), sentence[found.end(1) :]
        start = _parallel_start(sentence[:joint], right, found) if joint > verb and right.verb is None else None
        if start is None or start <= verb or sentence[:start].negated or sentence[verb:start].has(_COLLECTIVE):
            continue
        if sentence.tag(start - 1) in ",:":
            return [sentence[:start], *counted_items(sentence[start:])]
        return [sentence[:joint], sentence[:start] + right]
    return None


def _parallel_start(left: Phrase, right: Phrase, found: re.Match[str]) -> int | None:
    """Where the item that `right` mirrors begins."""
    link = right.word(len(found[2] or ""))
    links = [at for at in range(len(left) - 1) if left.word(at) == link and left.tag(at) == "P"]
    if not found[2]:
        fits = links and "C" in found[1] and re.fullmatch(f"P{_ITEM}", right.tags)
        return links[-1] if fits else None
    if _is_counted(right):
        percent = right.word(right.tags.index("#")).endswith("%")
        counts = [each.start() for each in re.finditer(r"(?<![N#])N?#[N#(]*E?P", left.tags)]
        counts = [at for at in counts if _is_counted(left[at:]) and left[at : at + 2].has_percent == percent]
        mirrored = [at for at in counts if left.word(left.tags.index("P", at)) == link]
        return (mirrored or counts)[-1] if counts and (percent or mirrored) else None
    measured = re.match("N?#", right.tags[len(found[2]) + 1 :]) and "K" not in found[1]
    starts = [left.nouns_start(at) for at in links if left.tag(at - 1) in "N(" and re.match("N?#", left.tags[at + 1 :])]
    return starts[-1] if measured and starts and "O" not in left.tags[starts[-1] :] else None


def _is_counted(phrase: Phrase) -> bool:
    return phrase.tag(0) == "#" or (phrase.word(0) in lexicon.BOUNDS and phrase.tag(1) == "#")


def counted_items(phrase: Phrase) -> list[Phrase]:
    """`21 to A and 20 to B`, after a colon or in brackets."""
    cuts = [0, *(joint.start() for joint in re.finditer("(?:,?C|,|;)(?=#[NPE(])", phrase.tags)), len(phrase)]
    items = [phrase[start:stop].trimmed() for start, stop in pairwise(cuts)]
    return [_counted(item) for item in items]


def _counted(item: Phrase) -> Phrase:
    if item.verb is not None:
        return item
    if described := re.match(r"#N*\(?(?=E)", item.tags):
        return item[: described.end()] + fixed("were", "X") + item[described.end() :]
    if not (found := re.match(r"(#N?\(?)P", item.tags)) or item.word(found.end(1)) not in ("to", "in", "on"):
        return fixed("This included", "NV") + item
    verb = fixed("were assigned", "XE") if item.word(found.end(1)) == "to" else fixed("were", "X")
    return item[: found.end(1)] + verb + item[found.end(1) :]


def dosed_drugs(sentence: Phrase) -> Split:
    """`A 150 mg twice daily plus B 2 mg once daily`: each drug has its own dose."""
    verb = sentence.verb
    dosed = [
        at for at, word in enumerate(sentence.words) if is_drug(word) and re.match(r"\(?P?#", sentence.tags[at + 1 :])
    ]
    if verb is None or len(dosed) < 2 or dosed[0] < verb or sentence.negated or re.search("K|O(?!#)", sentence.tags):
        return None
    joints = [at for at in range(dosed[0], dosed[1]) if sentence.word(at) in ("and", "plus", "combined with", ",")]
    if not joints:
        return None
    return [sentence[: joints[-1]], sentence[: sentence.nouns_start(dosed[0])] + sentence[joints[-1] + 1 :]]


def plain_list(sentence: Phrase) -> Split:
    # Under a negation, "or" denies each item.
    joint = "[CO]" if sentence.has({"no", "not", "neither"}) else "C"
    for found in re.finditer(rf"{NOUN_PHRASE}(?:,{_ITEM})*,?({joint}){NOUN_PHRASE}", sentence.tags):
        start = sentence.nouns_start(found.start() + len(re.split("[,CO]", found[0])[0]))
        before, after = sentence[:start], sentence[found.end() :]
        items = items_of(sentence.retagged(found.start(1), "C")[start : found.end()])
        if (before + items[0][: found[1] == "O"]).negated != (found[1] == "O"):
            continue
        if found[1] == "C" and _attaches_high(before, items, after, found[0]):
            if claims := _spread_whole_objects(sentence, found.start(1)):
                return claims
        elif _can_spread(before, items, after):
            return _spread(before.frozen(), items, after.frozen())
    return None


def _attaches_high(before: Phrase, items: list[Phrase], after: Phrase, tags: str) -> bool:
    """Whether `B` in `X of A and B` stands beside X, and not beside A."""
    first, last = items[0], items[-1]
    if len(items) > 2 or before.tag(len(before) - 1) not in "PO(":
        return False
    unlike = (
        _is_counted(first) != _is_counted(last)
        or (last.tag(0) == "D" and first.tag(0) != "D")
        or (any(map(is_drug, last.words)) and not any(map(is_drug, first.words)))
    )
    unlike = unlike or last.word(0) == "then"
    mirrored = after.word(0) == before.word(len(before) - 1) and max(len(first), len(last)) > 1
    return (unlike or mirrored or ",C" in tags) and not re.search("[VEB]P$", before.tags)


def _spread_whole_objects(sentence: Phrase, joint: int) -> Split:
    verb = sentence.verb
    governor = re.search(r"[XVB](?:R?EP?)?(?=[DN#][^XVB]*$)", sentence.tags[:joint])
    if verb is None or not governor or governor.start() < verb or "W" in sentence.tags[verb:joint]:
        return None
    if sentence[verb:joint].has(_COLLECTIVE) or re.search("[,K]", sentence.tags[governor.end() : joint - 1]):
        return None
    return [sentence[:joint], sentence[: governor.end()] + sentence[joint + 1 :]]


def _can_spread(before: Phrase, items: list[Phrase], after: Phrase) -> bool:
    if before[-3:].has(_COLLECTIVE) or after[:1].has(_COLLECTIVE) or after.has({"respectively", "together"}):
        return False
    if before and ((before.verb is None and after.verb is not None) or re.search("[KO]$|O[DN#]*P$", before.tags)):
        return False
    if before.word(len(before) - 1) in ("in", "from", "at") and re.search("#N+P$", before.tags):
        return False
    if after[:4].has({"combination"}) and any(is_drug(word) for item in items for word in item.words):
        return False
    if (before + after).has({"combined with"}) and "#" in items[-1].tags + after.tags[:2]:
        return False
    if any(item.tags == "D" or (item.tag(0) == "R" and before.tags.endswith("P")) for item in items[1:]):
        return False
    if not before and after[:3].has(_COLLECTIVE | {"similar", "comparable", "correlated"}):
        return False
    if all(any(map(is_drug, item.words)) for item in items):
        governor = before.word(len(before) - 1)
        given_together = governor in ("of", "to", "with") and not before.has({"treated"})
        return not (given_together or after.tag(0) in "VK" or after.word(0) == "combined with" or "," in before.tags)
    # `BRAF and MEK inhibitors` share their noun.
    first, last = items[0][items[0].tag(0) == "D" :], items[-1]
    named = len(first) == 1 and len(last) > 1 and is_name(first.words[0]) and is_name(last.words[0])
    kinds = (
        last.head in _KINDS
        and len(last) > 1
        and all(len(item) == 1 for item in items[:-1])
        and before.tags.endswith("P")
    )
    amounts = all(re.fullmatch("#N?", item.tags) and item.head == last.head for item in items)
    return not (named and last.plural) and not kinds and not amounts


def _spread(before: Phrase, items: list[Phrase], after: Phrase) -> list[Phrase]:
    if items[0].word(0) in ("both", "neither"):
        items[0] = items[0][1:] if items[0].word(0) == "both" else items[0].retagged(0, "D", "no")
    if items[0].word(0) in _SHARED_DETERMINERS:
        items[1:] = [
            each if each.tag(0) == "D" or is_drug(each.words[0]) else items[0].inside()[:1] + each for each in items[1:]
        ]
    if not before and after.verb == 0:
        among = after.word(0) in ("were", "are") and after.tag(1) in "DN" and after[1:].plural
        return [agreeing(item, after[:1] + fixed("among", "P") + after[1:] if among else after) for item in items]
    verb = len(before) - 1
    things = not any(lexicon.ADJECTIVE.fullmatch(item.head) or _is_counted(item) for item in items)
    if before.word(verb) in ("were", "are") and things and before.head not in lexicon.PEOPLE | {"there"}:
        before = before.retagged(verb, "V", "included")
    return [before + item + after for item in items]


def bare_list(sentence: Phrase) -> Split:
    """`rash, fever, pain`: a list that has no conjunction, as a terse answer gives."""
    found = re.search(r"(?:^|(?<=[VX]))(N[N(]*(?:,N[N(]*)+)$", sentence.tags)
    if not found or sentence.negated:
        return None
    return [sentence[: found.start()] + item for item in items_of(sentence.part(found, 1))]
