import socket

import pytest
from pytest import approx
from support import EXAMPLE, refusal, run, run_json, shared, write_jsonl
from texts import awkward_pairs

from sumtrace import InputError, score_rouge


def score(summary, reference, **options):
    return score_rouge(summaries=[summary], references=[reference], **options)


@pytest.mark.parametrize("protocol", ["spacy", "google", "perl"])
@pytest.mark.parametrize(
    "summary",
    [
        "pain eased\nthe dose fell",
        "pain eased\r\nthe dose fell\r\n",
        ["pain eased", "the dose fell"],
        "['pain eased', 'the dose fell']",
        "<s> pain eased<n> the dose fell</s><pad>",
        "<S> pain eased </S> <S> the dose fell </S>",
        "<t> pain eased </t> <t> the dose fell </t>",
        "<think>the dose\nfell</think>pain eased\nthe dose fell",
    ],
)
def test_sentence_marks(summary, protocol, tmp_path):
    pairs = write_jsonl(tmp_path / "pairs.jsonl", [{"summary": summary, "reference": "the dose fell\npain eased"}])
    result = run_json("rouge", pairs, "--protocol", protocol)
    assert (result["scores"]["rougeL"], result["scores"]["rougeLsum"]) == approx((60, 100))
    assert result["counts"].get("reasoning", 0) == ("<think>" in summary)


def test_unmarked_sentences_follow_the_protocol():
    texts = "pain eased . the dose fell .", "the dose fell . pain eased ."
    assert score(*texts).scores["rougeLsum"] == score(*texts, protocol="perl").scores["rougeLsum"] == approx(100)
    google = score(*texts, protocol="google")
    assert google.scores["rougeLsum"] == approx(60)
    assert "rougeLsum equals rougeL" in google.warnings[0]
    # A list of one item is one sentence, but a final line break marks nothing.
    assert score(*([text] for text in texts), protocol="perl").scores["rougeLsum"] == approx(60)
    assert score(*(text + "\n" for text in texts), protocol="perl").scores["rougeLsum"] == approx(100)


def test_stemming_changes_the_score_and_the_signature():
    plain, stemmed = (
        score("tumors shrinking", "tumor shrinks", protocol="google", stem=stem) for stem in (False, True)
    )
    assert (plain.scores["rouge1"], stemmed.scores["rouge1"]) == (0, 100)
    assert plain.signature != stemmed.signature


def test_counts_are_clipped():
    scores = score("pain pain pain", "pain eased").scores
    assert (scores["rouge1_precision"], scores["rouge1_recall"]) == approx((100 / 3, 50))


def test_dropped_letters_are_warned_of():
    spacy, google = (score("α blocker", "β blocker", protocol=protocol) for protocol in ("spacy", "google"))
    assert (spacy.scores["rouge1"], spacy.warnings) == (50, [])
    assert (google.scores["rouge1"], google.counts["dropped_letters"]) == (100, 1)
    assert "dropped" in google.warnings[0]


def test_a_less_than_sign_is_text():
    assert score("p < 0.05 and q > 1", "x").rows[0].summary_length == 7


def test_punctuation_and_empty_summaries_are_listed_and_stay_in_the_mean():
    result = score_rouge(summaries=["pain", ".", " ", "<think>cut off"], references=["pain"] * 4, protocol="google")
    assert result.scores["rouge1"] == 25
    assert (result.counts["no_words"], result.counts["empty"]) == (1, 2)
    assert any("punctuation" in warning and "(2)" in warning for warning in result.warnings)


@pytest.mark.parametrize("words", [3000, 20_000])
def test_long_texts(words):
    tokens = [f"w{number % 997}" for number in range(words)]
    scores = score(" ".join(tokens[::2]) + "\nend", " ".join(tokens), protocol="google").scores
    assert scores["rougeL_recall"] == scores["rougeLsum_recall"] == approx(50)


@pytest.mark.parametrize(
    ("text", "protocol"), [("a " * 1_000_001, "google"), ("!" * 100_001, "spacy")], ids=["tokens", "chunk"]
)
def test_a_text_past_the_limit_is_refused(text, protocol):
    with pytest.raises(InputError, match=r"Row 1 .*1,000,000 tokens"):
        score(text, "a", protocol=protocol)


def test_each_key_takes_its_best_reference_in_any_order():
    references = ["d c b a", "a b x y", "a b c d e f g h"]
    results = [score_rouge(summaries=["a b c d"], reference_sets=[order]) for order in (references, references[::-1])]
    assert results[0].scores == results[1].scores
    assert (results[0].scores["rouge1"], results[0].scores["rouge2"]) == approx((100, 60))
    assert results[0].rows[0].reference == "d c b a"


def test_row_order_threads_and_reruns_change_no_digit():
    summaries, references = map(list, zip(*awkward_pairs(700), strict=True))
    first = score_rouge(summaries=summaries, references=references)
    assert first.to_dict() == score_rouge(summaries=summaries, references=references, jobs=3).to_dict()
    backwards = score_rouge(summaries=summaries[::-1], references=references[::-1])
    assert (first.scores, first.intervals) == (backwards.scores, backwards.intervals)


def test_max_tokens_and_metrics():
    result = score_rouge(summaries=["a b\nc d", "a"], references=["a b c d"] * 2, max_tokens=3, metrics=["rougeLsum"])
    assert list(result.scores) == ["rougeLsum", "rougeLsum_precision", "rougeLsum_recall"]
    assert (result.rows[0].scores["rougeLsum_recall"], result.counts["cut"]) == (75, 1)
    assert "max-tokens:3" in result.signature


def test_copied_share():
    row = score("a b c a x", "a", articles=["a b c d"]).rows[0]
    assert row.copied == approx({"1": 4 / 5, "2": 2 / 4, "3": 1 / 3})
    assert (row.summary_length, row.reference_length) == (5, 1)


def test_no_network_is_needed(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert score("pain eased", "pain eased").scores["rouge1"] == 100


def test_every_protocol_in_one_table():
    table = run("rouge", shared("longdoc/memsum_outputs.jsonl"), "--protocol", "all").stdout
    rows = [" ".join(line.split()) for line in table.splitlines()]
    for start in ("spacy 50.14", "google 47.57", "google --stem 49.64", "perl 47.57", "perl --stem 49.80"):
        assert any(row.startswith(start) for row in rows)


def test_raw_model_output_scores_with_the_field_flags_alone():
    path = shared("longdoc/longeval_outputs.jsonl")
    assert "--summary-field" in refusal("rouge", path)
    result = run_json("rouge", path, "--reference-field", "human", "--summary-field", "bigbird_pegasus")
    assert result["counts"]["rows"] == 50
    assert result["copied"]["1"] > result["copied"]["2"] > result["copied"]["3"] > 0


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--stem"], "does not stem"),
        (["--metrics", "bleu"], "rougeLsum"),
        (["--shard", "0/2"], "I from 1 to N"),
        (["--fail-under", "rouge1"], "such as rouge1=40"),
        (["--protocol", "all", "--out", "run.json"], "name one"),
    ],
)
def test_usage_errors(flags, message):
    assert message in refusal("rouge", EXAMPLE / "papers.jsonl", EXAMPLE / "summaries.jsonl", *flags)
