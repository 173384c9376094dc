"""Fitting the checker to labelled pairs, and saying how well it does on pairs that its fit has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from ...tools.checker.calibration import Calibration
from ...tools.checker.signals import KNOTS
from ...tools.checker.types import Conclusion, Reading
from ...tools.errors import InputError
from ..datasets.hard_negatives import crossed_claims, nearest_abstracts
from ..datasets.pairs import Pair
from .fitting import fit_regimes, held_out_conclusions

FEWEST = 40  # pairs of each label that code leaves open, for a regime to get a fit of its own
HARD_NEGATIVES = "hard negatives"

_SURE = 0.9


@dataclass(frozen=True)
class FittedChecker:
    calibration: Calibration
    held_out: list[Conclusion]  # for each pair, from fits that never saw its group
    notes: list[str]


def with_hard_negatives(sets: dict[str, list[Pair]], abstracts: Sequence[str]) -> dict[str, list[Pair]]:
    """The sets, and one more of the lookalikes that can be made from them and from other patents' `abstracts`."""
    pairs = [pair for found in sets.values() for pair in found]
    negatives = [*nearest_abstracts(pairs, abstracts), *crossed_claims(pairs)]
    return sets | {HARD_NEGATIVES: negatives} if negatives else sets


def refit(old: Calibration, pairs: Sequence[Pair], readings: Sequence[Reading], command: str) -> FittedChecker:
    """What cannot be fitted is kept from `old`, if that is for the same encoders."""
    embedder, checker = readings[0]["encoders"] or (old.embedder, old.checker)
    is_kept = (embedder, checker) == (old.embedder, old.checker)
    same = np.array([pair.label == "same" for pair in pairs])
    fits = fit_regimes(readings, same, FEWEST)
    if not fits and not is_kept:
        raise InputError(
            f"Other encoders need a fit of their own, from at least {FEWEST} pairs of each label. Give more pairs."
        )
    calibration = Calibration(
        command=command,
        embedder=embedder,
        checker=checker,
        fits=(old.current_fits() if is_kept else {}) | fits,
        models=old.models if is_kept else {},
        undecided=old.undecided,
    )
    groups = np.array([pair.group for pair in pairs])
    notes = [
        f"The checker is fitted anew for {name} pairs."
        if name in fits
        else f"The checker keeps its present fit for {name} pairs: a new one needs {FEWEST} of each label."
        for name in KNOTS
    ]
    return FittedChecker(calibration, held_out_conclusions(readings, same, groups, calibration, fits), notes)


def checker_figures(sets: dict[str, list[Pair]], conclusions: Sequence[Conclusion]) -> pd.DataFrame:
    """A row for each set, and one for each of its kinds. The conclusions are in the order of the sets' pairs."""
    named = [(name, pair) for name, pairs in sets.items() for pair in pairs]
    rows = pd.DataFrame(
        _outcome(pair, conclusion) | {"set": name} for (name, pair), conclusion in zip(named, conclusions, strict=True)
    )
    lines = []
    for name, whole in rows.groupby("set", sort=False):
        lines.append({"set": name, "kind": "all"} | _figures(whole))
        lines += [{"set": name, "kind": kind} | _figures(part) for kind, part in whole.groupby("kind") if kind]
    return pd.DataFrame(lines)


def _outcome(pair: Pair, conclusion: Conclusion) -> dict[str, object]:
    """A pair counts as right if its p_same is on the right side of one half, even where the verdict is undecided."""
    is_right = (conclusion["p_same"] > 0.5) == (pair.label == "same")
    return {
        "kind": pair.kind,
        "same": pair.label == "same",
        "p_same": conclusion["p_same"],
        "right": is_right,
        "sure_and_wrong": not is_right and not 1 - _SURE <= conclusion["p_same"] <= _SURE,
        "undecided": conclusion["verdict"] == "undecided",
        "narrower_named": float(conclusion["relation"] == pair.relation) if "narrower" in pair.relation else np.nan,
    }


def _figures(rows: pd.DataFrame) -> dict[str, object]:
    same = rows["same"].to_numpy(bool)
    right = rows["right"].to_numpy(bool)
    has_both = 0 < same.sum() < len(same)
    return {
        "n": len(rows),
        "accuracy": right.mean(),
        "balanced": (right[same].mean() + right[~same].mean()) / 2 if has_both else np.nan,
        "auc": roc_auc_score(same, rows["p_same"]) if has_both else np.nan,
        **{name: rows[name].mean() for name in ("sure_and_wrong", "undecided", "narrower_named")},
    }
