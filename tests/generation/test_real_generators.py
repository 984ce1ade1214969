import json

import pytest
from support import EXAMPLE, read_jsonl, run, run_json, shared

pytestmark = pytest.mark.slow
CHAT = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"


def test_an_encoder_decoder_equals_transformers_called_directly(tmp_path):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    name = "google/flan-t5-small"
    command = ["generate", "longdoc", shared("longdoc/pubmed/val.txt"), "--model", f"hf:{name}", "--limit", "1"]
    outcome = run(*command, "--out", tmp_path / "out")
    assert "on 1 row: the model's window cut the input" in outcome.stderr
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForSeq2SeqLM.from_pretrained(name)
    for line, row in zip(run(*command, "--dry-run").stdout.splitlines(), read_jsonl(tmp_path / "out"), strict=True):
        tokens = tokenizer(json.loads(line)["input"], truncation=True, return_tensors="pt")
        direct = model.generate(**tokens, num_beams=4, max_new_tokens=210)[0]
        assert row["summary"] and row["raw"] == tokenizer.decode(direct, skip_special_tokens=True)


@pytest.mark.parametrize("served", [False, True])
def test_a_chat_model_on_both_benchmarks(served, request, tmp_path):
    model = (
        ["--model", "openai:smol", "--base-url", request.getfixturevalue("llama_url")] if served else ["--model", CHAT]
    )
    flags = [*model, "--limit", "2", "--max-new-tokens", "40"]
    assert run("generate", "longdoc", EXAMPLE / "papers.jsonl", *flags, "--out", tmp_path / "long").exit_code == 0
    rouge = run_json("rouge", EXAMPLE / "papers.jsonl", tmp_path / "long", "--missing", "skip")
    assert rouge["scores"]["rouge1"] > 10
    assert any("no beam search" in each for each in rouge["generation"]["departures"]) == served
    assert run("generate", "tracsum", EXAMPLE / "gold.jsonl", *flags, "--out", tmp_path / "trac").exit_code == 0
    assert all(row["raw"].strip() for row in read_jsonl(tmp_path / "trac"))
    tracsum = run_json("tracsum", EXAMPLE / "gold.jsonl", tmp_path / "trac", "--missing", "skip", "--judge", "none")
    assert tracsum["counts"]["rows"] == 2
