"""Labelled pair sets, and seeded, stratified samples of them."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..tools.errors import InputError
from ..tools.tables import Table, find_column
from ..tools.text import counted, seed_from

log = logging.getLogger(__name__)

BUNDLED = {name: Path(__file__).parent / "data" / f"{name}.jsonl" for name in ("examples", "evidence")}
A_NAMES = ("a", "text_a", "patent_a", "abstract_a", "abstract_1", "abstract1", "text_1", "text1", "patent_1")
B_NAMES = ("b", "text_b", "patent_b", "abstract_b", "abstract_2", "abstract2", "text_2", "text2", "patent_2")
_COLUMNS = {
    "a": A_NAMES,
    "b": B_NAMES,
    "id": ("id", "pair_id"),
    "label": ("label",),
    "kind": ("kind",),
    "group": ("group",),
    "axis": ("axis",),
    "cpc": ("cpc", "cpc_class"),
    "year": ("year", "grant_year"),
}
_LABELS = dict.fromkeys(("same", "1", "1.0", "true", "yes"), "same") | dict.fromkeys(
    ("different", "0", "0.0", "false", "no"), "different"
)


@dataclass(frozen=True)
class Pair:
    """Pairs of one `group` share a text, so they are resampled and cross-validated together."""

    id: str
    a: str
    b: str
    label: str
    group: str
    kind: str = ""
    axis: str = ""
    cpc: str = ""
    year: str = ""


def has_pair_columns(names: list[str]) -> bool:
    return bool(find_column(names, A_NAMES) and find_column(names, B_NAMES))


def pairs_path(name: str | Path) -> Path:
    return BUNDLED[str(name)] if str(name) in BUNDLED and not Path(name).is_file() else Path(name).expanduser()


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def load_pairs(path: Path, sample: int | None = None, seed: int = 0, label: str | None = None) -> list[Pair]:
    """All pairs in file order, or a sample in proportion to label and kind. A larger sample holds every smaller one.

    The file is read once, and only the rows that could still be chosen are kept.
    """
    table = Table(path, has_pair_columns, "the columns a and b, each holding a text")
    kept: list[pd.DataFrame] = []
    sizes: Counter[str] = Counter()
    cutoffs: dict[str, float] = {}
    random = np.random.default_rng(seed_from("sample", seed))
    for frame in _labelled(table, label):
        frame = frame.assign(stratum=frame["label"] + "/" + frame["kind"], draw=random.random(len(frame)))
        sizes.update(frame["stratum"].value_counts().to_dict())
        kept.append(frame.loc[frame["draw"] <= frame["stratum"].map(cutoffs).fillna(1.0)])
        if sample and sum(map(len, kept)) > 2 * sample * len(sizes):
            kept = [pd.concat(kept).sort_values("draw").groupby("stratum").head(sample)]
            draws: Any = kept[0].groupby("stratum")["draw"]
            cutoffs = draws.max()[draws.size() == sample].to_dict()
    for problem in table.problems[:5]:
        log.warning("%s: %s It is left out.", path.name, problem)
    if len(table.problems) > 5:
        log.warning("%s: %s more left out.", path.name, counted(len(table.problems) - 5, "row"))
    if not sizes:
        raise InputError(f"{path} holds no pair that can be used. Each row needs two texts and a label.")
    chosen: Any = pd.concat(kept)
    if sample:
        turn = (chosen.groupby("stratum")["draw"].rank() - 0.5) / chosen["stratum"].map(sizes)
        chosen = chosen.assign(turn=turn).sort_values(["turn", "draw"]).head(sample)
    return _as_pairs(chosen, path)


def _labelled(table: Table, label: str | None) -> Iterator[pd.DataFrame]:
    for raw in table:
        found = {name: find_column(raw.columns, names) for name, names in _COLUMNS.items()}
        if not found["label"] and not label:
            raise InputError(
                f"{table.path} has no label column. If every pair is of different patents, as in the paper's data, "
                "add --label different."
            )
        frame: Any = pd.DataFrame({name: raw[column] if column else "" for name, column in found.items()})
        spelled = frame["label"].str.strip().str.lower()
        frame["label"] = spelled.mask(spelled == "", label or "").map(_LABELS)
        empty = (frame["a"].str.len() == 0) | (frame["b"].str.len() == 0)
        table.problems += [f"Row {number} lacks a text." for number in frame.index[empty]]
        unknown = frame["label"].isna() & ~empty
        table.problems += [f"Row {n} has the label {text!r}, not same or different." for n, text in spelled[unknown].items()]
        if len(frame := frame[~empty & ~unknown]):
            yield frame


def _as_pairs(frame: pd.DataFrame, path: Path) -> list[Pair]:
    pairs: dict[str, Pair] = {}
    for number, row in zip(frame.index, frame[list(_COLUMNS)].to_dict("records"), strict=True):  # pyright: ignore
        row = {name: str(value).strip() for name, value in row.items()}
        name = row["id"] or f"row-{number}"
        if name in pairs:
            raise InputError(f"{path} uses the id {name!r} twice (again in row {number}). Give each pair its own.")
        pairs[name] = Pair(**row | {"id": name, "group": row["group"] or name, "cpc": row["cpc"][:4]})
    return list(pairs.values())
