"""The measures of a sweep, from its rows."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...graphs.reasoning.voting import SAMPLES
from ...tools.checker.types import Relation
from ..sweeps.results import PAIR_COLUMNS, SETTLED_COLUMNS
from .statistics import (
    Measure,
    bootstrap_interval,
    mean_interval,
    proportion_interval,
    unweighted,
    weighted_auc,
    weighted_mean,
)

COSINE_CUT = 0.8
TRIVIAL = ("always-different", "cosine")
VOTES = {"weighted": "paper_label", "majority": "majority_label"}
SURE = 0.9
_BINS = 10
_RELATIONS = (*get_args(Relation), "unknown")
_COSTS = ("calls", "prompt_tokens", "output_tokens", "searches", "seconds")


def with_trivial_judges(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows, and those of two judges that read nothing: one always says different, and one goes by the cosine."""
    pairs = rows.drop_duplicates("id")[PAIR_COLUMNS]
    common = {
        "status": "done",
        "degraded": False,
        "calls": 0,
        "prompt_tokens": 0,
        "output_tokens": 0,
        "searches": 0,
        "seconds": 0.0,
    }
    never = pairs.assign(cell=TRIVIAL[0], strategy=TRIVIAL[0], p_same=0.0, verdict="different", **common)
    near = pairs.dropna(subset="cosine").assign(cell=TRIVIAL[1], strategy=TRIVIAL[1], **common)
    near["p_same"] = np.interp(near["cosine"], [-1, COSINE_CUT - 1e-4, 1], [0, 0.5, 1])
    near["verdict"] = np.where(near["p_same"] > 0.5, "same", "different")
    return pd.concat([rows, never, near], ignore_index=True)


def without_trivial_judges(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[~rows["cell"].isin(TRIVIAL)]


def scored(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that count, each with `same` (the truth) and `right`. A p_same of exactly 0.5 is never right."""
    kept = rows[(rows["status"] == "done") & ~rows["degraded"].astype(bool)]
    return kept.assign(same=kept["label"] == "same", right=is_right(kept))


def is_right(rows: pd.DataFrame) -> np.ndarray:
    return np.where(rows["label"] == "same", rows["p_same"] > 0.5, rows["p_same"] < 0.5)


def is_sure_and_wrong(rows: pd.DataFrame) -> np.ndarray:
    return np.where(rows["label"] == "same", rows["p_same"] < round(1 - SURE, 4), rows["p_same"] > SURE)


def ratio(parts: ArrayLike, wholes: ArrayLike) -> float:
    total = np.sum(wholes)
    return float(np.sum(parts) / total) if total else np.nan


def by_cell(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    return ((str(name), part) for name, part in rows.groupby("cell", sort=False))


def share(hits: ArrayLike, groups: ArrayLike) -> tuple[float, float, float]:
    """A proportion, and its 95% interval."""
    hits = np.asarray(hits, float)
    if not len(hits):
        return np.nan, np.nan, np.nan
    return float(hits.mean()), *proportion_interval(hits, groups)


def mean_with_interval(values: ArrayLike, groups: ArrayLike) -> tuple[float, float, float]:
    values = np.asarray(values, float)
    groups = np.asarray(groups)
    known = np.isfinite(values)
    if not known.any():
        return np.nan, np.nan, np.nan
    return float(values[known].mean()), *mean_interval(values[known], groups[known])


def calibration_error(same: ArrayLike, p_same: ArrayLike) -> float:
    """The gap between p_same and the share that are the same, in ten equal bins, each weighted by its pairs."""
    bins = np.minimum((np.asarray(p_same) * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, np.asarray(same, float) - np.asarray(p_same))).sum() / len(bins))


def balanced(right: np.ndarray, same: np.ndarray, weights: np.ndarray) -> np.ndarray:
    on_same = weighted_mean(np.where(same, right, np.nan), weights)
    on_different = weighted_mean(np.where(same, np.nan, right), weights)
    return (on_same + on_different) / 2


def triple(name: str, values: Sequence[float]) -> dict[str, float]:
    """A value and the bounds of its interval, as the columns `name`, `name_low` and `name_high`."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def headline(rows: pd.DataFrame) -> pd.DataFrame:
    lines = []
    for cell, every in by_cell(rows):
        part = scored(every)
        line = {"cell": cell, "n": len(part), **triple("accuracy", share(part["right"], part["group"]))}
        same, right, p_same = (part[name].to_numpy() for name in ("same", "right", "p_same"))
        line |= triple("balanced", _on_both_classes(partial(balanced, right, same), same, part["group"]))
        line |= triple("auc", _on_both_classes(partial(weighted_auc, same, p_same), same, part["group"]))
        decided = part[part["verdict"] != "undecided"]
        line["calibration_error"] = calibration_error(same, p_same) if len(part) and cell not in TRIVIAL else np.nan
        line["decided"] = len(decided) / len(part) if len(part) else np.nan
        line["accuracy_decided"] = (decided["verdict"] == decided["label"]).mean()
        line["sure_and_wrong"] = None if cell in TRIVIAL else int(is_sure_and_wrong(part).sum())
        lines.append(line)
    return pd.DataFrame(lines).astype({"sure_and_wrong": "Int64"})


def _on_both_classes(measure: Measure, same: np.ndarray, groups: ArrayLike) -> tuple[float, float, float]:
    """A measure and its 95% interval. With one class it has no value."""
    if not 0 < same.sum() < len(same):
        return np.nan, np.nan, np.nan
    value = unweighted(measure, len(same))
    low, high = bootstrap_interval(measure, groups)
    return (value, low, high) if low < high else (value, np.nan, np.nan)  # no variation is not certainty


def counts(rows: pd.DataFrame) -> pd.DataFrame:
    """What was counted apart, and what each pair cost."""
    lines = []
    for cell, part in by_cell(rows):
        failed = part["status"] == "failed"
        truncated = part["status"] == "truncated"
        lines.append(
            {
                "cell": cell,
                "rows": len(part),
                "failed": int(failed.sum()),
                "degraded": int((part["degraded"] & ~failed).sum()),
                "truncated": int(truncated.sum()),
                "accuracy_truncated": is_right(part[truncated]).mean() if truncated.any() else np.nan,
                **{name: round(part.loc[~failed, name].mean(), 1) for name in _COSTS},
            }
        )
    return pd.DataFrame(lines)


def loop(rows: pd.DataFrame) -> pd.DataFrame:
    """Who did the work, in the cells that have open points or a model that decides. Truncated runs count."""
    lines = []
    for cell, part in by_cell(rows[rows["status"] != "failed"]):
        if not (part["points"].any() or part["model_decisions"].any()):
            continue
        settled = {name: ratio(part[name], part["points"]) for name in SETTLED_COLUMNS}
        lines.append(
            {
                "cell": cell,
                "searched": (part["searches"] > 0).mean(),
                "decided_by_model": ratio(part["model_decisions"], part["decisions"]),
                "points": part["points"].mean(),
                **settled,
                "left_open": 1 - ratio(part[SETTLED_COLUMNS].to_numpy(), part["points"]),
            }
        )
    return pd.DataFrame(lines)


def relations(rows: pd.DataFrame) -> pd.DataFrame:
    """How many pairs of each label got each relation."""
    lines = []
    for cell, part in by_cell(scored(rows)):
        if part["relation"].isna().all():
            continue
        for label, some in part.groupby("label"):
            found = some["relation"].fillna("unknown").tolist()
            lines.append({"cell": cell, "label": label, **{name: found.count(name) for name in _RELATIONS}})
    return pd.DataFrame(lines)


def joined(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Two cells side by side, on the pairs that both have. The second's columns end in _2."""
    return first.merge(second, on="id", suffixes=("", "_2"))


def twins(rows: pd.DataFrame, setting: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each cell, joined with the one that differs from it only in `setting`, if that has two values."""
    names = rows["cell"].str.replace(rf" {setting}=\S+", "", regex=True)
    for _, part in rows.groupby(names, sort=False):
        cells = dict(by_cell(part))
        if len(cells) == 2:
            for name, twin in permutations(cells):
                yield name, joined(cells[name], cells[twin])


def papers_measures(rows: pd.DataFrame) -> pd.DataFrame:
    """For the cells that vote, under each of the paper's two rules."""
    voted = scored(rows).dropna(subset="paper_label")
    framings = dict(twins(voted, "framing"))
    lines = []
    for cell, part in by_cell(voted):
        for vote, column in VOTES.items():
            right = part[column] == part["label"]
            line = {"cell": cell, "vote": vote, **triple("accuracy", share(right, part["group"]))}
            for name, measure in (("confidence", "confidence"), ("consistency", "consistent")):
                line[f"{name}_right"] = part.loc[right, measure].mean()
                line[f"{name}_wrong"] = part.loc[~right, measure].mean()
            joint = np.nan
            if (both := framings.get(cell)) is not None:
                joint = ((both[column] == both["label"]) & (both[f"{column}_2"] == both["label"])).mean()
            lines.append(line | {"joint_correct": joint})
    return pd.DataFrame(lines)


def biases(rows: pd.DataFrame) -> pd.DataFrame:
    """`yes_bias` is the share of yes among the samples, less the share of pairs for which yes is right."""
    kept = scored(rows)
    orders = dict(twins(kept, "order"))
    lines = []
    for cell, part in by_cell(kept):
        both = orders.get(cell)
        with_axis = part[part["axis"].fillna("") != ""]
        lines.append(
            {
                "cell": cell,
                "says_different": (part["p_same"] < 0.5).mean(),
                "yes_bias": (part["yes_share"] - (part["label"] == part["framing"])).mean(),
                "order_flips": np.nan if both is None else (both["verdict"] != both["verdict_2"]).mean(),
                "ties": part["tie"].mean(),
                "unreadable": part["unreadable"].mean() / SAMPLES,
                "axis_accuracy": (with_axis["predicted_axis"] == with_axis["axis"]).mean(),
            }
        )
    return pd.DataFrame(lines)


def breakdown(rows: pd.DataFrame, by: str) -> pd.DataFrame:
    """Accuracy for each value of `by`, where that is known."""
    kept = scored(rows)
    groups = kept[kept[by].fillna("") != ""].groupby(["cell", by], sort=False)
    return pd.DataFrame(
        {"cell": cell, by: value, "n": len(part), **triple("accuracy", share(part["right"], part["group"]))}
        for (cell, value), part in groups
    )


def coverage_curve(part: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Accuracy on the pairs that a cell is surest of, against their share. Equally sure pairs enter together."""
    sureness = (part["p_same"] - 0.5).abs().round(4)
    levels = part.groupby(-sureness)["right"].agg(["sum", "size"]).cumsum()
    return (levels["size"] / len(part)).to_numpy(), (levels["sum"] / levels["size"]).to_numpy()
