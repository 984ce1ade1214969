"""The texts are invented, and the expected claims were written from them."""

import random
import re

import pytest
from support import read_jsonl, shared

from sumtrace import load_decomposer


def claims(text):
    return load_decomposer().decompose([text])[0]


CASES = {
    "Rash, fever and nausea were observed.": ["Rash was observed.", "Fever was observed.", "Nausea was observed."],
    "Velotinib reduced pain and improved sleep.": ["Velotinib reduced pain.", "Velotinib improved sleep."],
    "The study evaluated the safety and efficacy of velotinib.": [
        "The study evaluated the safety of velotinib.",
        "The study evaluated the efficacy of velotinib.",
    ],
    "Survival was 9.5 and 7.1 months in the surgery and control arms, respectively.": [
        "Survival was 9.5 months in the surgery arm.",
        "Survival was 7.1 months in the control arm.",
    ],
    "The response rate was 42.5% with velotinib vs. 14% with placebo.": [
        "The response rate was 42.5% with velotinib.",
        "The response rate was 14% with placebo.",
    ],
    "Rash occurred in 20% and fever in 8%.": ["Rash occurred in 20%.", "Fever occurred in 8%."],
    "Patients received velotinib 10 mg and darumimab 3 mg/kg.": [
        "Patients received velotinib 10 mg.",
        "Patients received darumimab 3 mg/kg.",
    ],
    "Velotinib was given at 10 mg every 3 weeks for 2 years.": [
        "Velotinib was given at 10 mg.",
        "Velotinib was given every 3 weeks.",
        "Velotinib was given for 2 years.",
    ],
    "Velotinib improved overall survival (HR 0.61, 95% CI 0.47-0.79).": [
        "Velotinib improved overall survival.",
        "The hazard ratio for overall survival was 0.61 (95% CI 0.47-0.79).",
    ],
    "No deaths or serious infections were reported.": [
        "No deaths were reported.",
        "No serious infections were reported.",
    ],
    "Velotinib improved response but not survival.": [
        "Velotinib improved response.",
        "Velotinib did not improve survival.",
    ],
    "The trial included 120 patients with thymic carcinoma.": [
        "The trial included 120 patients.",
        "The patients had thymic carcinoma.",
    ],
    "Side effects included:\n- Rash\n- Fever": ["Side effects included rash.", "Side effects included fever."],
    "1. Pain was reduced.\n2. Sleep was not affected.": ["Pain was reduced.", "Sleep was not affected."],
    "Pain was reduced. Pain was reduced.": ["Pain was reduced."],
}
WHOLE = [
    "Median survival was 12.1 months (95% CI, 8.3 to 15.9).",
    "No responses were seen in patients with brain metastases.",
    "Survival was shorter in patients with liver metastases.",
    "There was no difference between surgery and radiotherapy.",
    "The combination of velotinib and darumimab was safe.",
    "Patients received velotinib or placebo.",
    "Blood was drawn on days 1, 8 and 15.",
    "One hundred and twenty-six adults were included.",
    "I cannot help with that.",
]


@pytest.mark.parametrize("text", CASES)
def test_claims(text):
    assert claims(text) == claims(text.rstrip(".")) == CASES[text]


@pytest.mark.parametrize("text", WHOLE)
def test_what_a_split_would_falsify_stays_whole(text):
    assert claims(text) == [text]


def test_a_design_is_not_a_list():
    found = claims("This single-center, phase IB trial enrolled 20 adults.")
    assert found == [
        "The study was a phase IB trial.",
        "The study was a single-center trial.",
        "The trial enrolled 20 adults.",
    ]


def test_real_summaries_lose_and_gain_no_number():
    for row in read_jsonl(shared("tracsum/gold.jsonl")) + read_jsonl(shared("tracsum/predictions.jsonl")):
        found = claims(row["Summary"])
        assert len(set(found)) == len(found)
        assert set(re.findall(r"\d+", " ".join(found))) == set(re.findall(r"\d+", row["Summary"])), found


def test_scrambled_text_always_gives_claims():
    draw = random.Random(0)
    words = " ".join([*CASES, *WHOLE, "who which , ; : ( ) to with , and including randomized 1:1 compared"]).split()
    for _ in range(3000):
        start = draw.randrange(len(words))
        text = " ".join(words[start : start + draw.randrange(9)] + draw.choices(words, k=draw.randrange(1, 12)))
        assert 1 <= len(claims(text)) < 100, text
