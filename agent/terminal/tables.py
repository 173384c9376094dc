"""The list of past runs."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from rich.table import Table

from .console import VERDICT_STYLES, clip, console, table, text


def runs_table(runs: Sequence[dict[str, Any]]) -> Table:
    width = console().width
    wide = width >= 80
    listing = table("run", *(["when", "strategy"] if wide else []), "verdict", "A | B")
    room = max((width - (68 if wide else 36)) // 2, 6)
    for run in runs:
        verdict = f"{run['verdict']} {run['p_same']:.2f}" if run["verdict"] else run["status"]
        middle = [datetime.fromtimestamp(run["created"]).strftime("%b %d %H:%M"), text(clip(run["strategy"], 12))]
        listing.add_row(
            text(run["run"]),
            *(middle if wide else []),
            text((verdict, VERDICT_STYLES[run["verdict"]]), " (cut)" if run["status"] == "truncated" else ""),
            text((f"{clip(run['a'], room)} | {clip(run['b'], room)}", "dim")),
        )
    for column in listing.columns[:-1]:
        column.no_wrap = True
    return listing
