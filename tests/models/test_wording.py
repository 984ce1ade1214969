import pytest

from sumtrace.models.nli.abbreviations import in_terms_of
from sumtrace.models.nli.quantities import with_digits
from sumtrace.models.nli.windows import windows
from sumtrace.models.nli.wording import read_pair


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Five hundred seventy-seven", "577"),
        ("one thousand two hundred and six", "1206"),
        ("two three-week cycles", "2 3-week cycles"),
        ("twelve per cent of someone's", "12% of someone's"),
        ("phase Ib/II, stage IV", "phase 1b/2, stage IV"),
        ("1.5 million, or 15 × 10^5", "1500000, or 1500000"),
    ],
)
def test_numbers_in_words(text, expected):
    assert with_digits(text) == expected


def test_no_guard_rules_out_an_entailed_pair(clinical_pairs):
    assert [claim for _, label, premise, claim in clinical_pairs if label and read_pair(premise, claim).ruled_out] == []


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("It took 12 weeks.", "It took 12 months."),
        ("The dose was 3 mg/kg.", "The dose was 3 mg."),
        ("248 took part.", "284 took part."),
        ("They took velotinib.", "They took darumimab."),
        ("It was 42% with velotinib and 14% with placebo.", "It was 14% with velotinib."),
    ],
)
def test_guards(premise, claim):
    assert read_pair(premise, claim).ruled_out


def test_an_abbreviation_that_the_abstract_defines():
    abstract = "We gave talimogene laherparepvec (T-VEC) to all."
    assert (
        in_terms_of("They got talimogene laherparepvec.", "T-VEC was given.", abstract)
        == "talimogene laherparepvec was given."
    )
    assert in_terms_of("They got T-VEC.", "Talimogene laherparepvec was given.", abstract) == "T-VEC was given."


@pytest.mark.parametrize("length", [5, 10, 11, 97])
def test_windows_show_every_passage_of_half_their_size(length):
    parts = windows(range(length), 10)
    assert all(len(part) <= 10 for part in parts)
    assert all(any(start in part and start + 4 in part for part in parts) for start in range(length - 4))
