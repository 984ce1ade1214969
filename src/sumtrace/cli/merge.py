from typing import Any

import click

from sumtrace.cli.options import output_options
from sumtrace.cli.output import Output


@click.command(short_help="Join the runs of all shards into one.")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@output_options
def merge(runs: tuple[str, ...], name: str | None, **options: Any) -> None:
    """Join runs scored with --shard into exactly the result of the whole.

    \b
    Example:
      sumtrace rouge pairs.jsonl --shard 1/2 --out part1.json
      sumtrace rouge pairs.jsonl --shard 2/2 --out part2.json
      sumtrace merge part1.json part2.json --out run.json
    """
    from sumtrace.results import merging

    result = merging.merge(runs, name=name)
    Output.take(options).run(lambda: result, runs, list(result.scores))
