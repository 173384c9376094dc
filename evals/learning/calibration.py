"""`tellapart calibrate`: fit the checker, how far to trust a model, and the undecided band."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.model_selection import GroupKFold

from ...tools.checker.calibration import Calibration, ModelWeight, pair_kind
from ...graphs.nodes.judge import judges_log_odds
from ...graphs.context.run import RunContext
from ...graphs.schema.settings import Settings
from ...graphs.runs.spec import prepare, with_texts
from ...graphs.schema.state import initial_state
from ...graphs.context.resources import Resources
from ...tools.errors import InputError
from ...tools.models.weights import STARTERS
from .fitting import FOLDS, fit_checker, fit_trust
from ..reports.measures import Frame, headline
from ..datasets.pairs import Pair

FEWEST = 40  # pairs of each label, for a kind of text to get a fit of its own
_DECIDED_ACCURACY = 0.97
_HALF_WIDTHS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35)


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    figures: Frame  # cross-validated by group
    notes: list[str]


def calibrate(
    sets: dict[str, list[Pair]], settings: Settings, model_pairs: int, command: str, progress: Callable[..., None]
) -> Calibrated:
    """The model is measured only if one is named, on up to `model_pairs` pairs. What cannot be fitted is kept."""
    pairs, resources = [pair for found in sets.values() for pair in found], Resources(settings.home)
    rows = pd.DataFrame(vars(pair) | {"cell": name} for name, found in sets.items() for pair in found)
    same, groups = (rows["label"] == "same").to_numpy(), rows["group"].to_numpy()
    if min(len(set(groups[same])), len(set(groups[~same]))) < FOLDS:
        raise InputError(
            f"Calibration needs at least {FOLDS} groups of each label. `tellapart pairs make` adds a missing class."
        )
    named = settings.judge_model or settings.model
    template = prepare(settings.replace(strategy="agent" if named else "checker"), resources, may_substitute=False)
    runs = [RunContext(with_texts(template, pair.a, pair.b, "calibration"), settings, resources) for pair in pairs]
    chosen = _some_groups(groups, model_pairs) if named else []
    readings, model = [], []
    with resources.guard(settings):
        for run in runs:
            readings.append(run.checker.read(run.started.a, run.started.b))
            progress(len(readings), len(runs) + len(chosen), "the checker")
        for run in (runs[i] for i in chosen):
            if (log_odds := judges_log_odds(initial_state(run.started.a, run.started.b), run)) is None:
                raise InputError(
                    f"{named} gives no log-probabilities, so it votes and cannot be calibrated. Use a server that does."
                )
            model.append(log_odds)
            progress(len(runs) + len(model), len(runs) + len(chosen), named)

    old, notes = runs[0].calibration, []
    kept = (old.embedder, old.checker) == (settings.embedder, settings.checker)
    fits, models = (dict(old.fits), dict(old.models)) if kept else ({}, {})
    kinds = np.array([pair_kind(run.started.a, run.started.b) for run in runs])
    held_out = np.array([old.log_odds(reading, kind) for reading, kind in zip(readings, kinds, strict=True)])
    for kind in sorted(set(kinds)):
        among = np.flatnonzero(kinds == kind)
        if min(same[among].sum(), (~same[among]).sum()) >= FEWEST and len(set(groups[among])) >= FOLDS:
            fits[str(kind)], held_out[among] = fit_checker([readings[i] for i in among], same[among], groups[among])
            notes.append(f"The checker is fitted for {kind} on {len(among):,} pairs.")
        else:
            notes.append(f"The checker keeps its present fit for {kind}: a new one needs {FEWEST} pairs of each label.")
    if not fits:
        raise InputError(
            f"Other encoders need a fit of their own, from at least {FEWEST} pairs of each label. Give more pairs."
        )
    parts = [rows.assign(p_same=expit(held_out))]
    if named:
        trust, joined = _trust(named, np.array(model), held_out[chosen], same[chosen], groups[chosen])
        models[named if named in STARTERS else template.pins[named]] = trust
        skill = (
            f"gets the weight {trust.weight:.2f}"
            if trust.weight
            else "shows no skill, so it gets no weight and is not asked to judge"
        )
        notes.append(f"{named} alone has AUC {trust.auc:.2f} on {trust.pairs} pairs. It {skill}.")
        parts.append(rows.iloc[chosen].assign(cell=f"{named} alone", p_same=expit(np.array(model))))
        parts.append(rows.iloc[chosen].assign(cell=f"checker with {named}", p_same=expit(joined)))
    band = _band(expit(held_out), same) if len(pairs) >= 2 * FEWEST else old.undecided
    notes.append(f"A p_same between {band[0]:g} and {band[1]:g} is undecided.")
    made = Calibration(
        command=command, embedder=settings.embedder, checker=settings.checker, fits=fits, models=models, undecided=band
    )
    every = pd.concat(parts).assign(status="done", degraded=False)
    return Calibrated(made, headline(every.assign(verdict=every["p_same"].map(made.verdict))), notes)


def _some_groups(groups: Any, limit: int) -> list[int]:
    """Whole groups, in a seeded order, up to `limit` pairs."""
    turn = {name: i for i, name in enumerate(np.random.default_rng(0).permutation(sorted(set(groups))))}
    return sorted(range(len(groups)), key=lambda i: turn[groups[i]])[:limit]


def _trust(name: str, model: Any, checker: Any, same: Any, groups: Any) -> tuple[ModelWeight, np.ndarray]:
    joined = checker.copy()
    for train, test in GroupKFold(min(FOLDS, len(set(groups)))).split(model, groups=groups):
        if 0 < same[train].sum() < len(train):
            fold = fit_trust(name, model[train], checker[train], same[train], groups[train])
            joined[test] += fold.weight * model[test] + fold.intercept
    return fit_trust(name, model, checker, same, groups), joined


def _band(p_same: Any, same: Any) -> tuple[float, float]:
    """The narrowest band outside which verdicts are right often enough."""
    right = (p_same > 0.5) == same
    enough = [
        half
        for half in _HALF_WIDTHS
        if (sure := abs(p_same - 0.5) >= half).any() and right[sure].mean() >= _DECIDED_ACCURACY
    ]
    half = enough[0] if enough else _HALF_WIDTHS[-1]
    return round(0.5 - half, 2), round(0.5 + half, 2)
