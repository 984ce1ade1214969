"""Start-up, comparing, the report and generating, at full size: python benchmarks/scale.py"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from common import SUMTRACE, read_rows, run_measured, seconds
from playwright.sync_api import sync_playwright
from rouge_speed import real_pairs

import sumtrace


def show(case: str, command: list) -> None:
    print("{}: {:.2f} s, {:.0f} MB".format(case, *run_measured(command)), flush=True)


def opening_time(page_file: Path) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        return seconds(lambda: (page.goto(page_file.as_uri()), page.wait_for_selector(".row")))


if __name__ == "__main__":
    show("python alone", [sys.executable, "-c", "pass"])
    show("import sumtrace", [sys.executable, "-c", "import sumtrace"])
    show("--help", [*SUMTRACE, "--help"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        summaries, references = real_pairs(6658)
        runs = [folder / f"{number}.json" for number in range(10)]
        for number, run in enumerate(runs):
            cut = [text[20 * number :] for text in summaries]
            sumtrace.score_rouge(summaries=cut, references=references, name=run.stem).save(run)
        show("compare, ten runs of 6,658 rows", [*SUMTRACE, "compare", *runs])
        show("report, two runs of 6,658 rows", [*SUMTRACE, "report", *runs[:2], "--out", folder / "page.html"])
        print(f"opening it in Chromium: {opening_time(folder / 'page.html'):.2f} s")
        articles = read_rows("longdoc/arxiv/train.txt")
        for count in (1000, 26_000):
            with (folder / "data").open("w") as data:
                for number in range(count):
                    data.write(json.dumps(articles[number % len(articles)] | {"article_id": number}) + "\n")
            command = [
                *SUMTRACE,
                "generate",
                "longdoc",
                folder / "data",
                "--model",
                "lead",
                "--out",
                folder / f"lead{count}",
            ]
            show(f"generate lead, {(folder / 'data').stat().st_size / 1e9:.2f} GB", command)
