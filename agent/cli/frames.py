"""Showing a DataFrame in the terminal."""

import pandas as pd

from ...evals.reports.report import readable
from ..terminal.console import console, table, text
from . import options as o


def show_frame(frame: pd.DataFrame, title: str = "") -> None:
    """A table too wide for the terminal is shown in parts, each with the first column."""
    shown = readable(frame)
    widths = {name: min(max(*map(len, name.split()), *map(len, shown[name])), 44) + 2 for name in shown.columns}
    first, *rest = shown.columns
    parts: list[list[str]] = [[first]]
    for name in rest:
        if len(parts[-1]) > 1 and sum(widths[kept] for kept in parts[-1]) + widths[name] > console().width:
            parts.append([first])
        parts[-1].append(name)
    o.show(*([text((title, "bold underline"))] if title else []))
    for names in parts:
        made = table(*names)
        for column, name in zip(made.columns, names, strict=True):
            column.header, column.max_width = text(name), widths[name] - 2
        for line in shown[names].to_numpy():
            made.add_row(*map(text, line))
        o.show(made, "")
