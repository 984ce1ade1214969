import csv
import io
import json
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from fakes import ContainsJudge, WordDecomposer
from support import EXAMPLE, ROOT, refusal, run, run_json, write_jsonl

import sumtrace

TRACSUM = ["tracsum", EXAMPLE / "gold.jsonl", EXAMPLE / "hasty.jsonl", "--judge", "none"]
ROUGE = ["rouge", EXAMPLE / "papers.jsonl", EXAMPLE / "summaries.jsonl"]
HOSTILE = ["=1+1", r"\input{x}", "</script><img onerror=alert(1)>", "a|b\x1b[2J [x](y)"]


def saved(path, *command):
    assert run(*command, "--out", path).exit_code == 0
    return path


def judged(**options):
    files = {"gold": EXAMPLE / "gold.jsonl", "predictions": EXAMPLE / "hasty.jsonl"}
    return sumtrace.score_tracsum(**files, judge=ContainsJudge(), decomposer=WordDecomposer(), trace=True, **options)


def test_out_json_load_and_pickle_agree(tmp_path):
    printed = run_json(*ROUGE, "--out", tmp_path / "run.json")
    assert printed == json.loads((tmp_path / "run.json").read_text()) == sumtrace.load(tmp_path / "run.json").to_dict()
    judged().save(tmp_path / "run.json")
    assert sumtrace.load(tmp_path / "run.json").to_dict() == pickle.loads(pickle.dumps(judged())).to_dict()


@pytest.mark.parametrize("name", ["rouge", "tracsum"])
def test_format_1_opens_whole(name):
    """These files are frozen. Each later release must open them."""
    path = ROOT / "tests" / "data" / f"format-1-{name}.json"
    stored, opened = json.loads(path.read_text(encoding="utf-8")), sumtrace.load(path).to_dict()
    assert {key: opened[key] for key in stored} == stored


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 2}', "newer"),
        ('{"format": 1, "rows', "cut off"),
        ('{"format": 1}', "damaged"),
        ("[]", "not a saved run"),
    ],
)
def test_what_is_not_a_run(content, message, tmp_path):
    (tmp_path / "run.json").write_text(content)
    assert message in refusal("compare", tmp_path / "run.json", tmp_path / "run.json")


@pytest.mark.parametrize("command", [TRACSUM, ROUGE, [*ROUGE, "--protocol", "google", "--max-tokens", "9"]])
def test_merged_shards_are_exactly_the_whole(command, tmp_path):
    shards = [saved(tmp_path / f"{index}.json", *command, "--shard", f"{index}/4") for index in (3, 1, 4, 2)]
    assert run_json("merge", *shards) == run_json(*command)
    assert "missing: 2/4" in refusal("merge", *shards[:3])
    assert "3/4 is repeated" in refusal("merge", *shards, shards[0])


def test_shards_of_other_input_do_not_merge(tmp_path):
    careful = [*TRACSUM[:2], EXAMPLE / "careful.jsonl", *TRACSUM[3:]]
    shards = saved(tmp_path / "1", *TRACSUM, "--shard", "1/2"), saved(tmp_path / "2", *careful, "--shard", "2/2")
    assert "different input files" in refusal("merge", *shards)


def test_an_executor_and_shards_change_nothing_in_python():
    texts = {
        "summaries": [f"a b {n}" for n in range(600)],
        "references": [f"a {n % 7} b" for n in range(600)],
        "protocol": "perl",
    }
    with ProcessPoolExecutor(2, get_context("spawn")) as executor:
        assert sumtrace.score_rouge(**texts, executor=executor).to_dict() == sumtrace.score_rouge(**texts).to_dict()
        assert judged(executor=executor).to_dict() == judged().to_dict()
    assert sumtrace.merge([judged(shard="2/2"), judged(shard="1/2")]).to_dict() == judged().to_dict()


def test_compare_says_what_differs(tmp_path):
    def pairs(name, *rows, flags=()):
        path = write_jsonl(tmp_path / name, [{"id": key, "reference": text, "summary": name} for key, text in rows])
        return saved(tmp_path / f"{name}.json", "rouge", path, *flags)

    a, b = pairs("a", (1, "a"), (2, "b b")), pairs("b", (2, "b b"))
    assert "protocol is spacy and perl" in refusal("compare", a, pairs("c", (1, "a"), flags=["--protocol", "perl"]))
    assert "different references on 1 row: 2" in refusal("compare", a, pairs("d", (1, "a"), (2, "x")))
    assert "only one has 1" in refusal("compare", a, b)
    first = run_json("compare", a, b, "--common-rows")["pairs"][0]
    assert (first["a"], first["b"], first["metric"], first["aspect"]) == ("a", "b", "rouge1", None)
    assert first["difference"] == pytest.approx(200 / 3)


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "csv"])
def test_every_format_has_the_signature(form, tmp_path):
    runs = saved(tmp_path / "a", *TRACSUM), saved(tmp_path / "b", *TRACSUM, "--name", "other")
    for command in (TRACSUM, ["compare", *runs]):
        printed = run(*command, "--format", form, "--published")
        assert "citations:exact" in printed.stdout
        assert "Not comparable: this run has 21 rows" in printed.output and "GPT-4o" in printed.output


def test_published_rouge_is_comparable_only_under_the_papers_settings(tmp_path):
    pairs = write_jsonl(tmp_path / "pairs", [{"reference": "a", "summary": "a"}] * 6658)
    assert "Not comparable" in run("rouge", pairs, "--protocol", "perl", "--published").stdout
    printed = run("rouge", pairs, "--protocol", "perl", "--stem", "--published").stdout
    assert "Comparable, if" in printed and "38.93" in printed and "arXiv)" not in printed


def test_texts_stay_text(tmp_path):
    pairs = write_jsonl(tmp_path / "pairs", [{"reference": "a", "summary": text} for text in HOSTILE])
    printed = {
        form: run("rouge", pairs, "--rows", "--format", form, "--name", HOSTILE[1]).stdout
        for form in ("csv", "latex", "markdown", "table")
    }
    assert [row["summary"] for row in csv.DictReader(io.StringIO(printed["csv"]))] == ["'=1+1", *HOSTILE[1:]]
    assert r"\input" not in printed["latex"] and printed["latex"].count(r"\textbackslash{}input\{x\}") == 2
    assert "<img" not in printed["markdown"] and r"a\|b" in printed["markdown"] and "](" not in printed["markdown"]
    assert "\x1b" not in printed["table"] and "[x](y)" in printed["table"]


def test_fail_under(tmp_path):
    pairs = write_jsonl(tmp_path / "pairs", [{"reference": "a b", "summary": "a c"}])
    assert [run("rouge", pairs, "--fail-under", f"rouge1={least}").exit_code for least in (50, 50.1)] == [0, 1]
    assert "from 0 to 1" in refusal(*TRACSUM, "--fail-under", "citation_f1=60")
    assert "no score 'claim_recall'" in refusal(*TRACSUM, "--fail-under", "claim_recall=0.6")
