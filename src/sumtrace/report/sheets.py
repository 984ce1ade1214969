"""A table as plain text cells, and the formats that it is written in. Users' text stays text in each."""

import csv
import io
import re
import shutil
import sys
from dataclasses import dataclass, field

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?")
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}",
    "≥": r"$\geq$", "≤": r"$\leq$", "α": r"$\alpha$", "β": r"$\beta$", "γ": r"$\gamma$", "μ": r"$\mu$",
    "\u2009": " ", "\u202f": " ",
}  # fmt: skip


@dataclass(frozen=True)
class Sheet:
    """The first `labels` columns hold names, and the rest figures. `rules` are the rows with a line above."""

    title: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1
    rules: tuple[int, ...] = ()
    notes: list[str] = field(default_factory=list)
    signature: str = ""


def one_line(text: str) -> str:
    """Without what would break a row or steer a terminal."""
    return _CONTROL.sub(" ", text)


def render(sheet: Sheet, form: str) -> str:
    return {"table": _terminal, "markdown": _markdown, "latex": _latex, "csv": _csv}[form](sheet)


def _footer(sheet: Sheet) -> list[str]:
    return [*sheet.notes, *([f"Signature: {sheet.signature}"] if sheet.signature else [])]


def _terminal(sheet: Sheet) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for at, name in enumerate(sheet.header):
        table.add_column(Text(one_line(name)), justify="left" if at < sheet.labels else "right", overflow="fold")
    for at, row in enumerate(sheet.rows):
        table.add_row(*(Text(one_line(cell)) for cell in row), end_section=at + 1 in sheet.rules)
    console = Console(width=shutil.get_terminal_size().columns if sys.stdout.isatty() else 200)
    if console.no_color:
        console = Console(width=console.width, color_system=None)
    with console.capture() as captured:
        console.print(table)
    lines = [line.rstrip() for line in captured.get().splitlines()]
    return "\n".join([one_line(sheet.title), "", *lines, "", *map(one_line, _footer(sheet))]) + "\n"


def _markdown(sheet: Sheet) -> str:
    def escaped(text: str) -> str:
        text = one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return re.sub(r"[\\`*|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])\(", r"\\\g<0>", text)

    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    alignment = line(["---" if at < sheet.labels else "---:" for at in range(len(sheet.header))])
    header, *rows = (line(list(map(escaped, cells))) for cells in [sheet.header, *sheet.rows])
    signature = [f"Signature: `{one_line(sheet.signature).replace('`', ' ')}`"] if sheet.signature else []
    table = "\n".join([header, alignment, *rows])
    return "\n\n".join([escaped(sheet.title), table, *map(escaped, sheet.notes), *signature]) + "\n"


def _latex(sheet: Sheet) -> str:
    def escaped(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in one_line(text))

    def line(cells: list[str]) -> str:
        return " & ".join(map(escaped, cells)) + r" \\"

    caption = escaped(" ".join([sheet.title + ".", *sheet.notes]))
    caption += rf" Signature: \texttt{{{escaped(sheet.signature)}}}" if sheet.signature else ""
    body = [("\\hline\n" if at in sheet.rules else "") + line(row) for at, row in enumerate(sheet.rows)]
    columns = "l" * sheet.labels + "r" * (len(sheet.header) - sheet.labels)
    opening = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{columns}}}", r"\hline"]
    closing = [r"\hline", r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}"]
    return "\n".join([*opening, line(sheet.header), r"\hline", *body, *closing]) + "\n"


def _csv(sheet: Sheet) -> str:
    def inert(cell: str) -> str:
        """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
        risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
        return "'" + cell if risky and not _NUMBER.fullmatch(cell) else cell

    text = io.StringIO()
    rows = [[*sheet.header, "signature"], *([*row, sheet.signature] for row in sheet.rows)]
    csv.writer(text, lineterminator="\n").writerows([inert(cell.replace("\r", "\n")) for cell in row] for row in rows)
    return text.getvalue()
