import json

import pytest
from fakes import completion, fake_server, gold_row
from support import EXAMPLE, read_jsonl, refusal, run, run_json, shared, write_jsonl

from sumtrace import score_tracsum
from sumtrace.calibration.run import is_for_tuning

GOLD = EXAMPLE / "gold.jsonl"


def dry_run(*flags):
    return [json.loads(line) for line in run("generate", "tracsum", GOLD, "--dry-run", *flags).stdout.splitlines()]


def ask(tmp_path, replies, *flags):
    data, replies = write_jsonl(tmp_path / "gold", [gold_row("Unknown", ())]), list(replies)
    with fake_server(lambda body: replies.pop(0)) as (url, requests):
        run("generate", "tracsum", data, "--model", "openai:m", "--base-url", url, "--out", tmp_path / "out", *flags)
    return read_jsonl(tmp_path / "out")[0], [body["messages"][0]["content"] for body in requests]


def test_the_prompt_has_the_sentences_the_aspect_and_the_rule_but_no_gold():
    first = dry_run("--limit", "1")[0]
    assert first["id"] == "invented-1:a"
    assert all(part in first["input"] for part in ("[0] Gout flares", "the study's objective", "Unknown", "Null"))
    assert read_jsonl(GOLD)[0]["Summary"] not in first["input"]


def test_shots_never_come_from_the_abstract_asked_about():
    gold = read_jsonl(GOLD)
    for row, asked in zip(gold, dry_run("--shots", "2", "--shots-from", GOLD), strict=True):
        assert asked["input"].count(row["Document"][0]) == 1 and asked["input"].count("[0] ") == 3
    assert "other than" in refusal("generate", "tracsum", GOLD, "--dry-run", "--shots", "3", "--shots-from", GOLD)


def test_your_own_prompt(tmp_path):
    (tmp_path / "prompt").write_text('{aspect}: {"json": 1} {sentences}', encoding="utf-16")
    assert dry_run("--prompt", tmp_path / "prompt")[0]["input"].startswith('Aims: {"json": 1} [0] Gout')
    (tmp_path / "prompt").write_text("Summarize {aspect}.")
    assert "{sentences}" in refusal("generate", "tracsum", GOLD, "--dry-run", "--prompt", tmp_path / "prompt")


@pytest.mark.parametrize("reply", [completion("I cannot say."), completion("Summary: Rash was", finish="length")])
def test_an_unreadable_reply_is_kept_and_scores_as_empty(reply, tmp_path):
    row, _ = ask(tmp_path, [reply])
    assert (row["Summary"], row["raw"]) == ("", reply[1]["choices"][0]["message"]["content"])
    result = run_json("tracsum", tmp_path / "gold", tmp_path / "out", "--judge", "none")
    assert (result["counts"]["empty"], result["counts"]["unreadable"], result["scores"]["citation_f1"]) == (1, 1, 0)


@pytest.mark.parametrize("flags", [[], ["--full-abstract"]])
def test_track_then_sum(flags, tmp_path):
    replies = [completion("Citations: [2, 4]"), completion("Summary: Two and four.")]
    row, prompts = ask(tmp_path, replies, "--strategy", "track-then-sum", *flags)
    assert (row["Summary"], row["Indexes"]) == ("Two and four.", [2, 4])
    assert "Sentence 4." in prompts[1] and ("Sentence 3." in prompts[1]) == bool(flags)


def test_track_then_sum_says_unknown_if_it_picks_nothing(tmp_path):
    row, prompts = ask(tmp_path, [completion("Citations: Null")], "--strategy", "track-then-sum")
    assert (row["Summary"], row["Indexes"], len(prompts)) == ("Unknown", [], 1)


def test_a_plain_abstract_is_asked_every_aspect(tmp_path):
    (tmp_path / "abstracts.txt").write_text(" ".join(read_jsonl(GOLD)[7]["Document"]) + "\n")
    run("generate", "tracsum", tmp_path / "abstracts.txt", "--model", "extractive", "--out", tmp_path / "out")
    rows = {row["Aspect"]: row for row in read_jsonl(tmp_path / "out")}
    assert list(rows) == list("aiopmds")
    assert 1 in rows["a"]["Indexes"] and rows["s"]["Summary"] == rows["m"]["Summary"] == "Unknown"


def test_extractive_reaches_its_target_on_held_out_abstracts(tmp_path):
    gold = write_jsonl(
        tmp_path / "gold", [row for row in read_jsonl(shared("tracsum/gold.jsonl")) if not is_for_tuning(row["PMID"])]
    )
    run("generate", "tracsum", gold, "--model", "extractive", "--out", tmp_path / "out")
    assert score_tracsum(gold=gold, predictions=tmp_path / "out", judge="none").scores["citation_f1"] >= 0.6
