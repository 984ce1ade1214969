import click

from sumtrace.cli.options import common_rows_option
from sumtrace.files import atomic_writer, check_output
from sumtrace.progress import log


@click.command(short_help="Write one HTML page that shows why.")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option("--out", metavar="PAGE.html", required=True, help="The page to write.")
@common_rows_option
def report(runs: tuple[str, ...], out: str, common_rows: bool) -> None:
    """Show runs side by side, down to each row's evidence, in a page that works offline.

    \b
    Example:
      sumtrace tracsum test.jsonl predictions.jsonl --trace --out run.json
      sumtrace report baseline.json run.json --out page.html
    """
    from sumtrace.report.page import render_page
    from sumtrace.results.pairing import pair_runs

    check_output(out, runs)
    page = render_page(pair_runs(runs, common_rows))
    with atomic_writer(out) as stream:
        stream.write(page)
    log.info(f"Wrote {out}. Open it in a browser.")
