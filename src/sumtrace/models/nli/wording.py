"""What the words alone say about a pair: guards that rule entailment out, and evidence for calibration."""

import re
import unicodedata
from typing import NamedTuple

from sumtrace.models.nli.abbreviations import in_terms_of, spell_out_shorthand
from sumtrace.models.nli.quantities import quantities, unsupported_quantities, with_digits
from sumtrace.text.clinical_words import is_drug

# Function words, and the words that a decomposer adds to make a fragment a sentence.
_FRAME = frozenset(
    "a an the this that these those there their its it they of in on at by for with to from as and or is are was "
    "were be been being has have had do does did which who among study studies trial patient patients participant "
    "participants subjects include included includes involve involved involves use used uses given administered "
    "received receive treatment treated aim aims aimed results came comparison group data therapy".split()
)
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | {"’": "'", "·": "."})
_DRUG_LIKE = re.compile(r"[A-Z]+-\d+\w*|\w+")
_GENE = re.compile(r"\b([A-Z]{3,}[A-Z\d-]*?)[- ](?:muta|positive|negative|deficient|amplified)")
_END_POINTS = {
    "overall": re.compile(r"\bm?OS\b|[Oo]verall\b.{0,40}survival"),
    "free": re.compile(r"\bm?(?:P|R|D|E|DM)FS\b|[- ]free\b.{0,40}survival"),
}
_PLAIN_SURVIVAL = re.compile(r"(?<!free )(?<!verall )survival|alive|death|relapse(?![- ]free)")
_PART_END = re.compile(r"[,;.] (?![^(]*\))| (?:and|or|versus|vs\.?|compared|than|while|whereas|but) ")


class Wording(NamedTuple):
    """A pair as the model reads it. `coverage` is the share of the claim's content words that the premise has."""

    premise: str
    claim: str
    ruled_out: bool
    coverage: float


def normalize(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).translate(_DASHES).split())
    return with_digits(spell_out_shorthand(text))


def _stems(text: str) -> set[str]:
    """The first letters of a word stand for it, which also evens out most British spellings."""
    words = re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+", text.lower())
    return {re.sub("ae|oe", "e", word).removesuffix("s")[:5] for word in words if word not in _FRAME}


def _lacks_name(premise: str, claim: str) -> bool:
    """A drug or a gene that the premise does not name, in full or by its first letters."""
    squeezed = re.sub(r"[\W_]", "", premise.lower())
    capitals = [word.lower() for word in re.findall(r"[A-Z][A-Za-z]{2,3}(?![a-z])", premise)]
    drugs = [drug.replace("-", "") for drug in _drugs(claim)]
    genes = [gene.lower().replace("-", "") for gene in _GENE.findall(claim)]
    return any(gene[:4] not in squeezed for gene in genes) or any(
        drug[:-1] not in squeezed and not drug.startswith(tuple(capitals)) and drug != "placebo" for drug in drugs
    )


def _swaps_arms(premise: str, claim: str) -> bool:
    """The premise gives the claim's number to another drug, and gives the claim's drug another number."""
    if "respectively" in premise or "respectively" in claim:
        return False
    stated = [(_drugs(part), _values(part)) for part in _PART_END.split(premise)]
    for part in _PART_END.split(claim):
        drugs, values = _drugs(part), _values(part)
        ours = [known for named, known in stated if named & drugs]
        for value in values if drugs and ours and all(ours) else ():
            holders = [named for named, known in stated if value in known]
            kinds = {unit for known in ours for _, unit in known}
            if holders and value[1] in kinds and all(named and not named & drugs for named in holders):
                return True
    return False


def _swaps_end_point(premise: str, claim: str) -> bool:
    """The model takes one kind of survival for another, which share most of their words."""
    stated, wanted = (
        {name for name, pattern in _END_POINTS.items() if pattern.search(text)} for text in (premise, claim)
    )
    return bool(stated and wanted) and not stated & wanted and not _PLAIN_SURVIVAL.search(premise)


def _drugs(text: str) -> set[str]:
    return {word.lower() for word in _DRUG_LIKE.findall(text) if is_drug(word)}


def _values(text: str) -> set[tuple[float, object]]:
    return {(each.value, each.unit) for each in quantities(text) if each.unit or each.value.is_integer()}


def read_pair(premise: str, claim: str) -> Wording:
    premise = normalize(premise)
    claim = in_terms_of(premise, normalize(claim))
    wanted = _stems(claim)
    missing = len(wanted - _stems(premise))
    return Wording(
        premise,
        claim,
        ruled_out=bool(unsupported_quantities(premise, claim))
        or _lacks_name(premise, claim)
        or _swaps_arms(premise, claim)
        or _swaps_end_point(premise, claim),
        coverage=1 - missing / max(len(wanted), 1),
    )
