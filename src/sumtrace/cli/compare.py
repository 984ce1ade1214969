import click

from sumtrace.cli.options import common_rows_option, table_options
from sumtrace.cli.output import check_one_format, print_json, print_published
from sumtrace.errors import InputError
from sumtrace.progress import log


@click.command(short_help="Test which of several systems is better.")
@click.argument("runs", metavar="RUN RUN...", nargs=-1, required=True)
@click.option("--metrics", metavar="KEYS", help="Such as claim_recall. Fewer tests need less correction.")
@common_rows_option
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, metavar="N", help="Of the resampling.")
@table_options
def compare(
    runs: tuple[str, ...], metrics: str | None, common_rows: bool, seed: int, as_json: bool, form: str, published: bool
) -> None:
    """Compare runs saved with --out: paired differences, 95% intervals and Holm-corrected p-values.

    \b
    Examples:
      sumtrace compare baseline.json new.json
      sumtrace compare a.json b.json c.json --metrics claim_recall --format latex
    """
    from sumtrace.report.sheets import render
    from sumtrace.report.tables import comparison_sheet
    from sumtrace.results.comparison import compare_paired
    from sumtrace.results.pairing import pair_runs

    check_one_format(as_json, form)
    if len(runs) < 2:
        raise InputError("A comparison needs two or more runs. Save each with --out.")
    paired = pair_runs(runs, common_rows)
    comparison = compare_paired(paired, metrics, seed)
    if as_json:
        print_json(comparison.to_dict())
    else:
        click.echo(render(comparison_sheet(comparison, form), form), nl=False)
    if published:
        print_published(paired.results, as_json, form)
    for warning in comparison.warnings:
        log.warning(warning)
