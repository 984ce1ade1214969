"""A calibration's figures and worst disagreements, for the terminal."""

import textwrap
from typing import Any

from sumtrace.report.sheets import Sheet, one_line, render

_SHOWN = 5


def calibration_text(found: dict[str, Any]) -> str:
    judge = found["judge"]
    rows = [[name, _figure(judge, key)] for name, key in (("Balanced accuracy", "balanced_accuracy"), ("AUC", "auc"))]
    notes = [f"Judge: {found['models']['judge']}"]
    parts = [
        render(
            Sheet(
                f"The judge, on {judge['count']:,} given claims", ["Measure", "Value (95% interval)"], rows, notes=notes
            ),
            "table",
        )
    ]
    if found["end_to_end"]:
        rows = [
            [name, f"{figures['count']:,}", *(_figure(figures, key) for key in ("pearson", "spearman", "bias"))]
            for metric, ours in found["end_to_end"].items()
            for name, figures in (
                (metric.replace("_", " ").capitalize(), ours),
                ("  ROUGE-1, the floor", ours["rouge1"]),
            )
        ]
        header, notes = (
            ["Score", "Rows", "Pearson", "Spearman", "Mean bias"],
            [f"Decomposer: {found['models']['decomposer']}"],
        )
        parts.append(render(Sheet("End to end, against each row's labelled score", header, rows, notes=notes), "table"))
    claims = [
        f"  {one_line(each['id'])}: labelled {'entailed' if each['label'] else 'not entailed'}, "
        f"judged {each['probability']:.2f}\n" + _quoted("claim", each["claim"]) + _quoted("premise", each["premise"])
        for each in found["worst_claims"][:_SHOWN]
    ]
    scores = [
        f"  {one_line(each['id'])}: {each['metric']} labelled {each['label']:.2f}, scored {each['score']:.2f}\n"
        + _quoted("premise", each["premise"])
        + "".join(_quoted("entailed" if claim["entailed"] else "not", claim["claim"]) for claim in each["claims"])
        for each in found["worst_rows"][:_SHOWN]
    ]
    for title, items in (("claims", claims), ("rows", scores)):
        parts += [f"Worst disagreements on {title}\n" + "".join(items)] if items else []
    return "\n".join(parts)


def _figure(figures: dict[str, Any], key: str) -> str:
    value, interval = figures[key], figures["intervals"][key]
    return "n/a" if value is None or not interval else f"{value:.3f} ({interval[0]:.2f} to {interval[1]:.2f})"


def _quoted(label: str, text: str) -> str:
    return f"    {label + ':':<10}{textwrap.shorten(one_line(text), 240, placeholder=' …')}\n"
