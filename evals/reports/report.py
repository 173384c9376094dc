"""The report on one or more sweeps: its tables and its audit. It calls no model."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...tools.errors import InputError
from ...tools.formats.files import replacing, write_text
from ...tools.formats.spreadsheets import write_sheet
from . import measures
from .audit import audit, comparisons
from ..sweeps.store import SweepStore
from ..sweeps.manifest import read_manifest
from .measures import TRIVIAL, Frame
from ..sweeps.results import load_results

TITLES = {
    "scores": "Scores, with 95% intervals",
    "comparisons": "Paired comparisons of accuracy",
    "paper": "The paper's measures",
    "biases": "Biases",
    "counts": "Rows counted apart, and the cost of a pair",
    "by_kind": "Accuracy by kind",
    "by_cpc": "Accuracy by CPC class",
    "by_year": "Accuracy by year",
}
_BREAKDOWNS = ("kind", "cpc", "year")


@dataclass(frozen=True)
class Report:
    title: str
    rows: Frame  # with the trivial judges, and each row's `sweep` folder
    tables: dict[str, Frame]
    audit: list[str]

    def as_json(self) -> dict[str, Any]:
        return {"title": self.title, "audit": self.audit} | {
            name: records(table) for name, table in self.tables.items()
        }


def make_report(folders: Sequence[Path], against: str | None = None) -> Report:
    """Several sweeps stand side by side. Those on the same data are also compared pair by pair."""
    manifests = [read_manifest(folder) for folder in folders]
    short = [folder.resolve().name for folder in folders]
    names = short if len(set(short)) == len(short) else list(map(str, folders))
    parts, planned = [], 0
    for folder, name, manifest in zip(folders, names, manifests, strict=True):
        if not len(part := load_results(folder)):
            raise InputError(f"The sweep in {folder} has no rows yet. Run it first.")
        planned += len(manifest["cells"]) * SweepStore(folder).db.rows("SELECT count(*) FROM pairs")[0][0]
        part["sweep"] = str(folder)
        if len(folders) > 1:
            part["cell"] = f"{name}/" + part["cell"]
        if len({manifest["pins"]["the data"] for manifest in manifests}) > 1:
            part["id"] = f"{name}/" + part["id"]
        parts.append(part)
    real = pd.concat(parts, ignore_index=True)
    if against and against not in set(real["cell"]):
        raise InputError(
            f"There is no cell named {against!r}. The cells are: {', '.join(dict.fromkeys(real['cell']))}."
        )
    rows = measures.with_trivial_judges(real)
    tables = {
        "scores": measures.headline(rows),
        "comparisons": comparisons(rows, against),
        "paper": measures.papers_measures(real),
        "biases": measures.biases(real),
        "counts": measures.counts(real),
        **{f"by_{name}": measures.breakdown(rows, name) for name in _BREAKDOWNS},
    }
    pair_sets = dict.fromkeys(manifest["pairs"] for manifest in manifests)
    return Report(
        title=f"{', '.join(names)}: {real['id'].nunique():,} pairs of {', '.join(pair_sets)}",
        rows=rows,
        tables={name: table for name, table in tables.items() if len(table)},
        audit=audit(rows, tables["comparisons"], planned),
    )


def records(table: Frame) -> list[dict[str, Any]]:
    return json.loads(table.to_json(orient="records", double_precision=6))


def readable(table: Frame) -> Frame:
    """As text for people: a value beside its interval, a breakdown with a column a value, and no empty column."""
    for by in _BREAKDOWNS:
        if list(table.columns[:3]) == ["cell", by, "n"]:
            return _wide(table, by)
    shown = pd.DataFrame(index=table.index)
    for name in table.columns:
        if name.endswith(("_low", "_high")) or table[name].isna().all():
            continue
        column = pd.Series([_cell(name, value) for value in table[name]], table.index)
        if f"{name}_low" in table:
            bounds = zip(table[f"{name}_low"], table[f"{name}_high"], strict=True)
            spans = [f" [{low:.2f}, {high:.2f}]" if np.isfinite(low) else "" for low, high in bounds]
            column = column + spans
        shown[name.replace("_", " ")] = column
    return shown


def _wide(breakdown: Frame, by: str) -> Frame:
    texts = [f"{accuracy:.2f} ({n})" for accuracy, n in zip(breakdown["accuracy"], breakdown["n"], strict=True)]
    wide = breakdown.assign(text=texts).pivot(index="cell", columns=by, values="text")
    return wide.reindex(list(dict.fromkeys(breakdown["cell"]))).fillna("").reset_index().rename_axis(columns=None)


def _cell(name: str, value: Any) -> str:
    if pd.isna(value):
        return "-"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    if name in ("p", "p_holm"):
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:,.2f}"


def as_latex(table: Frame, caption: str) -> str:
    shown = readable(table).map(lambda text: text.replace("<0.001", "below 0.001"))
    styled = shown.style.hide(axis="index").format(escape="latex").format_index(escape="latex", axis=1)
    return styled.to_latex(
        hrules=True, caption=caption.replace("%", r"\%"), column_format="l" + "r" * (shown.shape[1] - 1)
    )


def export(report: Report, folder: Path) -> None:
    """Every table as CSV, Parquet and LaTeX, and the rows as Parquet."""
    for name, table in {**report.tables, "rows": report.rows[~report.rows["cell"].isin(TRIVIAL)]}.items():
        with replacing(folder / f"{name}.parquet") as partial:
            table.infer_objects().to_parquet(partial, index=False)
        if name in TITLES:
            write_sheet(folder / f"{name}.csv", records(table), bom=False)
            write_text(folder / f"{name}.tex", as_latex(table, TITLES[name]))
