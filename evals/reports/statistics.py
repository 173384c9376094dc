"""Intervals and paired tests that respect groups: pairs that share a text are not independent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import signal, stats

ALPHA = 0.05
POWER = 0.8
RESAMPLES = 2000
_BATCH = 100  # resamples at a time, as each holds a weight for every row
# An exact test needs six groups to disagree, all one way, before p can fall below 0.05. For that to happen four times
# in five, about eight must be expected.
_FEWEST_DISAGREEMENTS = 8

Interval = tuple[float, float]
Measure = Callable[[np.ndarray], np.ndarray]  # from weights (resamples by rows) to a value for each resample


@dataclass(frozen=True)
class PairedTest:
    """`detectable` is the smallest true difference that this sample would find 80% of the time at the 5% level."""

    difference: float
    low: float
    high: float
    p: float
    method: str
    detectable: float


def group_numbers(groups: ArrayLike) -> np.ndarray:
    """Each row's group, as a number from 0."""
    numbers, _ = pd.factorize(np.asarray(groups), sort=True)
    return numbers


def proportion_interval(hits: np.ndarray, groups: ArrayLike) -> Interval:
    """Wilson's 95% interval, for as many independent rows as these are worth. A bootstrap fails near 0 and 1."""
    size = _effective_size(hits, groups)
    share = hits.mean()
    z = stats.norm.ppf(1 - ALPHA / 2)
    centre = (size * share + z**2 / 2) / (size + z**2)
    half_width = z * np.sqrt(size * share * (1 - share) + z**2 / 4) / (size + z**2)
    low, high = np.clip([centre - half_width, centre + half_width], 0, 1)
    return float(low), float(high)


def _effective_size(hits: np.ndarray, groups: ArrayLike) -> float:
    """The number of rows, reduced where those of a group agree, and again where the groups are few."""
    totals, sizes = _by_group(hits, groups)
    if hits.min() == hits.max():  # nothing shows how far a group's rows agree, so each group counts once
        return len(sizes)
    if len(sizes) < 2:
        return np.nan
    variance_if_independent = hits.var(ddof=1) / len(hits)
    design_effect = max(_standard_error(totals, sizes) ** 2 / variance_if_independent, 1)
    return len(hits) / design_effect * (_critical_t(len(hits)) / _critical_t(len(sizes))) ** 2


def paired_test(first: np.ndarray, second: np.ndarray, groups: ArrayLike) -> PairedTest:
    """Whether two cells differ in accuracy. `first` and `second` say whether each was right, on the same pairs."""
    gains = first.astype(int) - second.astype(int)
    totals, sizes = _by_group(gains, groups)
    low, high = _gain_interval(totals, sizes)
    method = "McNemar" if len(sizes) == len(gains) else "sign-flip by group"
    return PairedTest(float(gains.mean()), low, high, _sign_flip(totals), method, _detectable(totals, sizes))


def _sign_flip(totals: np.ndarray) -> float:
    """The exact two-sided p, if each group's total gain was as likely to be a loss of that size.

    With one pair in each group, this is McNemar's exact test.
    """
    magnitudes, counts = np.unique(np.abs(totals[totals != 0]).astype(int), return_counts=True)
    chances = np.ones(1)  # that the groups which gain have 0, 1, 2, ... gains between them
    for magnitude, count in zip(magnitudes, counts, strict=True):
        from_these = np.zeros(magnitude * count + 1)
        from_these[::magnitude] = stats.binom.pmf(np.arange(count + 1), count, 0.5)
        chances = signal.convolve(chances, from_these)
    smaller_side = int(min(totals[totals > 0].sum(), -totals[totals < 0].sum()))
    return float(np.clip(2 * chances[: smaller_side + 1].sum(), 0, 1))


def _gain_interval(totals: np.ndarray, sizes: np.ndarray) -> Interval:
    """One pair gained and one lost are added first. Else the interval is too narrow where the cells seldom disagree."""
    if len(sizes) < 2:
        return np.nan, np.nan
    critical_t = _critical_t(len(sizes))
    totals = np.append(totals, [1, -1])
    sizes = np.append(sizes, [1, 1])
    centre = totals.sum() / sizes.sum()
    half_width = critical_t * _standard_error(totals, sizes)
    low, high = np.clip([centre - half_width, centre + half_width], -1, 1)
    return float(low), float(high)


def _detectable(totals: np.ndarray, sizes: np.ndarray) -> float:
    if len(sizes) < 2:
        return np.nan
    errors_needed = _critical_t(len(sizes)) + stats.t.ppf(POWER, len(sizes) - 1)
    gain = max(errors_needed * _standard_error(totals, sizes), _FEWEST_DISAGREEMENTS / sizes.sum())
    return float(min(gain, 1))


def _by_group(values: np.ndarray, groups: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Each group's total, and its number of rows."""
    numbers = group_numbers(groups)
    return np.bincount(numbers, values), np.bincount(numbers)


def _standard_error(totals: np.ndarray, sizes: np.ndarray) -> float:
    """Of the mean of all rows, when only the groups are independent."""
    count = len(sizes)
    residuals = totals - sizes * totals.sum() / sizes.sum()
    return float(np.sqrt(count / (count - 1) * (residuals**2).sum()) / sizes.sum())


def _critical_t(count: int) -> float:
    return float(stats.t.ppf(1 - ALPHA / 2, count - 1))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for several tests: the smallest p is multiplied by their number, the next by one less."""
    order = np.argsort(p_values, kind="stable")
    scaled = np.asarray(p_values, float)[order] * np.arange(len(order), 0, -1)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(scaled).clip(max=1)
    return corrected.tolist()


def bootstrap_interval(measure: Measure, groups: ArrayLike) -> Interval:
    """The 95% percentile interval over resamples of whole groups.

    It is widened for few groups, where the plain one is too narrow (Hesterberg, 2015).
    """
    numbers = group_numbers(groups)
    count = len(set(numbers))
    if count < 2:
        return np.nan, np.nan
    batches = np.split(_draws(count), RESAMPLES // _BATCH)
    values = np.concatenate([measure(batch[:, numbers].astype(np.float32)) for batch in batches])
    values = values[np.isfinite(values)]
    if not len(values):
        return np.nan, np.nan
    tail = stats.norm.cdf(-np.sqrt(count / (count - 1)) * _critical_t(count))
    low, high = np.quantile(values, [tail, 1 - tail])
    return float(low), float(high)


def mean_interval(values: ArrayLike, groups: ArrayLike) -> Interval:
    return bootstrap_interval(partial(weighted_mean, values), groups)


@lru_cache(maxsize=2)
def _draws(groups: int) -> np.ndarray:
    """How often each resample draws each group. The cells of a report have the same groups, so this is kept."""
    random = np.random.default_rng(0)
    draws = np.empty((RESAMPLES, groups), np.uint8)
    for counts in draws:
        counts[:] = np.bincount(random.integers(groups, size=groups), minlength=groups)
    return draws


def unweighted(measure: Measure, rows: int) -> float:
    """A measure's value on the sample itself."""
    return float(measure(np.ones((1, rows), np.float32))[0])


def weighted_mean(values: ArrayLike, weights: np.ndarray) -> np.ndarray:
    """One mean for each row of weights. NaN values are left out, and a mean of nothing is NaN."""
    values = np.asarray(values, np.float32)
    known = np.isfinite(values)
    with np.errstate(invalid="ignore", divide="ignore"):
        return (weights @ np.where(known, values, 0)) / (weights @ known.astype(np.float32))


def weighted_auc(same: np.ndarray, score: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The chance that a same pair outscores a different one, ties counting half, for each row of weights."""
    rising = np.flatnonzero(~same)[np.argsort(score[~same])]  # the different pairs
    running_total = np.pad(weights[:, rising].cumsum(1), [(0, 0), (1, 0)])
    below = running_total[:, np.searchsorted(score[rising], score[same], "left")]
    below_or_tied = running_total[:, np.searchsorted(score[rising], score[same], "right")]
    same_weights = weights[:, same]
    wins = (same_weights * (below + below_or_tied)).sum(1, dtype=float) / 2
    with np.errstate(invalid="ignore", divide="ignore"):
        return wins / same_weights.sum(1) / running_total[:, -1]
