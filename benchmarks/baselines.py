"""Runs and scores the baselines that need no model: python benchmarks/baselines.py"""

import subprocess
import tempfile
from pathlib import Path

from common import DATA, SUMTRACE, read_rows

import sumtrace
from sumtrace.calibration.run import is_for_tuning


def generated(benchmark: str, data: Path, model: str, out: Path) -> Path:
    subprocess.run(
        [*SUMTRACE, "generate", benchmark, data, "--model", model, "--out", out], check=True, capture_output=True
    )
    return out


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for corpus in ("arxiv", "pubmed"):
            data = Path(scratch, corpus)
            data.write_bytes(
                b"".join((DATA / "longdoc" / corpus / name).read_bytes() for name in ("train.txt", "val.txt"))
            )
            for model in ("lead", "lexrank", "oracle"):
                out = generated("longdoc", data, model, Path(scratch, f"{corpus}-{model}"))
                result = sumtrace.score_rouge(references=data, summaries=out)
                print(
                    corpus,
                    model,
                    result.counts,
                    *(f"{key} {score:.2f}" for key, score in result.scores.items() if "_" not in key),
                )
        gold = DATA / "tracsum/gold.jsonl"
        out = generated("tracsum", gold, "extractive", Path(scratch, "extractive"))
        print("extractive, all rows", sumtrace.score_tracsum(gold=gold, predictions=out).scores)
        held_out, answers = ([row for row in read_rows(path) if not is_for_tuning(row["PMID"])] for path in (gold, out))
        result = sumtrace.score_tracsum(gold=held_out, predictions=answers)
        print("extractive, held out", len(held_out), result.scores, result.intervals["citation_f1"])
