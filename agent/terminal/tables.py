"""The list of past runs."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from rich.table import Table
from rich.text import Text

from .console import VERDICT_STYLES, clip, console, table, text

Listing = dict[str, Any]  # a run's line, as the run store gives it


def runs_table(runs: Sequence[Listing]) -> Table:
    """A narrow terminal gets fewer columns."""
    width = console().width
    is_wide = width >= 80
    headings = ["run", "when", "strategy", "verdict"] if is_wide else ["run", "verdict"]
    taken = 68 if is_wide else 36
    room = max((width - taken) // 2, 6)
    listing = table(*headings, "A | B")
    for run in runs:
        cells = _cells(run)
        captions = f"{clip(run['a'], room)} | {clip(run['b'], room)}"
        listing.add_row(*(cells[heading] for heading in headings), text((captions, "dim")))
    for column in listing.columns[:-1]:
        column.no_wrap = True
    return listing


def _cells(run: Listing) -> dict[str, Text]:
    verdict = f"{run['verdict']} {run['p_same']:.2f}" if run["verdict"] else run["status"]
    return {
        "run": text(run["run"]),
        "when": text(datetime.fromtimestamp(run["created"]).strftime("%b %d %H:%M")),
        "strategy": text(clip(run["strategy"], 12)),
        "verdict": text((verdict, VERDICT_STYLES[run["verdict"]]), " (cut)" if run["status"] == "truncated" else ""),
    }
