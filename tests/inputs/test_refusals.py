import contextlib
import gzip
import json

import pytest
from fakes import answer_row, gold_row
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLE, refusal, write_jsonl

from sumtrace import InputError, score_rouge, score_tracsum
from sumtrace.files import atomic_writer

GOOD = b'{"id": 1, "reference": "a", "summary": "b"}\n'
BAD = {
    "html": (b"\n<!DOCTYPE html><html>", "is an HTML page"),
    "lfs": (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"),
    "pdf": (b"%PDF-1.7", "PDF"),
    "empty": (b"\n", "is empty"),
    "cut off": (GOOD + b'{"id": 2, "reference": "a", "summ', "line 2: the last row is cut off"),
    "cut-off array": (b"[" + GOOD, "cut off"),
    "cut-off gzip": (gzip.compress(GOOD * 9)[:-9], "cut-off archive"),
    "cut-off csv": (b'reference,summary\na,b\nc,"d', "line 3: the row is cut off"),
    "broken line": (GOOD + b'{"id": 2, "reference": "a" "summary": "b"}\n' + GOOD, "line 2: the row is not valid JSON"),
    "broken first line": (b"oops\n" + GOOD, "line 1: the row is not valid JSON"),
    "printed dict": (b"{'reference': 'a'}\n", "json.dumps"),
    "no summary": (
        GOOD + b'{"id": 2, "reference": "a", "note": "b"}\n',
        "line 2: the row has no summary field. It has: id, reference, note",
    ),
    "two summaries": (b'{"reference": "a", "summary": "b", "output": "c"}\n', "--summary-field"),
    "repeated id": (GOOD * 2, "line 2: the id '1' is repeated"),
    "repeated key": (b'{"7": {"ref": "a", "pred": "b"}, "7": {"ref": "a", "pred": "c"}}', "'7' appears twice"),
    "an object as text": (b'{"reference": "a", "summary": {"x": 1}}\n', "text or a list of sentences"),
    "stray comma": (b"reference,summary\na,b\na,b,c\n", "line 3: the header has 2 columns"),
    "no header": (b"1\tone text\n2\tanother\n", "header row"),
    "mixed encodings": (GOOD + '{"summary": "é'.encode() + b'\xe9"}\n', "line 2: the text is cut off, or neither"),
    "nesting": (b'{"summary": ' + b"[" * 101 + b"]" * 101 + b"}", "100 levels"),
    "deep nesting": (b"[" * 100_000, "100 levels"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_files(name, tmp_path):
    (tmp_path / "test.jsonl").write_bytes(BAD[name][0])
    message = refusal("rouge", tmp_path / "test.jsonl", "--protocol", "google")
    assert "test.jsonl" in message and BAD[name][1] in message


@pytest.mark.parametrize("start", [b"", b'{"summary": "'])
def test_size_limits(start):
    assert "longer than the limit" in refusal("rouge", "-", stdin=start + b"a" * (66 << 20))
    assert "unpacks past the limit" in refusal(
        "rouge", "-", stdin=gzip.compress(start) + gzip.compress(b"\n" * (8 << 20)) * 20
    )


def test_files_that_do_not_belong_together(tmp_path):
    papers, summaries = EXAMPLE / "papers.jsonl", EXAMPLE / "summaries.jsonl"
    assert "swapped" in refusal("rouge", summaries, papers)
    assert "nowhere.jsonl" in refusal("rouge", papers, tmp_path / "nowhere.jsonl")
    others = write_jsonl(tmp_path / "others", [{"id": number, "summary": "a"} for number in range(3)])
    assert "--by-position" in refusal("rouge", papers, others)
    one = write_jsonl(tmp_path / "one", [{"id": "invented-b", "summary": "a"}])
    assert "invented-a, invented-c" in refusal("rouge", papers, one)


@pytest.mark.parametrize(
    ("gold", "answer", "message"),
    [
        (gold_row(), answer_row(indexes="3-Jan"), "format the column as text"),
        (gold_row(), answer_row(indexes=1.2), "sentence numbers"),
        (gold_row(), answer_row(aspect="x"), "not an aspect"),
        (gold_row(), {"PMID": "2", "Summary": "x"}, "by position it meets 1:a"),
        (gold_row(indexes=[13]), answer_row(), "count from 0"),
        (gold_row(document="One sentence. And another."), answer_row(), "list of sentences"),
    ],
)
def test_bad_tracsum_rows(gold, answer, message):
    with pytest.raises(InputError, match=f"row 1: .*{message}"):
        score_tracsum(gold=[gold], predictions=[answer], judge="none")


def test_output_is_checked_first_and_never_replaces_an_input(tmp_path):
    (tmp_path / "pairs").write_bytes(GOOD)
    (tmp_path / "link").symlink_to(tmp_path / "pairs")
    assert "would replace" in refusal("rouge", tmp_path / "pairs", "--out", tmp_path / "link")
    assert "no folder" in refusal("rouge", tmp_path / "absent", "--out", tmp_path / "no" / "run.json")
    with contextlib.suppress(KeyboardInterrupt), atomic_writer(tmp_path / "pairs") as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert {path.read_bytes() for path in tmp_path.iterdir()} == {GOOD}


NAMES = st.sampled_from("id PMID Aspect Summary summary reference references Document Indexes text data a s".split())
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | NAMES | st.just("\ud800 ['a']"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=6),
    max_leaves=12,
)
SEEDS = [GOOD, b'id;reference;summary\r\n1;a;"b\nc"\r\n', gzip.compress(GOOD), json.dumps([answer_row()]).encode()]


def scores_or_refuses(content, path):
    """Any exception but InputError fails the test."""
    path.write_bytes(content)
    for score in (
        lambda: score_rouge(pairs=path, protocol="google"),
        lambda: score_rouge(references=path, summaries=path),
        lambda: score_tracsum(gold=[gold_row()], predictions=path, judge="none"),
        lambda: score_tracsum(gold=path, predictions=[answer_row()], judge="none"),
    ):
        with contextlib.suppress(InputError):
            result = score()
            assert result.counts["rows"] >= 1
            assert all(0 <= value <= 100 for value in result.scores.values())


@settings(max_examples=300)
@given(VALUES, st.dictionaries(NAMES, VALUES, max_size=2))
def test_fuzzed_values(tmp_path, value, changes):
    for document in (value, gold_row() | changes, json.loads(GOOD) | changes):
        scores_or_refuses(json.dumps(document).encode(), tmp_path / "data.json")


@settings(max_examples=500)
@given(st.sampled_from(SEEDS), st.integers(0, 60), st.integers(0, 5), st.binary(max_size=4))
def test_fuzzed_bytes(tmp_path, seed, at, dropped, added):
    scores_or_refuses(seed[:at] + added + seed[at + dropped :], tmp_path / "data.csv")
