"""Fitting the checker to labelled pairs, and saying how well it does on pairs that its fit has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from ...graphs.context.resources import Resources
from ...tools.checker.calibration import Calibration, Fit, load_calibration
from ...tools.checker.reader import Checker
from ...tools.checker.signals import KNOTS
from ...tools.checker.types import Conclusion, Reading
from ...tools.checker.verdict import conclude
from ...tools.errors import InputError
from ...tools.storage.cache import RunCache
from ..datasets.hard_negatives import crossed_edits, nearest_abstracts
from ..datasets.pairs import Pair
from ..reports.measures import SURE
from .fitting import FOLDS, fit_regimes, held_out_conclusions

FEWEST = 25  # pairs of each label that code leaves open, for a regime to get a fit of its own
HARD_NEGATIVES = "hard negatives"

_DECIDED_ACCURACY = 0.94  # some labels are wrong, so asking for more only widens the band
_HALF_WIDTHS = (0.2, 0.25, 0.3, 0.35)  # any narrower, and a term that cannot be read could decide a verdict


@dataclass(frozen=True)
class FittedChecker:
    calibration: Calibration
    pairs: list[Pair]  # those it was fitted on, with their hard negatives last
    log_odds: np.ndarray  # for each of them, from fits that never saw its group
    figures: pd.DataFrame
    notes: list[str]


@dataclass(frozen=True)
class Material:
    """Labelled pairs by the name of their file, and other patents' abstracts to draw hard negatives from."""

    sets: dict[str, list[Pair]]
    checks: dict[str, list[Pair]] = field(default_factory=dict)  # only scored, never fitted
    abstracts: Sequence[str] = ()


def calibrate_checker(
    material: Material, resources: Resources, command: str, progress: Callable[[int, int], None]
) -> FittedChecker:
    """What cannot be fitted is kept from the calibration in use, if that is for the same encoders."""
    settings = resources.settings
    checker = Checker(resources.embedder, resources.entailer, RunCache(resources.cache, "calibration"))
    sets = _with_hard_negatives(material)
    pairs = [pair for found in sets.values() for pair in found]
    every = pairs + [pair for found in material.checks.values() for pair in found]
    same = np.array([pair.label == "same" for pair in pairs])
    groups = np.array([pair.group for pair in pairs])
    if min(len(set(groups[same])), len(set(groups[~same]))) < FOLDS:
        raise InputError(
            f"Calibration needs at least {FOLDS} groups of each label. `tellapart pairs make` adds a missing class."
        )
    readings: list[Reading] = []
    with resources.network_policy():
        for pair in every:
            readings.append(checker.read(pair.a, pair.b))
            progress(len(readings), len(every))
    fitted_on = readings[: len(pairs)]

    fits = fit_regimes(fitted_on, same, FEWEST)
    old = load_calibration(settings.home, settings.embedder, settings.checker)
    calibration = _with_fits(old, fits, checker, command)
    if len(pairs) >= 2 * FEWEST:
        calibration.undecided = _band(held_out_conclusions(fitted_on, same, groups, calibration, fits), same)
    held_out = held_out_conclusions(fitted_on, same, groups, calibration, fits)
    checked = [conclude(reading, calibration) for reading in readings[len(pairs) :]]
    figures = checker_figures([*sets.items(), *material.checks.items()], held_out + checked)
    log_odds = np.array([conclusion["log_odds"] for conclusion in held_out])
    return FittedChecker(calibration, pairs, log_odds, figures, _notes(calibration, fits))


def _with_hard_negatives(material: Material) -> dict[str, list[Pair]]:
    pairs = [pair for found in material.sets.values() for pair in found]
    negatives = [*nearest_abstracts(pairs, material.abstracts), *crossed_edits(pairs)]
    return material.sets | {HARD_NEGATIVES: negatives} if negatives else material.sets


def _with_fits(old: Calibration, fits: dict[str, Fit], checker: Checker, command: str) -> Calibration:
    is_kept = (checker.embedder.name, checker.entailer.repo) == (old.embedder, old.checker)
    if not fits and not is_kept:
        raise InputError(
            f"Other encoders need a fit of their own, from at least {FEWEST} pairs of each label. Give more pairs."
        )
    return Calibration(
        command=command,
        embedder=checker.embedder.name,
        checker=checker.entailer.repo,
        fits=(old.current_fits() if is_kept else {}) | fits,
        undecided=old.undecided,
    )


def _band(conclusions: Sequence[Conclusion], same: np.ndarray) -> tuple[float, float]:
    """The narrowest band outside which verdicts are right often enough."""
    p_same = np.array([conclusion["p_same"] for conclusion in conclusions])
    right = (p_same > 0.5) == same

    def is_enough(half: float) -> bool:
        decided = abs(p_same - 0.5) >= half
        return bool(decided.any() and right[decided].mean() >= _DECIDED_ACCURACY)

    half = next(filter(is_enough, _HALF_WIDTHS), _HALF_WIDTHS[-1])
    return round(0.5 - half, 2), round(0.5 + half, 2)


def _notes(calibration: Calibration, fits: dict[str, Fit]) -> list[str]:
    notes = [
        f"The checker is fitted anew for {name} pairs."
        if name in fits
        else f"The checker keeps its present fit for {name} pairs: a new one needs {FEWEST} of each label."
        for name in KNOTS
    ]
    low, high = calibration.undecided
    return [*notes, f"A p_same between {low:g} and {high:g} is undecided."]


def checker_figures(sets: Sequence[tuple[str, list[Pair]]], conclusions: Sequence[Conclusion]) -> pd.DataFrame:
    """A row for each set, and one for each of its kinds. The conclusions are in the order of the sets' pairs."""
    named = [(name, pair) for name, pairs in sets for pair in pairs]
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
        "sure_and_wrong": not is_right and not 1 - SURE <= conclusion["p_same"] <= SURE,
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
