"""Words of clinical prose that both the decomposer and the judge must know."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)
}
SCALE_WORDS = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

# Stems that the WHO reserves for drug classes, and codes of the kind that drugs have before they are named.
_DRUG = re.compile(
    r"[a-z]{2,}(?:mab|nib|lisib|parib|ciclib|degib|zomib|rasib|platin|taxel|rubicin|mycin|micin|cillin|cycline"
    r"|floxacin|conazole|prazole|statin|sartan|pril|olol|dipine|gliptin|gliflozin|glutide|formin|parin|xaban"
    r"|gatran|grel|farin|vir|leukin|feron|cept|fusp|vec|leucel|limus|lutamide|trozole|xifen|citabine|uracil"
    r"|trexate|bazine|lomide|domide|mustine|tecan|poside|sone|olone|azepam|oxetine|profen|caine|setron|coxib)"
    r"|aspirin|insulin|morphine|paracetamol|acetaminophen|placebo"
)
_DRUG_CODE = re.compile(r"[A-Z]{2,5}-?\d{3,}[A-Z]?")
_NOT_DRUGS = {"concept", "except", "accept", "intercept", "precept", "april"}


def is_drug(word: str) -> bool:
    lower = word.lower()
    return bool((_DRUG.fullmatch(lower) and lower not in _NOT_DRUGS) or _DRUG_CODE.fullmatch(word))
