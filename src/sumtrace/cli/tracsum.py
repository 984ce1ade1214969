from typing import TYPE_CHECKING, Any

import click

from sumtrace.cli.options import joining_options, model_options, output_options
from sumtrace.cli.output import Output
from sumtrace.progress import log

if TYPE_CHECKING:
    from sumtrace.results.result import Result


@click.command(short_help="Score TracSum answers: claims and citations.")
@click.argument("gold")
@click.argument("predictions")
@click.option(
    "--citations", type=click.Choice(["exact", "entailed"]), default="exact", show_default=True,
    help="entailed, the paper's rule, also asks a cited sentence to entail a claim.",
)  # fmt: skip
@click.option("--trace", is_flag=True, help="Also judge each system claim against the abstract.")
@click.option(
    "--negatives", type=click.Choice(["keep", "skip"]), default="keep", show_default=True,
    help="What to do with rows whose gold answer is Unknown.",
)  # fmt: skip
@click.option("--index-base", type=click.IntRange(0, 1), default=0, help="1 if predictions count sentences from 1.")
@model_options
@output_options
@joining_options
def tracsum(gold: str, predictions: str, no_cache: bool, **options: Any) -> None:
    """Score PREDICTIONS against GOLD, for each aspect. "-" is standard input.

    A prediction row holds PMID, Aspect, Summary and Indexes.

    \b
    Examples:
      sumtrace tracsum test.jsonl predictions.jsonl --out run.json
      sumtrace tracsum test.jsonl answers.xlsx --judge none
      sumtrace tracsum test.jsonl predictions.jsonl --trace --fail-under claim_recall=0.6
      sumtrace tracsum test.jsonl predictions.jsonl \\
          --judge openai:my-model --base-url http://localhost:8080/v1
    """
    from sumtrace.metrics.tracsum import CITATION_KEYS, CLAIM_KEYS
    from sumtrace.scoring.tracsum import score_tracsum

    output = Output.take(options)
    keys = CITATION_KEYS if options["judge"] == "none" else CLAIM_KEYS + CITATION_KEYS

    def score() -> "Result":
        result = score_tracsum(gold=gold, predictions=predictions, cache=not no_cache, **options)
        name_the_judge(result)
        return result

    output.run(score, [gold, predictions], keys)


def name_the_judge(result: "Result") -> None:
    from sumtrace.results.signature import signature_settings

    if (judge := signature_settings(result.signature)["judge"]) != "none":
        log.info(f"Judged by {judge}. Measured accuracy: docs/figures.md#judges, or run `sumtrace calibrate`.")
