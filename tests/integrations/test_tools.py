"""Each integration, in the real library, gives the command's numbers."""

import subprocess
import sys

import pytest
from pytest import approx
from support import EXAMPLE, read_jsonl, run_json, write_jsonl

import sumtrace

pytestmark = pytest.mark.slow
GOLD, ANSWERS = EXAMPLE / "gold.jsonl", EXAMPLE / "hasty.jsonl"
SUMMARY, REFERENCE = "pain eased\nthe dose fell", "the dose fell\npain eased"


@pytest.fixture(scope="module", autouse=True)
def private_homes(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HF_DATASETS_CACHE", "HF_METRICS_CACHE", "HF_MODULES_CACHE", "XDG_DATA_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def paper(tmp_path):
    return write_jsonl(tmp_path / "paper.jsonl", [{"article": "pain eased .", "abstract": REFERENCE.split("\n")}])


def scripted_reply(prompt):
    """What the example's hasty system answered, or the summary above."""
    for gold, row in zip(read_jsonl(GOLD), read_jsonl(ANSWERS), strict=True):
        if gold["Document"][0] in prompt and f"Aspect: {row['Aspect'].upper()}" in prompt:
            return f"Summary: {row['Summary']}\nCitations: {row['Indexes'] or 'Null'}"
    return SUMMARY


def test_evaluate_and_datasets():
    import datasets
    import evaluate

    from sumtrace.integrations.huggingface import ROUGE_METRIC, TRACSUM_METRIC

    for references in ([REFERENCE], [["other", REFERENCE]]):
        scores = evaluate.load(ROUGE_METRIC).compute(predictions=[SUMMARY], references=references, protocol="google")
        assert (scores["rougeL"], scores["rougeLsum"]) == approx((60, 100))
    expected = run_json("tracsum", GOLD, ANSWERS)["scores"]
    gold, answers = (datasets.Dataset.from_list(read_jsonl(file)) for file in (GOLD, ANSWERS))
    assert expected.items() <= evaluate.load(TRACSUM_METRIC).compute(predictions=answers, references=gold).items()
    assert sumtrace.score_tracsum(gold=gold, predictions=answers).scores == expected


def test_trainer(tmp_path):
    import numpy as np
    import transformers

    from sumtrace.integrations.huggingface import compute_metrics

    tokenizer = transformers.AutoTokenizer.from_pretrained("google/flan-t5-small")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained("google/flan-t5-small")
    sources, targets = ["Repeat: the dose fell", "summarize: pain eased after a week"], ["the dose fell fast", "pain"]
    arguments = transformers.Seq2SeqTrainingArguments(
        tmp_path, predict_with_generate=True, generation_max_length=12, report_to=[], use_cpu=True
    )
    trainer = transformers.Seq2SeqTrainer(
        model, arguments, transformers.DataCollatorForSeq2Seq(tokenizer), compute_metrics=compute_metrics(tokenizer)
    )
    output = trainer.predict(
        [tokenizer(source, text_target=target) for source, target in zip(sources, targets, strict=True)]
    )
    summaries = tokenizer.batch_decode(output.predictions.clip(0), skip_special_tokens=True)
    assert (
        output.metrics["test_rouge1"]
        == sumtrace.score_rouge(summaries=summaries, references=targets).scores["rouge1"]
        > 0
    )

    with_line_breaks = transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")
    scores = compute_metrics(with_line_breaks)(
        [np.array([[*with_line_breaks(text).input_ids, -100]]) for text in (SUMMARY, REFERENCE)]
    )
    assert (scores["rougeL"], scores["rougeLsum"]) == approx((60, 100))


def test_the_harness_with_scripted_replies(paper):
    import lm_eval
    from lm_eval.models.dummy import DummyLM
    from lm_eval.tasks import TaskManager

    from sumtrace.integrations.harness import TASKS

    class Scripted(DummyLM):
        def generate_until(self, requests, **options):
            return [scripted_reply(request.args[0]) for request in requests]

    def evaluate(task, data):
        manager = TaskManager(include_path=TASKS, include_defaults=False, metadata={"data": str(data)})
        return lm_eval.simple_evaluate(Scripted(), tasks=[task], task_manager=manager)["results"][task]

    scores, expected = evaluate("sumtrace_tracsum", GOLD), run_json("tracsum", GOLD, ANSWERS)["scores"]
    assert {key: scores[f"{key},none"] for key in expected} == expected
    scores = evaluate("sumtrace_longdoc", paper)
    assert (scores["rougeL,none"], scores["rougeLsum,none"]) == approx((60, 100))


def test_the_harness_command_and_its_sample_log(tmp_path):
    import json

    tasks = subprocess.check_output([sys.executable, "-m", "sumtrace.integrations.harness"], text=True).strip()
    command = [
        sys.executable,
        "-m",
        "lm_eval",
        "--model",
        "hf",
        "--model_args",
        "pretrained=HuggingFaceTB/SmolLM2-135M-Instruct,dtype=float32",
        "--device",
        "cpu",
    ]
    command += ["--include_path", tasks, "--tasks", "sumtrace_longdoc", "--log_samples", "--output_path", tmp_path]
    command += ["--gen_kwargs", "max_gen_toks=16"]
    subprocess.run([*command, "--metadata", json.dumps({"data": str(EXAMPLE / "papers.jsonl")})], check=True)
    theirs = json.loads(next(tmp_path.rglob("results*.json")).read_text())["results"]["sumtrace_longdoc"]
    log = next(tmp_path.rglob("samples*.jsonl"))
    for files in ([log], [EXAMPLE / "papers.jsonl", log]):
        assert run_json("rouge", *files)["scores"]["rougeLsum"] == theirs["rougeLsum,none"] > 0


def test_inspect(paper, tmp_path):
    import inspect_ai
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def respond(messages, *others):
        output = ModelOutput.from_content("mockllm", scripted_reply(messages[-1].text))
        output.usage = ModelUsage()
        return output

    def evaluate(task, data):
        model = get_model("mockllm/model", custom_outputs=respond, memoize=False)
        (log,) = inspect_ai.eval(
            task, task_args={"data": str(data)}, model=model, log_dir=str(tmp_path), display="none"
        )
        assert log.status == "success", log.error
        return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}

    assert evaluate("sumtrace/tracsum", GOLD) == run_json("tracsum", GOLD, ANSWERS)["scores"]
    scores = evaluate("sumtrace/longdoc", paper)
    assert (scores["rougeL"], scores["rougeLsum"]) == approx((60, 100))


def test_a_dask_cluster():
    from dask.distributed import Client

    texts = {"summaries": [f"a b {n}" for n in range(600)], "references": [f"a {n % 7} b" for n in range(600)]}
    files = {"gold": GOLD, "predictions": ANSWERS, "cache": False}
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        executor = client.get_executor()
        assert sumtrace.score_rouge(**texts, executor=executor).to_dict() == sumtrace.score_rouge(**texts).to_dict()
        assert sumtrace.score_tracsum(**files, executor=executor).to_dict() == sumtrace.score_tracsum(**files).to_dict()
