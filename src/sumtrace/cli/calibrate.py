from typing import Any

import click

from sumtrace.cli.options import json_option, model_options
from sumtrace.cli.output import print_json
from sumtrace.errors import InputError, plural
from sumtrace.progress import log


@click.command(short_help="Measure a judge and a decomposer against labels.")
@click.argument("labels")
@click.option(
    "--split", type=click.Choice(["all", "tune", "held-out"]), default="all", show_default=True,
    help="Three quarters of the source documents, or the rest, by a hash of their ids.",
)  # fmt: skip
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Use only the first N source documents.")
@model_options
@json_option
def calibrate(labels: str, split: str, limit: int | None, no_cache: bool, as_json: bool, **models: Any) -> None:
    """Measure how well a judge and a decomposer agree with the claims labelled in LABELS.

    \b
    The simplest row of labels:
      {"premise": "Forty adults took part.", "claim": "40 adults took part.", "entailed": true}

    \b
    Examples:
      sumtrace calibrate labels.jsonl
      sumtrace calibrate labels.jsonl --judge hf:facebook/bart-large-mnli --split held-out
    """
    from sumtrace.calibration import run
    from sumtrace.inputs.labels import read_labels
    from sumtrace.models.cache import Cache
    from sumtrace.models.loading import load_decomposer, load_judge
    from sumtrace.models.runner import Runner
    from sumtrace.report.calibration import calibration_text
    from sumtrace.system import cache_folder

    judge, decomposer = models.pop("judge"), models.pop("decomposer")
    if judge == "none":
        raise InputError("calibrate measures a judge. Leave out --judge none.")
    found = run.calibrate(
        run.select(read_labels(labels), split, limit),
        load_judge(judge, **models),
        None if decomposer == "given" else load_decomposer(decomposer, **models),
        Runner(None if no_cache else Cache(cache_folder())),
    )
    if as_json:
        print_json(found)
    else:
        click.echo(calibration_text(found), nl=False)
    if unscored := sum(each["unscored"] for each in (found["judge"], *found["end_to_end"].values())):
        log.warning(f"{plural(unscored, 'judgment')} failed, and were left out. Run again to retry them.")
        raise click.exceptions.Exit(1)
