import json

import pytest
from fakes import completion, failure, fake_server
from peers import spacy_sentences
from support import EXAMPLE, read_jsonl, refusal, run, run_json, shared, write_jsonl

PAPERS = EXAMPLE / "papers.jsonl"
NAMES = ["Highlights", "1. Introduction", "Methods", "Results", "Discussion", "Conclusions", "Acknowledgements"]


def length(text):
    return sum(map(len, spacy_sentences(text)))


def inputs(data, *flags):
    return [
        json.loads(line)["input"] for line in run("generate", "longdoc", data, "--dry-run", *flags).stdout.splitlines()
    ]


def generate(data, model, out, *flags):
    return run("generate", "longdoc", data, "--model", model, "--out", out, *flags)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], {"a": 500, "b": 500, "c": 500, "d": 500}),
        (["--sections", "discourse"], {"b": 500, "c": 500, "d": 500, "f": 500}),
        (["--max-sections", "3", "--max-section-tokens", "10", "--max-input-tokens", "25"], {"a": 10, "b": 10, "c": 5}),
    ],
)
def test_the_input_rule(flags, expected, tmp_path):
    sections = [[" ".join([word] * 90)] * 7 for word in "abcdefg"]
    row = {"article_id": "x", "abstract_text": ["<S> secret </S>"], "section_names": NAMES, "sections": sections}
    words = inputs(write_jsonl(tmp_path / "data", [row]), *flags)[0].split()
    assert {word: words.count(word) for word in set(words)} == expected


def test_an_article_without_sections_or_ids_or_text(tmp_path):
    data = write_jsonl(tmp_path / "data", [{"article": text, "abstract": "a, b"} for text in ("", "a, b " * 1000)])
    assert [length(text) for text in inputs(data)] == [0, 2000]
    assert "1 row had no text" in generate(data, "lead", tmp_path / "out", "--shard", "1/2").stderr
    generate(data, "lead", tmp_path / "out")
    write_jsonl(tmp_path / "out", read_jsonl(tmp_path / "out")[::-1])
    result = run_json("rouge", data, tmp_path / "out")
    assert ([row["summary_length"] for row in result["rows"]], result["counts"]["empty"]) == ([0, 210], 1)


@pytest.mark.parametrize("corpus", ["arxiv", "pubmed"])
def test_baselines_on_real_articles(corpus, tmp_path):
    data, results = shared(f"longdoc/{corpus}/val.txt"), {}
    for text in inputs(data, "--sections", "discourse"):
        assert length(text) <= 2000 and text.count("\n") < 4 and max(map(length, text.split("\n"))) <= 500
    for model in ("lead", "lexrank", "oracle"):
        assert generate(data, model, tmp_path / model).exit_code == 0
        assert max(length(row["summary"]) for row in read_jsonl(tmp_path / model)) <= 210
        results[model] = run_json("rouge", data, tmp_path / model)
    assert max(results, key=lambda model: results[model]["scores"]["rouge1"]) == "oracle"
    assert [result["generation"]["saw_reference"] for result in results.values()] == [False, False, True]


def test_lexrank_takes_the_central_sentence(tmp_path):
    sentences = ["ant elk", "bee fox", "ant bee cat", "cat gnu"]
    generate(
        write_jsonl(tmp_path / "data", [{"article": sentences}]), "lexrank", tmp_path / "out", "--max-new-tokens", "3"
    )
    assert read_jsonl(tmp_path / "out")[0]["summary"] == "ant bee cat"


def test_only_failed_and_cut_off_rows_are_done_again(tmp_path):
    out, down = tmp_path / "out", ["dwarf"]

    def respond(body):
        return failure(400) if any(word in str(body) for word in down) else completion("<think>x</think>One. Two.")

    with fake_server(respond) as (url, requests):
        assert generate(PAPERS, "openai:m", out, "--base-url", url).exit_code == 1
        assert run_json("rouge", PAPERS, out, "--missing", "skip")["counts"]["missing"] == 1
        out.write_bytes(out.read_bytes()[:-30])
        down.clear()
        assert generate(PAPERS, "openai:m", out, "--base-url", url).exit_code == 0
    assert len(requests) == 5
    assert [row["summary"] for row in read_jsonl(out)] == ["One.\nTwo."] * 3
    generation = run_json("rouge", PAPERS, out)["generation"]
    assert generation["model"] == "openai:m"
    assert generation["departures"] == {"the server has no beam search, so decoding was greedy": 3}


def test_beam_search_where_the_server_has_it(tmp_path):
    with fake_server(lambda body: completion("One."), owner="vllm") as (url, requests):
        generate(PAPERS, "openai:m", tmp_path / "out", "--base-url", url, "--limit", "1")
    assert [(body["use_beam_search"], body["n"], body["max_tokens"]) for body in requests] == [(True, 4, 210)]
    assert requests[0]["messages"][0]["content"] == inputs(PAPERS, "--model", "openai:m")[0]
    assert read_jsonl(tmp_path / "out")[0]["departures"] == []


def test_a_file_is_never_mixed_or_overwritten(tmp_path):
    out, notes = tmp_path / "out", tmp_path / "notes"
    generate(PAPERS, "lead", out, "--limit", "2")
    notes.write_text("my notes")
    before = out.read_bytes()
    changed = write_jsonl(tmp_path / "changed", [read_jsonl(PAPERS)[0] | {"sections": [["other text"]]}])
    command = ["generate", "longdoc", "--model", "lead", "--out"]
    assert "sections is first there and discourse now" in refusal(*command, out, PAPERS, "--sections", "discourse")
    assert "same data" in refusal(*command, out, changed)
    assert "holds predictions" in refusal(*command, out, PAPERS, "--dry-run")
    assert "left as it is" in refusal(*command, notes, PAPERS)
    assert (out.read_bytes(), notes.read_text()) == (before, "my notes")
