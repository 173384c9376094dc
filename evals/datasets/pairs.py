"""Labelled pair sets, and seeded, stratified samples of them."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ...tools.errors import InputError
from ...tools.formats.tables import Table, column_key, find_column
from ...tools.models.hub_tables import fetch_table
from ...tools.text import counted, seed_from, squeeze

log = logging.getLogger(__name__)

BUNDLED = {name: Path(__file__).parents[1] / "data" / f"{name}.jsonl" for name in ("examples", "evidence")}
PUBLISHED = "UchiKlab/patent_understanding"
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
    "related": ("related",),
    "relation": ("relation",),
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
    related: str = ""  # family, assignee or no, where that is known
    relation: str = ""  # such as a_narrower, where that is known

    @property
    def identical(self) -> bool:
        return self.a.split() == self.b.split()


def has_pair_columns(names: list[str]) -> bool:
    return bool(find_column(names, A_NAMES) and find_column(names, B_NAMES))


def _columns(names: list[str], mapped: Mapping[str, str]) -> dict[str, str | None]:
    """By our field names. Failing known names, the two columns that have "abstract" in theirs are the texts."""
    found = {
        field: find_column(names, [column_key(mapped[field])] if field in mapped else known)
        for field, known in _COLUMNS.items()
    }
    abstracts = [name for name in names if "abstract" in name.lower()]
    is_named = bool({"a", "b"} & mapped.keys() or find_column(names, ["a"]))
    if len(abstracts) == 2 and not is_named and found["a"] not in abstracts:
        found["a"], found["b"] = abstracts
    return found


def pairs_path(name: str | Path, *, offline: bool = False) -> Path:
    """A file, a bundled set, or the authors' published pairs, which are downloaded."""
    if Path(name).is_file():
        return Path(name)
    if str(name) == PUBLISHED:
        return fetch_table(PUBLISHED, offline=offline)
    return BUNDLED.get(str(name)) or Path(name).expanduser()


def load_pairs(
    path: Path,
    sample: int | None = None,
    seed: int = 0,
    label: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> list[Pair]:
    """All pairs in file order, or a sample in proportion to label and kind. A larger sample holds every smaller one.

    The file is read once, and only the rows that could still be chosen are kept.
    """
    mapped = dict(columns or {})
    if unknown := sorted(mapped.keys() - _COLUMNS.keys()):
        raise InputError(f"--column cannot map {unknown[0]!r}. The fields are: {', '.join(_COLUMNS)}.")
    needs = "the columns a and b, each holding a text. Name yours with --column a=NAME --column b=NAME"
    table = Table(path, lambda names: all(_columns(names, mapped)[field] for field in ("a", "b", *mapped)), needs)
    kept, sizes = _candidates(_labelled(table, label, mapped), sample, seed)
    for problem in table.problems[:5]:
        log.warning("%s: %s It is left out.", path.name, problem)
    if len(table.problems) > 5:
        log.warning("%s: %s more left out.", path.name, counted(len(table.problems) - 5, "row"))
    if not sizes:
        raise InputError(f"{path} holds no pair that can be used. Each row needs two texts and a label.")
    chosen = pd.concat(kept)
    if sample:
        # The strata take turns, each as often as its size deserves, so any first rows are in proportion.
        turn = (chosen.groupby("stratum")["draw"].rank() - 0.5) / chosen["stratum"].map(sizes)
        chosen = chosen.assign(turn=turn).sort_values(["turn", "draw"]).head(sample)
    return _as_pairs(chosen, path)


def _candidates(
    frames: Iterable[pd.DataFrame], sample: int | None, seed: int
) -> tuple[list[pd.DataFrame], Counter[str]]:
    """The rows that could be in the sample, and the size of each stratum (a label and a kind).

    Each row gets a random `draw`, and only the `sample` lowest of a stratum can be chosen.
    """
    kept: list[pd.DataFrame] = []
    sizes: Counter[str] = Counter()
    cutoffs = {}
    random = np.random.default_rng(seed_from("sample", seed))
    for frame in frames:
        frame = frame.assign(stratum=frame["label"] + "/" + frame["kind"], draw=random.random(len(frame)))
        sizes.update(frame["stratum"].tolist())
        kept.append(frame.loc[frame["draw"] <= frame["stratum"].map(cutoffs).fillna(1.0)])
        if sample and sum(map(len, kept)) > 2 * sample * len(sizes):
            kept = [pd.concat(kept).sort_values("draw").groupby("stratum").head(sample)]
            draws = kept[0].groupby("stratum")["draw"]
            cutoffs = draws.max()[draws.size() == sample].to_dict()
    return kept, sizes


def _labelled(table: Table, label: str | None, mapped: Mapping[str, str]) -> Iterator[pd.DataFrame]:
    for raw in table:
        found = _columns(list(raw.columns), mapped)
        if "mirror" in raw:  # B-A of a pair that `pairs build` also wrote as A-B
            raw = raw[raw["mirror"].str.lower() != "true"]
        if not found["label"] and not label:
            raise InputError(
                f"{table.path} has no label column. If every pair is of different patents, as in the paper's data, "
                "add --label different."
            )
        frame = pd.DataFrame({name: raw[column] if column else "" for name, column in found.items()})
        spelled = frame["label"].str.strip().str.lower()
        frame["label"] = spelled.mask(spelled == "", label or "").map(_LABELS)
        empty = (frame["a"].str.len() == 0) | (frame["b"].str.len() == 0)
        table.problems += [f"Row {number} lacks a text." for number in frame.index[empty]]
        unknown = frame["label"].isna() & ~empty
        table.problems += [
            f"Row {n} has the label {text!r}, not same or different." for n, text in spelled[unknown].items()
        ]
        usable = frame[~empty & ~unknown]
        if len(usable):
            yield usable


def _as_pairs(frame: pd.DataFrame, path: Path) -> list[Pair]:
    pairs: dict[str, Pair] = {}
    for number, row in zip(frame.index, frame[list(_COLUMNS)].to_dict("records"), strict=True):
        row = {
            str(name): str(value).strip() if name in ("a", "b") else squeeze(str(value)) for name, value in row.items()
        }
        name = row["id"] or f"row-{number}"
        if name in pairs:
            raise InputError(f"{path} uses the id {name!r} twice (again in row {number}). Give each pair its own.")
        pairs[name] = Pair(**row | {"id": name, "group": row["group"] or name, "cpc": row["cpc"][:4]})
    return list(pairs.values())
