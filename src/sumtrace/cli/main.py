"""The `sumtrace` command: its subcommands, its notices and its exit status."""

import io
import logging
import sys
from importlib import import_module
from typing import Any

import click

from sumtrace import __version__
from sumtrace.errors import InputError, SumtraceError
from sumtrace.progress import log

# Each is a module here, holding a click command of the same name.
_COMMANDS = ("demo", "tracsum", "rouge", "generate", "calibrate", "compare", "report", "merge")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + record.getMessage(), err=True)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"sumtrace.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        notices, level, propagate = _Notices(), log.level, log.propagate
        log.addHandler(notices)
        log.setLevel(logging.INFO)
        log.propagate = False
        try:
            return super().invoke(ctx)
        except SumtraceError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)
        finally:
            log.removeHandler(notices)
            log.setLevel(level)
            log.propagate = propagate


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="sumtrace", message="%(prog)s %(version)s")
def main() -> None:
    """Score summaries of scientific and medical papers, and see why they scored so.

    \b
    Examples:
      sumtrace demo
      sumtrace tracsum test.jsonl predictions.jsonl --out run.json
      sumtrace rouge test.txt predictions.jsonl --protocol perl --stem
      sumtrace compare baseline.json run.json
      sumtrace report baseline.json run.json --out page.html

    Exit status: 0 done; 1 rows unscored or a run that failed; 2 bad input or usage.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not lose a finished run.
        sys.stdout.reconfigure(errors="backslashreplace")
