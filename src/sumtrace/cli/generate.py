from collections.abc import Callable
from typing import Any

import click

from sumtrace.cli.options import Command, data_options, option_group, server_options, shard_option
from sumtrace.errors import InputError


def _count(flag: str, default: int | None, meaning: str, least: int = 1) -> Callable[[Command], Command]:
    return click.option(flag, type=click.IntRange(least), default=default, show_default=True, metavar="N", help=meaning)


_common = option_group(
    click.argument("data"),
    click.option("--out", metavar="PREDICTIONS", help="The JSON Lines file to write, or to go on with."),
    click.option("--prompt", metavar="FILE", help="Your own prompt."),
    click.option("--dry-run", is_flag=True, help="Write the exact model inputs, and call no model."),
    _count("--limit", None, "Take only the first N rows."),
    shard_option,
    server_options,
    data_options,
)


@click.group(short_help="Run a model or a baseline under a benchmark's rules.")
def generate() -> None:
    """Write predictions that the scoring commands read as they are. Run it again to fill in what is missing.

    \b
    Examples:
      sumtrace generate longdoc test.txt --model lexrank --out lexrank.jsonl
      sumtrace generate tracsum test.jsonl --model extractive --out extractive.jsonl
    """


@generate.command(short_help="Summarize arXiv or PubMed articles.")
@click.option("--model", metavar="MODEL", help="lead, lexrank, oracle, hf:NAME_OR_FOLDER or openai:NAME.")
@click.option(
    "--sections", type=click.Choice(["first", "discourse"]), default="first", show_default=True,
    help="discourse takes the introduction, the conclusion and the first sections between them.",
)  # fmt: skip
@_count("--max-sections", 4, "Sections of input.")
@_count("--max-section-tokens", 500, "Tokens a section.")
@_count("--max-input-tokens", 2000, "Tokens of input in all.")
@_count("--max-new-tokens", 210, "Tokens of output.")
@_count("--beams", 4, "The width of beam search.")
@_common
def longdoc(**options: Any) -> None:
    """Summarize the articles in DATA. The defaults are the benchmark's rules.

    \b
    Examples:
      sumtrace generate longdoc test.txt --model hf:facebook/bart-large-cnn --out bart.jsonl
      sumtrace generate longdoc test.txt --model lead --sections discourse --dry-run
    """
    from sumtrace.generation.longdoc import LongDocTask

    _run(LongDocTask, options)


@generate.command(short_help="Answer TracSum's aspects, with citations.")
@click.option("--model", metavar="MODEL", help="extractive, hf:NAME_OR_FOLDER or openai:NAME.")
@click.option(
    "--strategy", type=click.Choice(["direct", "track-then-sum"]), default="direct", show_default=True,
    help="track-then-sum picks the sentences first, and then summarizes those.",
)  # fmt: skip
@click.option("--full-abstract", is_flag=True, help="Show track-then-sum's second step the whole abstract too.")
@_count("--shots", 0, "Worked examples of the aspect, from other abstracts.", least=0)
@click.option("--shots-from", "--shots-file", metavar="FILE", help="Gold rows to take them from.")
@_count("--max-new-tokens", 512, "Tokens of output, reasoning included.")
@_count("--beams", 1, "The width of beam search.")
@_common
def tracsum(**options: Any) -> None:
    """Answer each row of DATA. An abstract with no aspect is asked all seven.

    \b
    Examples:
      sumtrace generate tracsum abstracts.txt --model extractive --out answers.jsonl
      sumtrace generate tracsum test.jsonl --model openai:my-model --shots 2 \\
          --shots-from train.jsonl --base-url http://localhost:8080/v1 --out answers.jsonl
    """
    from sumtrace.generation.tracsum import TracSumTask

    _run(TracSumTask, options)


def _run(task_type: Any, options: dict[str, Any]) -> None:
    from sumtrace.files import check_output
    from sumtrace.generation.run import Selection, dry_run, generate_rows
    from sumtrace.generation.task import ModelChoice
    from sumtrace.inputs.base import Reading

    data, out, dry = options.pop("data"), options.pop("out"), options.pop("dry_run")
    choice = ModelChoice(options.pop("model") or "", options.pop("base_url"), options.pop("concurrency"), dry)
    if not dry and not (choice.name and out):
        raise InputError("Give --model and --out, or --dry-run to see the inputs.")
    if out is not None:
        check_output(out, [data, options["prompt"], options.get("shots_from")])
    reading = Reading(
        **{name: options.pop(name) for name in ("reference_field", "article_field", "id_field", "member")}
    )
    selection = Selection(data, reading, options.pop("limit"), options.pop("shard"))
    task = task_type(choice, **options)
    if dry:
        dry_run(task, selection, out)
    elif not generate_rows(task, selection, out):
        raise click.exceptions.Exit(1)
