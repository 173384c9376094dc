"""`tellapart calibrate`: fit the checker, how far to trust a model, and the undecided band."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from ...graphs.context.resources import Resources
from ...graphs.context.run import RunContext
from ...graphs.nodes.judge import judges_log_odds
from ...graphs.runs.spec import prepare, with_texts
from ...graphs.schema.settings import Settings
from ...graphs.schema.state import initial_state
from ...tools.checker.calibration import Calibration, ModelWeight
from ...tools.errors import InputError
from ...tools.models.weights import STARTERS
from .checker import Material, calibrate_checker
from .fitting import FOLDS, fit_trust


@dataclass(frozen=True)
class Calibrated:
    calibration: Calibration
    figures: pd.DataFrame  # cross-validated by group
    notes: list[str]


def calibrate(
    material: Material, settings: Settings, model_pairs: int, command: str, progress: Callable[..., None]
) -> Calibrated:
    """The model is measured only if one is named, on up to `model_pairs` pairs. What cannot be fitted is kept."""
    resources = Resources(settings)
    checker = calibrate_checker(material, resources, command, lambda done, total: progress(done, total, "the checker"))
    pairs = checker.pairs
    same = np.array([pair.label == "same" for pair in pairs])
    groups = np.array([pair.group for pair in pairs])
    named = settings.judge_model or settings.model
    template = prepare(settings.replace(strategy="agent" if named else "checker"), resources, may_substitute=False)
    runs = [RunContext(with_texts(template, pair.a, pair.b, "calibration"), settings, resources) for pair in pairs]
    chosen = _some_groups(groups, model_pairs) if named else []
    model = []
    with resources.guard(settings):
        for run in (runs[i] for i in chosen):
            if (log_odds := judges_log_odds(initial_state(run.started.a, run.started.b), run)) is None:
                raise InputError(
                    f"{named} gives no log-probabilities, so it votes and cannot be calibrated. Use a server that does."
                )
            model.append(log_odds)
            progress(len(runs) + len(model), len(runs) + len(chosen), named)

    held_out = checker.log_odds
    notes = list(checker.notes)
    models = checker.calibration.models
    if named:
        trust, _ = _trust(named, np.array(model), held_out[chosen], same[chosen], groups[chosen])
        models[named if named in STARTERS else template.pins[named]] = trust
        skill = (
            f"gets the weight {trust.weight:.2f}"
            if trust.weight
            else "shows no skill, so it gets no weight and is not asked to judge"
        )
        notes.append(f"{named} alone has AUC {trust.auc:.2f} on {trust.pairs} pairs. It {skill}.")
    return Calibrated(checker.calibration, checker.figures, notes)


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
