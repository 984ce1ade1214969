"""The default judge beside transformers, on the same model and cores: python benchmarks/judge_speed.py"""

import os
import tempfile

import torch
from common import DATA, SUMTRACE, read_rows, run_measured, seconds
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import sumtrace
from sumtrace.models.nli.labels import LogOdds
from sumtrace.models.nli.onnx_judges import DEFAULT_MODEL, calibrated
from sumtrace.models.nli.wording import read_pair
from sumtrace.system import usable_cores

NAME, REVISION = DEFAULT_MODEL.split("@")


def transformers_logits(model, tokenizer, pairs: list[tuple[str, str]], size: int) -> torch.Tensor:
    batches = (zip(*pairs[start : start + size], strict=True) for start in range(0, len(pairs), size))
    with torch.inference_mode():
        return torch.cat(
            [model(**tokenizer(list(a), list(b), padding=True, return_tensors="pt")).logits for a, b in batches]
        )


def engines() -> None:
    torch.set_num_threads(usable_cores())
    model = AutoModelForSequenceClassification.from_pretrained(NAME, revision=REVISION, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(NAME, revision=REVISION)
    sides = (("summary", "reference_claims"), ("reference", "summary_claims"))
    rows = read_rows("tracsum/claim_labels.jsonl")
    pairs = [(row[premise], each["claim"]) for row in rows for premise, claims in sides for each in row[claims]]
    timed = pairs[::16]
    by_length = sorted(timed, key=lambda pair: len(tokenizer(*pair).input_ids))
    rates = {}
    for order, listed, sizes in (("file order", timed, (1, 4, 16)), ("sorted by length", by_length, (8, 32))):
        for size in sizes:
            rate = len(timed) / seconds(
                lambda listed=listed, size=size: transformers_logits(model, tokenizer, listed, size)
            )
            rates[order] = max(rates.get(order, 0), rate)
            print(f"transformers, {order}, batch {size}: {rate:.1f} pairs/s", flush=True)

    judge, bare = sumtrace.load_judge(), sumtrace.load_judge(f"hf:{DEFAULT_MODEL}")
    for fast in (False, True):
        judge.loaded.log_odds(timed[:2], fast)
    bare.probabilities(timed[:2])
    for name, work in (
        ("float32 engine", lambda: bare.probabilities(timed)),
        ("8-bit pass", lambda: judge.loaded.log_odds(timed, fast=True)),
        ("default judge", lambda: judge.probabilities(timed)),
    ):
        rate = len(timed) / seconds(work)
        print(f"{name}: {rate:.1f} pairs/s;", ", ".join(f"{rate / peer:.1f}x {order}" for order, peer in rates.items()))

    theirs = transformers_logits(model, tokenizer, by_length, 8).softmax(1)[:, 0].tolist()
    gap = max(abs(a - b) for a, b in zip(bare.probabilities(by_length), theirs, strict=True))
    print(f"The bare engine's largest gap in probability, on {len(timed)} pairs: {gap:.6f}")
    checked = sorted(pairs[::4], key=lambda pair: len(pair[0]) + len(pair[1]))
    read = [read_pair(*pair) for pair in checked]
    odds = (
        transformers_logits(model, tokenizer, [(each.premise, each.claim) for each in read], 16)
        .double()
        .softmax(1)
        .logit()
    )
    expected = [
        not each.ruled_out and calibrated(LogOdds(row[0], row[2]), each.coverage) > 0.5
        for each, row in zip(read, odds.tolist(), strict=True)
    ]
    equal = sum((ours > 0.5) == verdict for ours, verdict in zip(judge.probabilities(checked), expected, strict=True))
    print(f"Verdicts equal to transformers' under the same calibration: {equal} of {len(checked)}")


def whole_command() -> None:
    command = [*SUMTRACE, "tracsum", DATA / "tracsum/gold.jsonl", DATA / "tracsum/predictions.jsonl"]
    with tempfile.TemporaryDirectory() as cache:
        for name in ("empty cache", "again"):
            print(
                "The 320 rows, {}: {:.1f} s, {:.0f} MB".format(
                    name, *run_measured(command, env=os.environ | {"SUMTRACE_CACHE": cache})
                )
            )


if __name__ == "__main__":
    whole_command()
    engines()
