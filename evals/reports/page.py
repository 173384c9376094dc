"""A report as one self-contained page, in which each wrong pair opens its trace."""

import base64
import gzip
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

import pandas as pd

from ...graphs.schema.events import Event, load_events
from ...tools.formats.html import render_page
from ..sweeps.store import SweepStore
from . import plots
from .measures import TRIVIAL, by_cell, coverage_curve, is_right, scored, without_trivial_judges
from .report import TITLES, Report, readable

MOST_TRACES = 100  # about 10 kB each
MOST_TRACE_BYTES = 5_000_000  # in all, as the trace of a long text is far larger
MOST_LISTED = 1000
_MOST_CURVES = 7


def report_page(report: Report, draw_trace: Callable[[Sequence[Event]], str]) -> str:
    real = without_trivial_judges(report.rows)
    wrong = real[~is_right(real)]
    listed = _worst_first(wrong).head(MOST_LISTED)
    return render_page(
        Path(__file__).parent / "templates" / "report.html",
        report=report,
        tables={TITLES[name]: readable(table) for name, table in report.tables.items()},
        figures={
            "Accuracy and AUC of each cell": _scores(report),
            "Accuracy against coverage, and calibration": _curves(report),
        },
        wrong={cell: list(part.fillna({"verdict": "failed"}).itertuples()) for cell, part in by_cell(listed)},
        wrong_counts=wrong["cell"].value_counts().to_dict(),
        traces=_traces(listed, draw_trace),
    )


def _worst_first(wrong: pd.DataFrame) -> pd.DataFrame:
    """The cells take turns, each giving the mistake of which it was surest."""
    by_sureness = wrong.assign(sureness=(wrong["p_same"] - 0.5).abs()).sort_values("sureness", ascending=False)
    return by_sureness.assign(turn=by_sureness.groupby("cell").cumcount()).sort_values("turn", kind="stable")


def _traces(listed: pd.DataFrame, draw_trace: Callable[[Sequence[Event]], str]) -> dict[Hashable, str]:
    """Those of the first rows, packed, by each row's index."""
    stores = {folder: SweepStore(Path(folder)).runs for folder in set(listed["sweep"])}
    traces = {}
    size = 0
    for index, row in listed.head(MOST_TRACES).iterrows():
        trace = _packed(draw_trace(load_events(stores[row["sweep"]], row["run"])))
        size += len(trace)
        if size > MOST_TRACE_BYTES:
            break
        traces[index] = trace
    return traces


def _packed(page: str) -> str:
    return base64.b64encode(gzip.compress(page.encode(), compresslevel=6, mtime=0)).decode()


def _scores(report: Report) -> str:
    table = report.tables["scores"]
    titles = {"accuracy": "Accuracy"}
    if table["auc"].notna().any():
        titles["auc"] = "AUC"
    figure, axes = plots.panels(len(titles), width=5.5, height=1.0 + 0.28 * len(table))
    for axis, (name, title) in zip(axes, titles.items(), strict=True):
        plots.forest(axis, table["cell"].tolist(), table[[name, f"{name}_low", f"{name}_high"]].to_numpy(), TRIVIAL)
        axis.axvline(0.5, color=plots.GREY, linestyle=":")
        axis.set(xlim=(-0.02, 1.02), xlabel=f"{title}, with its 95% interval (n ≤ {table['n'].max():,})")
    return plots.data_url(figure)


def _curves(report: Report) -> str:
    figure, (coverage, reliability) = plots.panels(2, width=5.5, height=3.8)
    cells = dict(by_cell(scored(without_trivial_judges(report.rows))))
    best = sorted(cells, key=lambda name: -cells[name]["right"].mean())[:_MOST_CURVES]
    for i, name in enumerate(best):
        part = cells[name]
        coverage.plot(*coverage_curve(part), label=plots.literal(name), markersize=4, markevery=0.15, **plots.style(i))
        bins = part.groupby((part["p_same"] * 5).clip(upper=4.99).astype(int))[["p_same", "same"]].mean()
        reliability.plot(bins["p_same"], bins["same"], markersize=5, **plots.style(i))
    reliability.plot([0, 1], [0, 1], ":", color=plots.GREY)
    coverage.set(
        xlabel="Share of pairs, the surest first", ylabel="Accuracy on them", xlim=(0, 1.02), ylim=(-0.02, 1.02)
    )
    reliability.set(xlabel="p_same, in five bins", ylabel="Share that are the same")
    if cells:
        figure.legend(loc="outside right upper", title="The best cells", frameon=False, fontsize=9)
    return plots.data_url(figure)
