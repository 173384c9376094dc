"""Fitting a calibration, with cross-validation by group."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

from ...tools.checker.calibration import Calibration, Fit
from ...tools.checker.signals import KNOTS, basis, regime, weighed
from ...tools.checker.types import DIFFERING, Conclusion, Reading
from ...tools.checker.verdict import conclude

FOLDS = 5
_PENALTY = 0.3
_RAREST = 0.25  # the least share of the weight that a label gets


def rising_logistic(
    x: np.ndarray, same: np.ndarray, offset: np.ndarray | float = 0.0, prior: float = 0.5
) -> np.ndarray:
    """An intercept, then weights that are never negative. `prior` is the share of the weight that "same" gets."""
    share = np.where(same, prior / same.mean(), (1 - prior) / (1 - same.mean()))

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        z = offset + theta[0] + x @ theta[1:]
        error = share * (expit(z) - same)
        value = share @ np.logaddexp(0, np.where(same, -z, z)) + _PENALTY * theta[1:] @ theta[1:] / 2
        return value, np.r_[error.sum(), x.T @ error + _PENALTY * theta[1:]]

    bounds = [(None, None)] + [(0, None)] * x.shape[1]
    return minimize(loss, np.zeros(x.shape[1] + 1), jac=True, method="L-BFGS-B", bounds=bounds).x


def fit_checker(readings: Sequence[Reading], same: np.ndarray) -> Fit:
    """The readings are all of one regime.

    The labels are evened out only if one is rare. Else pairs that are plainly different would shift the close calls.
    """
    steps = [basis(reading) for reading in readings]
    x = np.array([[step for signal in row.values() for step in signal] for row in steps])
    prior = float(np.clip(same.mean(), _RAREST, 1 - _RAREST))
    intercept, *rest = rising_logistic(x, same, prior=prior).round(4).tolist()
    weights = iter(rest)
    return Fit(
        intercept=intercept, weights={name: [next(weights) for _ in signal] for name, signal in steps[0].items()}
    )


def fit_regimes(readings: Sequence[Reading], same: np.ndarray, fewest: int) -> dict[str, Fit]:
    """A fit for each regime that has `fewest` pairs of each label. Pairs that code settles teach it nothing."""
    regimes = np.array([regime(reading) if is_left_open(reading) else "" for reading in readings])
    fits = {}
    for name in KNOTS:
        among = np.flatnonzero(regimes == name).tolist()
        if min(same[among].sum(), (~same[among]).sum()) >= fewest:
            fits[name] = fit_checker([readings[i] for i in among], same[among])
    return fits


def is_left_open(reading: Reading) -> bool:
    """Whether the verdict depends on the calibration."""
    return bool(weighed(reading)) and not any(point["finding"] in DIFFERING for point in reading["points"])


def held_out_conclusions(
    readings: Sequence[Reading],
    same: np.ndarray,
    groups: np.ndarray,
    calibration: Calibration,
    refitted: Collection[str],
) -> list[Conclusion]:
    """Each pair's conclusion, with the `refitted` regimes fitted anew without the pair's group."""
    conclusions: dict[int, Conclusion] = {}
    for train, test in GroupKFold(min(FOLDS, len(set(groups)))).split(groups, groups=groups):
        fits = fit_regimes([readings[i] for i in train], same[train], fewest=1)
        fits = calibration.fits | {name: fit for name, fit in fits.items() if name in refitted}
        fold = calibration.model_copy(update={"fits": fits})
        conclusions |= {i: conclude(readings[i], fold) for i in test}
    return [conclusions[i] for i in range(len(readings))]
