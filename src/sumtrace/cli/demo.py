from pathlib import Path

import click

from sumtrace.cli.tracsum import name_the_judge
from sumtrace.errors import InputError
from sumtrace.progress import log

_EXAMPLE = Path(__file__).resolve().parent.parent / "example"


@click.command(short_help="Score a small built-in example under both benchmarks.")
@click.option("--judge", metavar="MODEL", help="As for tracsum. With none, nothing is downloaded.")
@click.option(
    "--copy-to", metavar="FOLDER", type=click.Path(path_type=Path), help="Only write the example's files there."
)
def demo(judge: str | None, copy_to: Path | None) -> None:
    """Score an invented example under both benchmarks, and show the evidence for one row.

    \b
    Examples:
      sumtrace demo
      sumtrace demo --copy-to example
    """
    if copy_to is not None:
        return _copy_example(copy_to)
    from sumtrace.report.sheets import render
    from sumtrace.report.tables import result_sheet
    from sumtrace.scoring.rouge import score_rouge
    from sumtrace.scoring.tracsum import score_tracsum

    click.echo("The trials, drugs and papers in this example are invented.\n")
    rouge = score_rouge(references=_EXAMPLE / "papers.jsonl", summaries=_EXAMPLE / "summaries.jsonl")
    click.echo(render(result_sheet(rouge, "table"), "table"))
    result = score_tracsum(gold=_EXAMPLE / "gold.jsonl", predictions=_EXAMPLE / "hasty.jsonl", judge=judge)
    click.echo(render(result_sheet(result, "table"), "table"), nl=False)
    row = next(row for row in result.rows if row.aspect == "o")
    if row.reference_claims:
        click.echo(f"\nWhy row {row.id} scored as it did\n  Gold:   {row.reference}\n  System: {row.summary}")
        for claim in row.reference_claims:
            click.echo(f"  {'found ' if claim.entailed else 'missed'}  {claim.claim}")
    return name_the_judge(result)


def _copy_example(folder: Path) -> None:
    files = {folder / source.name: source.read_bytes() for source in sorted(_EXAMPLE.iterdir()) if source.is_file()}
    try:
        for target, content in files.items():
            if target.exists() and target.read_bytes() != content:
                raise InputError(f"{target} exists, and would be replaced. Choose another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for target, content in files.items():
            target.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from None
    log.info(f"Wrote the invented example to {folder}: {', '.join(target.name for target in files)}.")
