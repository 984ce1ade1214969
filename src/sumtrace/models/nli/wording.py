"""What the words alone say about a pair: guards that rule entailment out, and evidence for calibration."""

import re
import unicodedata
from typing import NamedTuple

from sumtrace.models.nli.abbreviations import in_terms_of, spell_out_shorthand
from sumtrace.models.nli.quantities import unsupported_quantities, with_digits
from sumtrace.text.clinical_words import is_drug

# Function words, and the words that a decomposer adds to make a fragment a sentence.
_FRAME = frozenset(
    "a an the this that these those there their its it they of in on at by for with to from as and or is are was "
    "were be been being has have had do does did which who among study studies trial patient patients participant "
    "participants subjects include included includes involve involved involves use used uses given administered "
    "received receive treatment treated aim aims aimed results came comparison".split()
)
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | {"’": "'", "·": "."})
_NEGATION = re.compile(r"\b(?:no|not|never|none|neither|nor|without|failed)\b|n't", re.IGNORECASE)


class Wording(NamedTuple):
    """A pair as the model reads it. `missing` counts the claim's content words that the premise lacks."""

    premise: str
    claim: str
    ruled_out: bool
    missing: int
    coverage: float
    same_polarity: bool


def normalize(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", text).translate(_DASHES).split())
    return with_digits(spell_out_shorthand(text))


def _stems(text: str) -> set[str]:
    """The first letters of a word stand for it, which also evens out most British spellings."""
    words = re.findall(r"\d+(?:\.\d+)?|[^\W\d_]+", text.lower())
    return {re.sub("ae|oe", "e", word).removesuffix("s")[:5] for word in words if word not in _FRAME}


def _lacks_drug(premise: str, claim: str) -> bool:
    """A drug that the premise does not name, in full or by its first letters."""
    squeezed = re.sub(r"[\W_]", "", premise.lower())
    capitals = [word.lower() for word in re.findall(r"[A-Z][A-Za-z]{2,3}(?![a-z])", premise)]
    drugs = [re.sub(r"\W", "", word.lower()) for word in re.findall(r"[A-Z]+-\d+\w*|\w+", claim) if is_drug(word)]
    return any(
        drug[:-1] not in squeezed and not drug.startswith(tuple(capitals)) and drug != "placebo" for drug in drugs
    )


def read_pair(premise: str, claim: str) -> Wording:
    premise = normalize(premise)
    claim = in_terms_of(premise, normalize(claim))
    wanted = _stems(claim)
    missing = len(wanted - _stems(premise))
    return Wording(
        premise,
        claim,
        ruled_out=bool(unsupported_quantities(premise, claim)) or _lacks_drug(premise, claim),
        missing=missing,
        coverage=1 - missing / max(len(wanted), 1),
        same_polarity=bool(_NEGATION.search(premise)) == bool(_NEGATION.search(claim)),
    )
