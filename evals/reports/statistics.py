"""Intervals and paired tests that respect groups: pairs that share a text are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

RESAMPLES = 2000
ALPHA, POWER = 0.05, 0.8


@dataclass(frozen=True)
class PairedTest:
    """`detectable` is the smallest true difference that this sample would find 80% of the time at the 5% level."""

    difference: float
    low: float
    high: float
    p: float
    method: str
    detectable: float


def bootstrap_weights(groups: ArrayLike, seed: int = 0) -> np.ndarray:
    """How often each row is drawn in each resample of whole groups: RESAMPLES by rows."""
    codes, names = pd.factorize(np.asarray(groups), sort=True)
    return _draws(len(names), seed)[:, codes]


@lru_cache(maxsize=2)
def _draws(groups: int, seed: int) -> np.ndarray:
    """The cells of a report have the same groups, so their draws are made once."""
    random = np.random.default_rng(seed)
    draws = np.empty((RESAMPLES, groups), np.float32)
    for counts in draws:
        counts[:] = np.bincount(random.integers(groups, size=groups), minlength=groups)
    return draws


def interval(values: np.ndarray, groups: int | None = None) -> tuple[float, float]:
    """The 95% percentile interval, widened for few groups, where the plain one is too narrow (Hesterberg, 2015)."""
    values = values[np.isfinite(values)]
    if not len(values) or (groups is not None and groups < 2):
        return np.nan, np.nan
    tail = ALPHA / 2
    if groups:
        tail = float(stats.norm.cdf(-np.sqrt(groups / (groups - 1)) * stats.t.ppf(1 - tail, groups - 1)))
    low, high = np.quantile(values, [tail, 1 - tail])
    return float(low), float(high)


def weighted_mean(values: ArrayLike, weights: np.ndarray) -> np.ndarray:
    """One mean for each row of weights. NaN values are left out, and a mean of nothing is NaN."""
    values = np.asarray(values, np.float32)
    known = np.isfinite(values)
    with np.errstate(invalid="ignore", divide="ignore"):
        return (weights @ np.where(known, values, 0)) / (weights @ known.astype(np.float32))


def weighted_auc(same: np.ndarray, score: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that a same pair outscores a different one, ties counting half, for each row of weights."""
    order = np.argsort(score, kind="stable")
    starts = np.flatnonzero(np.r_[True, np.diff(score[order]) != 0])
    high, low = (np.add.reduceat(weights[:, order] * side[order], starts, axis=1) for side in (same, ~same))
    with np.errstate(invalid="ignore", divide="ignore"):
        return (high * (low.cumsum(1) - low / 2)).sum(1) / (high.sum(1) * low.sum(1))


def proportion_interval(hits: np.ndarray, groups: ArrayLike) -> tuple[float, float]:
    """By bootstrap over groups. With no variation that has no width, so Wilson's over the groups stands in."""
    count = len(np.unique(groups))
    if hits.min() == hits.max():
        wilson = stats.binomtest(int(hits[0]) * count, count).proportion_ci(1 - ALPHA, "wilson")
        return float(wilson.low), float(wilson.high)
    return interval(weighted_mean(hits, bootstrap_weights(groups)), count)


def paired_test(first: np.ndarray, second: np.ndarray, groups: ArrayLike) -> PairedTest:
    """Whether two cells differ in accuracy on the same pairs: McNemar's exact test, or a sign-flip test of groups."""
    gain = first.astype(float) - second.astype(float)
    codes, names = pd.factorize(np.asarray(groups), sort=True)
    sums = np.bincount(codes, gain)
    if len(names) == len(gain):
        method = "McNemar"
        p = _mcnemar(int((gain > 0).sum()), int((gain < 0).sum()))
    else:
        method = "sign-flip by group"
        p = _sign_flip(sums[sums != 0])
    low, high = interval(weighted_mean(gain, bootstrap_weights(groups)), len(names))
    return PairedTest(float(gain.mean()), low, high, float(p), method, _detectable(sums, np.bincount(codes)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for several tests: the smallest p is multiplied by their number, the next by one less."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(scaled).clip(max=1)
    return corrected.tolist()


def _mcnemar(gained: int, lost: int) -> float:
    return float(stats.binomtest(gained, gained + lost).pvalue) if gained or lost else 1.0


def _detectable(sums: np.ndarray, sizes: np.ndarray) -> float:
    """From each group's total gain and size."""
    count = len(sums)
    pairs = sizes.sum()
    if count < 2:
        return np.nan
    residuals = sums - sizes * sums.sum() / pairs
    error = np.sqrt(count / (count - 1) * (residuals**2).sum()) / pairs
    errors_needed = stats.t.ppf(1 - ALPHA / 2, count - 1) + stats.t.ppf(POWER, count - 1)
    # An exact test needs six groups to disagree, all one way, before p can fall below 0.05. For that to happen
    # four times in five, about eight must be expected.
    return float(min(max(errors_needed * error, 8 / pairs), 1))


def _sign_flip(sums: np.ndarray) -> float:
    if len(sums) < 2:
        return 1.0
    test: Any = stats.permutation_test
    return test(
        (sums,), np.sum, permutation_type="samples", vectorized=True, n_resamples=9999, batch=500, random_state=0
    ).pvalue
