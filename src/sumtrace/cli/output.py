"""What a scoring command does with its result: save, print, warn, and set the exit status."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

import click

from sumtrace.errors import InputError
from sumtrace.files import check_output
from sumtrace.progress import log

if TYPE_CHECKING:
    from sumtrace.results.result import Result


def print_json(data: object) -> None:
    click.echo(json.dumps(data, allow_nan=False))


def check_one_format(as_json: bool, form: str) -> None:
    if as_json and form != "table":
        raise InputError("--json and --format each choose what is printed. Give one of them.")


def print_published(results: Sequence["Result"], as_json: bool, form: str) -> None:
    """JSON and CSV must stay one document, so with them the paper's table goes to standard error."""
    from sumtrace.report.published import published_sheet
    from sumtrace.report.sheets import render

    aside = as_json or form == "csv"
    click.echo("\n" + render(published_sheet(results), "table" if aside else form), nl=False, err=aside)


@dataclass(frozen=True)
class Output:
    as_json: bool
    form: str
    published: bool
    rows: bool
    out: str | None
    fail_under: Sequence[str]

    @classmethod
    def take(cls, options: dict[str, Any]) -> Self:
        """Removes its own options, and leaves those of the scoring call."""
        return cls(**{each.name: options.pop(each.name) for each in fields(cls)})

    @property
    def needs_texts(self) -> bool:
        return self.as_json or self.rows or self.out is not None

    def run(self, score: Callable[[], "Result"], inputs: Iterable[str | None], keys: Sequence[str]) -> None:
        """All that can be refused is refused before `score` is called."""
        check_one_format(self.as_json, self.form)
        gates = [_gate(text, keys) for text in self.fail_under]
        if self.out is not None:
            check_output(self.out, inputs)
        result = score()
        try:
            if self.out is not None:
                result.save(self.out)
        finally:
            self._print(result)
        failed = [(key, least) for key, least in gates if (result.scores[key] or 0) < least]
        for key, least in failed:
            click.echo(f"Failed: {key} is {result.scores[key] or 0:.6g}, under {least:g}.", err=True)
        if failed or result.counts["unscored"] or result.counts.get("untraced"):
            raise click.exceptions.Exit(1)

    def _print(self, result: "Result") -> None:
        from sumtrace.report.sheets import one_line, render
        from sumtrace.report.tables import result_sheet, rows_sheet

        if self.as_json:
            print_json(result.to_dict())
        else:
            sheet = (rows_sheet if self.rows else result_sheet)(result, self.form)
            # Without `color`, click would strip what looks like an escape code from a CSV cell.
            click.echo(render(sheet, self.form), nl=False, color=True)
        if self.published:
            print_published([result], self.as_json, self.form)
        for warning in result.warnings:
            log.warning(one_line(warning))


def _gate(text: str, keys: Sequence[str]) -> tuple[str, float]:
    key, _, number = (part.strip() for part in text.partition("="))
    if key not in keys:
        raise InputError(f"--fail-under {text}: there is no score {key!r}. Choose from: {', '.join(keys)}.")
    highest, example = (100, 40) if key.startswith("rouge") else (1, 0.6)
    try:
        least = float(number)
    except ValueError:
        least = math.nan
    if not 0 <= least <= highest:
        raise InputError(f"--fail-under {text}: give a number from 0 to {highest}, such as {key}={example}.")
    return key, least
