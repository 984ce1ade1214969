import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumtrace.records import Answer
from sumtrace.text.answers import is_unknown
from sumtrace.text.replies import parse_picked, parse_reply


@pytest.mark.parametrize(
    "reply",
    [
        '{"summary": "Rash was rare.", "citations": [1, 2]}',
        'Here you go:\n```json\n{"Summary": "Rash was rare.", "Indexes": "1-2"}\n```',
        "{'summary': 'Rash was rare.', 'citations': [1, 2],}",
        "Summary: Rash was rare. Citations: [1, 2]",
        "**Summary:** Rash was rare.\n\n**Citations:** [1], [2]\n\nSentence 3 was not used.",
        "Citations: 1 and 2\nSummary: Rash was rare.",
        "### Summary\nRash was rare.\n### Citations\n- [1] The first.\n- [2] The second.",
        "Rash was rare [1-2].",
        "Rash was rare. [1][2]",
        "Rash was rare. (Citations: Sentences 1, 2)",
        "<think>Summary: Unknown</think>Summary: Rash was rare.\nCitations: [1, 2]",
        "Citations: [7]?</think>\nSummary: Rash was rare.\nCitations: [1, 2]",
    ],
)
def test_answers(reply):
    assert parse_reply(reply, range(9)) == Answer("Rash was rare.", (1, 2))


@pytest.mark.parametrize(
    "reply",
    ["Unknown", "Unknown, Null", "Summary: Unknown.\nCitations: Null", '{"summary": "unknown", "citations": Null}'],
)
def test_unknown(reply):
    assert parse_reply(reply, range(9)) == Answer("Unknown")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Null",
        "I cannot help.",
        "<think>Unknown",
        '{"summary": "Rash wa',
        '{"summary": null}',
        "Citations: [1]",
        "Summary: Rash.\nCitations: the first",
    ],
)
def test_unreadable(reply):
    assert parse_reply(reply, range(9)) is None


@pytest.mark.parametrize(
    ("reply", "picked"),
    [
        ("Citations: [1, 2]", (1, 2)),
        ("3", (3,)),
        ('{"indexes": [4]}', (4,)),
        ("Citations: Null", ()),
        ("", None),
        ("No idea", None),
    ],
)
def test_picked_sentences(reply, picked):
    assert parse_picked(reply) == picked


PIECES = [
    '{"summary": ',
    '"citations": ',
    "Summary:",
    "Citations:",
    "```",
    "<think>",
    "</think>",
    "Null",
    "[2]",
    "1-3",
    "Rash",
    *"{}[]\"',\n *",
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_fuzzed_replies_never_become_unknown(reply):
    answer = parse_reply(reply, range(9))
    assert answer is None or (answer.summary.strip() and not is_unknown(answer.summary))
    assert all(isinstance(index, int) for index in parse_picked(reply) or ())
