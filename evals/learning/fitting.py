"""Fitting a calibration, with cross-validation by group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from ...tools.checker.calibration import KNOTS, Fit, ModelWeight, basis
from ...tools.checker.types import CheckerScores
from ..reports.statistics import bootstrap_weights, interval, weighted_auc

FOLDS = 5
_PENALTY = 0.3


def rising_logistic(x: np.ndarray, same: np.ndarray, offset: Any = 0.0) -> np.ndarray:
    """An intercept, then weights that are never negative. The two labels count equally, however many each has."""
    share = np.where(same, 0.5 / same.mean(), 0.5 / (1 - same.mean()))

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        z = offset + theta[0] + x @ theta[1:]
        error = share * (expit(z) - same)
        value = share @ np.logaddexp(0, np.where(same, -z, z)) + _PENALTY * theta[1:] @ theta[1:] / 2
        return value, np.r_[error.sum(), x.T @ error + _PENALTY * theta[1:]]

    bounds = [(None, None)] + [(0, None)] * x.shape[1]
    return minimize(loss, np.zeros(x.shape[1] + 1), jac=True, method="L-BFGS-B", bounds=bounds).x


def fit_checker(readings: Sequence[CheckerScores], same: np.ndarray, groups: np.ndarray) -> tuple[Fit, np.ndarray]:
    """The fit on all pairs, and each pair's log-odds from a fit that never saw its group."""
    x = np.array([[step for steps in basis(reading).values() for step in steps] for reading in readings])
    held_out = np.zeros(len(x))
    for train, test in GroupKFold(min(FOLDS, len(set(groups)))).split(x, groups=groups):
        theta = rising_logistic(x[train], same[train])
        held_out[test] = theta[0] + x[test] @ theta[1:]
    intercept, *rest = rising_logistic(x, same).round(4).tolist()
    weights = iter(rest)
    return Fit(
        intercept=intercept, weights={name: [next(weights) for _ in k[1:]] for name, k in KNOTS.items()}
    ), held_out


def fit_trust(name: str, model: np.ndarray, checker: np.ndarray, same: np.ndarray, groups: np.ndarray) -> ModelWeight:
    """A model gets weight only if the 95% interval of its own AUC lies above chance."""
    low, _ = interval(weighted_auc(same, model, bootstrap_weights(groups)))
    intercept, weight = rising_logistic(model[:, None], same, checker).round(4).tolist() if low > 0.5 else (0.0, 0.0)
    auc = round(float(roc_auc_score(same, model)), 3)
    return ModelWeight(name=name, weight=weight, intercept=intercept if weight else 0.0, auc=auc, pairs=len(same))
