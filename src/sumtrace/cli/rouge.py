from typing import Any

import click

from sumtrace.cli.options import joining_options, output_options
from sumtrace.cli.output import Output, check_one_format, print_json, print_published
from sumtrace.errors import InputError
from sumtrace.progress import log
from sumtrace.system import usable_cores


@click.command(short_help="Score summaries with ROUGE.")
@click.argument("references", metavar="REFERENCES")
@click.argument("predictions", required=False)
@click.option(
    "--protocol", type=click.Choice(["spacy", "google", "perl", "all"]), default="spacy", show_default=True,
    help="Whose tokens: the benchmark's, rouge-score's, ROUGE-1.5.5's, or a table of all.",
)  # fmt: skip
@click.option("--stem", is_flag=True, help="Stem words, under google or perl.")
@click.option("--metrics", metavar="KEYS", multiple=True, help="Such as rouge1,rougeL. [default: 1, 2, 3, L and Lsum]")
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="Cut each summary to N tokens.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Threads. [default: all usable cores]")
@output_options
@joining_options
def rouge(references: str, predictions: str | None, **options: Any) -> None:
    """Score PREDICTIONS against REFERENCES, or one file that holds both texts. "-" is standard input.

    \b
    Examples:
      sumtrace rouge test.txt predictions.jsonl
      sumtrace rouge pairs.csv --protocol google --stem --out run.json
      sumtrace rouge pairs.jsonl --reference-field human --summary-field longt5
      sumtrace rouge references/ system/ --protocol all
    """
    from sumtrace.metrics.rouge import score_keys
    from sumtrace.scoring.rouge import rouge_settings, score_rouge

    output = Output.take(options)
    options["jobs"] = options["jobs"] or usable_cores()
    options["metrics"] = [key for given in options["metrics"] for key in given.replace(",", " ").split()] or None
    options |= {"pairs": references} if predictions is None else {"references": references, "summaries": predictions}
    if options["protocol"] == "all":
        return _every_protocol(options, output)
    keys = score_keys(rouge_settings(options["protocol"], options["stem"], options["metrics"], None).metrics)
    return output.run(lambda: score_rouge(keep_texts=output.needs_texts, **options), [references, predictions], keys)


def _every_protocol(options: dict[str, Any], output: Output) -> None:
    from sumtrace.report.sheets import one_line, render
    from sumtrace.report.tables import protocols_sheet
    from sumtrace.scoring.rouge import score_every_protocol

    check_one_format(output.as_json, output.form)
    if output.out is not None or output.fail_under or output.rows or options.pop("shard"):
        raise InputError("--protocol all gives five results. For --out, --rows, --shard or --fail-under, name one.")
    del options["protocol"], options["stem"]
    results = score_every_protocol(**options)
    if output.as_json:
        print_json([result.to_dict() for result in results])
    else:
        click.echo(render(protocols_sheet(results), output.form), nl=False)
    if output.published:
        print_published(results[-1:], output.as_json, output.form)
    for warning in dict.fromkeys(warning for result in results for warning in result.warnings):
        log.warning(one_line(warning))
