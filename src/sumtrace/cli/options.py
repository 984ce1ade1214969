"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def option_group(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
shard_option = click.option("--shard", metavar="I/N", help="Take every Nth row, from row I. I runs from 1 to N.")
common_rows_option = click.option("--common-rows", is_flag=True, help="Use only the rows that all runs have.")

table_options = option_group(
    json_option,
    click.option(
        "--format", "form", type=click.Choice(["table", "markdown", "latex", "csv"]), default="table",
        help="How to print the table.",
    ),
    click.option("--published", is_flag=True, help="Show the paper's results too, and say if they are comparable."),
)  # fmt: skip

output_options = option_group(
    table_options,
    click.option("--rows", is_flag=True, help="Print each row, with its texts, in place of the means."),
    click.option("--out", metavar="RUN.json", help="Save the result, for compare, report and merge."),
    click.option("--name", help="The system's name. [default: the predictions file's]"),
    click.option(
        "--fail-under", metavar="KEY=VALUE", multiple=True,
        help="Exit with status 1 if a score is under VALUE, in the units of --json. Repeatable.",
    ),
)  # fmt: skip

data_options = option_group(
    click.option("--reference-field", metavar="NAME", help="The field of the gold summary."),
    click.option("--article-field", metavar="NAME", help="The field of the source text."),
    click.option("--id-field", metavar="NAME", help="The field of a row's id."),
    click.option("--member", "--sheet", metavar="NAME", help="The file in a zip, or the sheet in a workbook."),
)

joining_options = option_group(
    click.option(
        "--missing", type=click.Choice(["error", "zero", "skip"]), default="error", show_default=True,
        help="What to do with a gold row that has no prediction.",
    ),
    shard_option,
    click.option("--summary-field", metavar="NAME", help="The field of the system's summary."),
    data_options,
    click.option("--filter", metavar="NAME", help="The filter to read in an lm-evaluation-harness log."),
    click.option("--by-position", is_flag=True, help="Join rows by their order, whatever their ids."),
)  # fmt: skip

server_options = option_group(
    click.option("--base-url", metavar="URL", help="The server of an openai: model. [default: $OPENAI_BASE_URL]"),
    click.option(
        "--concurrency", type=click.IntRange(1), default=4, show_default=True, metavar="N", help="Requests at a time."
    ),
)

model_options = option_group(
    click.option("--judge", metavar="MODEL", help="default, hf:NAME_OR_FOLDER, openai:NAME, or none."),
    click.option("--decomposer", metavar="MODEL", help="default, given, hf:NAME_OR_FOLDER or openai:NAME."),
    server_options,
    click.option("--no-cache", is_flag=True, help="Neither read nor write claims and verdicts."),
)
