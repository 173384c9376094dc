"""Intervals and paired tests that respect groups: pairs that share a text are not independent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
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


def bootstrap_weights(groups: Any, seed: int = 0) -> np.ndarray:
    """How often each row is drawn in each resample of whole groups: RESAMPLES by rows."""
    codes, names = pd.factorize(np.asarray(groups), sort=True)
    draws = stats.multinomial.rvs(len(names), np.full(len(names), 1 / len(names)), RESAMPLES, random_state=seed)
    return np.asarray(draws, np.float32)[:, codes]


def interval(values: np.ndarray, groups: int | None = None) -> tuple[float, float]:
    """The 95% percentile interval, widened for few groups, where the plain one is too narrow (Hesterberg, 2015)."""
    if not len(values := values[np.isfinite(values)]) or (groups is not None and groups < 2):
        return np.nan, np.nan
    tail = ALPHA / 2
    if groups:
        tail = float(stats.norm.cdf(-np.sqrt(groups / (groups - 1)) * stats.t.ppf(1 - tail, groups - 1)))
    low, high = np.quantile(values, [tail, 1 - tail])
    return float(low), float(high)


def weighted_mean(values: Any, weights: np.ndarray) -> np.ndarray:
    """One mean for each row of weights. NaN values are left out, and a mean of nothing is NaN."""
    known = np.isfinite(values := np.asarray(values, np.float32))
    with np.errstate(invalid="ignore", divide="ignore"):
        return (weights @ np.where(known, values, 0)) / (weights @ known.astype(np.float32))


def weighted_auc(same: np.ndarray, score: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that a same pair outscores a different one, ties counting half, for each row of weights."""
    order = np.argsort(score, kind="stable")
    starts = np.flatnonzero(np.r_[True, np.diff(score[order]) != 0])
    high, low = (np.add.reduceat(weights[:, order] * side[order], starts, axis=1) for side in (same, ~same))
    with np.errstate(invalid="ignore", divide="ignore"):
        return (high * (low.cumsum(1) - low / 2)).sum(1) / (high.sum(1) * low.sum(1))


def proportion_interval(hits: np.ndarray, groups: Any) -> tuple[float, float]:
    """By bootstrap over groups. With no variation that has no width, so Wilson's over the groups stands in."""
    count = len(set(groups))
    if hits.min() == hits.max():
        wilson = stats.binomtest(int(hits[0]) * count, count).proportion_ci(1 - ALPHA, "wilson")
        return float(wilson.low), float(wilson.high)
    return interval(weighted_mean(hits, bootstrap_weights(groups)), count)


def paired_test(first: np.ndarray, second: np.ndarray, groups: Any) -> PairedTest:
    """Whether two cells differ in accuracy on the same pairs: McNemar's exact test, or a sign-flip test of groups."""
    gain = first.astype(float) - second.astype(float)
    totals: Any = pd.Series(gain).groupby(np.asarray(groups)).agg(["sum", "size"])
    sums, sizes, count = totals["sum"].to_numpy(), totals["size"].to_numpy(), len(totals)
    if count == len(gain):
        from statsmodels.stats.contingency_tables import mcnemar

        result: Any = mcnemar([[0, (gain > 0).sum()], [(gain < 0).sum(), 0]], exact=True)
        p, method = result.pvalue, "McNemar"
    else:
        p, method = _sign_flip(sums[sums != 0]), "sign-flip by group"
    low, high = interval(weighted_mean(gain, bootstrap_weights(groups)), count)
    detectable = np.nan
    if count > 1:
        error = np.sqrt(count / (count - 1) * ((sums - gain.mean() * sizes) ** 2).sum()) / len(gain)
        # An exact test needs six groups to disagree, all one way, before p can fall below 0.05. For that to happen
        # four times in five, about eight must be expected.
        detectable = min(
            max((stats.t.ppf(1 - ALPHA / 2, count - 1) + stats.t.ppf(POWER, count - 1)) * error, 8 / len(gain)), 1
        )
    return PairedTest(float(gain.mean()), low, high, float(p), method, float(detectable))


def holm(p_values: Sequence[float]) -> list[float]:
    from statsmodels.stats.multitest import multipletests

    return np.asarray(multipletests(p_values, method="holm")[1]).tolist() if len(p_values) else []


def _sign_flip(sums: np.ndarray) -> float:
    if len(sums) < 2:
        return 1.0
    test: Any = stats.permutation_test
    return test(
        (sums,), np.sum, permutation_type="samples", vectorized=True, n_resamples=9999, batch=500, random_state=0
    ).pvalue
