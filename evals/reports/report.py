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
from ...tools.text import squeeze
from ..sweeps.manifest import read_manifest
from ..sweeps.results import load_results
from ..sweeps.store import SweepStore
from . import measures
from .audit import audit, comparisons

TITLES = {
    "scores": "Scores, with 95% intervals",
    "comparisons": "Paired comparisons of accuracy",
    "loop": "Who decided, and who settled the open points",
    "relations": "Relations found, by label",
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
    rows: pd.DataFrame  # with the trivial judges, and each row's `sweep` folder
    tables: dict[str, pd.DataFrame]
    audit: list[str]

    def as_json(self) -> dict[str, object]:
        tables = {name: records(table) for name, table in self.tables.items()}
        return {"title": self.title, "audit": self.audit, **tables}


def make_report(folders: Sequence[Path], against: str | None = None) -> Report:
    """Several sweeps stand side by side. Those on the same data are also compared pair by pair."""
    manifests = [read_manifest(folder) for folder in folders]
    names = _sweep_names(folders)
    same_data = all(manifest.has_pairs_of(manifests[0]) for manifest in manifests)
    parts = []
    planned = 0
    for folder, name, manifest in zip(folders, names, manifests, strict=True):
        part = load_results(folder)
        if part.empty:
            raise InputError(f"The sweep in {folder} has no rows yet. Run it first.")
        planned += len(manifest.cells) * len(SweepStore(folder).pairs())
        part["sweep"] = str(folder)
        if len(folders) > 1:
            part["cell"] = f"{name}/" + part["cell"]
        if not same_data:
            part["id"] = f"{name}/" + part["id"]
            part["group"] = f"{name}/" + part["group"]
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
        "loop": measures.loop(real),
        "relations": measures.relations(real),
        "paper": measures.papers_measures(real),
        "biases": measures.biases(real),
        "counts": measures.counts(real),
        **{f"by_{name}": measures.breakdown(rows, name) for name in _BREAKDOWNS},
    }
    pair_sets = dict.fromkeys(manifest.pairs for manifest in manifests)
    return Report(
        title=f"{', '.join(names)}: {real['id'].nunique():,} pairs of {', '.join(pair_sets)}",
        rows=rows,
        tables={name: table for name, table in tables.items() if len(table)},
        audit=audit(rows, tables["comparisons"], planned),
    )


def _sweep_names(folders: Sequence[Path]) -> list[str]:
    """The folders' own names, or their paths where those would clash."""
    names = [folder.resolve().name for folder in folders]
    return names if len(set(names)) == len(names) else [str(folder) for folder in folders]


def records(table: pd.DataFrame) -> list[dict[str, object]]:
    return json.loads(table.to_json(orient="records", double_precision=6))


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """As text for people: a value beside its interval, a breakdown with a column a value, and no empty column."""
    for by in _BREAKDOWNS:
        if list(table.columns[:3]) == ["cell", by, "n"]:
            return _wide(table, by)
    shown = pd.DataFrame(index=table.index)
    for name in table.columns:
        if name.endswith(("_low", "_high")) or table[name].isna().all():
            continue
        column = pd.Series([_cell(name, value) for value in table[name].astype(object)], table.index)
        if f"{name}_low" in table:
            bounds = zip(table[f"{name}_low"], table[f"{name}_high"], strict=True)
            spans = [f" [{low:.2f}, {high:.2f}]" if np.isfinite(low) else "" for low, high in bounds]
            column = column + spans
        shown[name.replace("_", " ")] = column
    return shown


def _wide(breakdown: pd.DataFrame, by: str) -> pd.DataFrame:
    """A column for each value. The values are the user's, and may be anything."""
    lines: dict[str, dict[str, str]] = {}
    for line in breakdown.to_dict("records"):
        heading = squeeze(str(line[by]))
        if heading in ("cell", ""):
            heading = f'"{heading}"'
        lines.setdefault(line["cell"], {"cell": line["cell"]})[heading] = f"{line['accuracy']:.2f} ({line['n']})"
    wide = pd.DataFrame(lines.values()).fillna("")
    return wide[["cell", *sorted(wide.columns[1:])]]


def _cell(name: str, value: Any) -> str:
    if pd.isna(value):
        return "-"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return squeeze(str(value))
    if name in ("p", "p_holm"):
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:,.2f}"


def as_latex(table: pd.DataFrame, caption: str) -> str:
    shown = readable(table).map(lambda text: text.replace("<0.001", "below 0.001"))
    styled = shown.style.hide(axis="index").format(escape="latex").format_index(escape="latex", axis=1)
    return styled.to_latex(
        hrules=True, caption=caption.replace("%", r"\%"), column_format="l" + "r" * (shown.shape[1] - 1)
    )


def export(report: Report, folder: Path) -> None:
    """Every table as CSV, Parquet and LaTeX, and the rows as Parquet."""
    tables = report.tables | {"rows": measures.without_trivial_judges(report.rows)}
    for name, table in tables.items():
        with replacing(folder / f"{name}.parquet") as partial:
            table.infer_objects().to_parquet(partial, index=False)
        if name in TITLES:
            write_sheet(folder / f"{name}.csv", records(table), bom=False)
            write_text(folder / f"{name}.tex", as_latex(table, TITLES[name]))
