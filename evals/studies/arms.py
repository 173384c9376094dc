"""What the studies of the paper's arms share: measures under both votes, paired gains, and their plots."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..reports import plots
from ..reports.measures import VOTES, joined, mean_with_interval, share, triple
from ..reports.statistics import holm, paired_test

SPLIT_MEASURES = ("confidence_right", "confidence_wrong", "consistency_right", "consistency_wrong")


def bounds(table: pd.DataFrame, name: str) -> np.ndarray:
    return table[[name, f"{name}_low", f"{name}_high"]].to_numpy()


def by_vote(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row twice, once for each of the paper's rules, with `right` by that rule."""
    return pd.concat([rows.assign(vote=vote, right=rows[column] == rows["label"]) for vote, column in VOTES.items()])


def measured(rows: pd.DataFrame, keys: Sequence[str], *, split: bool = False) -> pd.DataFrame:
    """Accuracy for each vote and value of `keys`.

    With `split`, also the SPLIT_MEASURES: confidence and consistency, when right and when wrong.
    """
    lines = []
    for values, part in by_vote(rows).groupby([*keys, "vote"], sort=False, dropna=False):
        line = dict(zip([*keys, "vote"], values, strict=True)) | {"n": len(part)}
        line |= triple("accuracy", share(part["right"], part["group"]))
        if split:
            for outcome, some in (("right", part[part["right"]]), ("wrong", part[~part["right"]])):
                line |= triple(f"confidence_{outcome}", mean_with_interval(some["confidence"], some["group"]))
                line |= triple(f"consistency_{outcome}", share(some["consistent"], some["group"]))
        lines.append(line)
    return pd.DataFrame(lines)


def gain(first: pd.DataFrame, second: pd.DataFrame) -> dict[str, float]:
    """Of the first over the second, on the pairs that both have. Both need a column `right`."""
    both = joined(first, second)
    if not len(both):
        return {"n": 0, **triple("gain", [np.nan] * 3), "p": 1.0, "detectable": np.nan}
    test = paired_test(both["right"].to_numpy(), both["right_2"].to_numpy(), both["group"])
    return {
        "n": len(both),
        **triple("gain", (test.difference, test.low, test.high)),
        "p": test.p,
        "detectable": test.detectable,
    }


def with_holm(tests: pd.DataFrame) -> pd.DataFrame:
    """With Holm's correction for all the tests under one vote."""
    return tests.assign(p_holm=tests.groupby("vote")["p"].transform(lambda p: holm(p.tolist())))


def gains_by_k(rows: pd.DataFrame, contrasts: dict[str, tuple[str, str]]) -> pd.DataFrame:
    """For each vote, contrast and k, with Holm's correction within each vote. `baseline` has no k."""
    lines = []
    for vote, voted in by_vote(rows).groupby("vote", sort=False):
        for name, arms in contrasts.items():
            for k in sorted(voted["k"].dropna().unique()):
                at_k = voted[(voted["k"] == k) | voted["k"].isna()]
                first, second = (at_k[at_k["strategy"] == arm] for arm in arms)
                lines.append({"contrast": name, "vote": vote, "k": int(k), **gain(first, second)})
    return with_holm(pd.DataFrame(lines))


def plot_by_k(axis: Axes, table: pd.DataFrame, measure: str, label: str, series: str = "strategy") -> None:
    """A line for each series, with 95% intervals. An arm that has no k is a band."""
    for i, (name, part) in enumerate(table.groupby(series, sort=False)):
        values, bars = plots.error_bars(bounds(part, measure))
        if part["k"].isna().all():
            axis.axhline(values[0], color=plots.GREY, label=name)
            axis.axhspan(values[0] - bars[0, 0], values[0] + bars[1, 0], color=plots.GREY, alpha=0.12, linewidth=0)
        else:
            places = part["k"] + 0.07 * (i - 1.5)  # a little apart, so that no bar hides another
            axis.errorbar(places, values, bars, label=name, capsize=2, markersize=4, elinewidth=0.8, **plots.style(i))
    axis.set(
        xlabel="k: question-answer pairs for each patent", ylabel=label, xticks=sorted(table["k"].dropna().unique())
    )


def plot_dots(
    axis: Axes, table: pd.DataFrame, x: str, measure: str, label: str, series: Sequence[str] = ("vote",)
) -> None:
    """A dot and its 95% interval for each value of `x`, in a colour for each series."""
    names = list(dict.fromkeys(table[x]))
    groups = list(table.groupby(list(series), sort=False)) if series else [((), table)]
    for i, (name, part) in enumerate(groups):
        offset = 0.5 * (i - (len(groups) - 1) / 2) / len(groups)
        places = [names.index(value) + offset for value in part[x]]
        title = plots.literal(", ".join(map(str, name)))
        axis.errorbar(
            places, *plots.error_bars(bounds(part, measure)), linestyle="", capsize=3, label=title, **plots.style(i)
        )
    slanted = {"rotation": 25, "ha": "right"} if sum(len(str(name)) for name in names) > 34 else {}
    axis.set_xticks(range(len(names)), [plots.literal(name) for name in names], **slanted)
    axis.set(xlabel=x.replace("_", " "), ylabel=label, xlim=(-0.5, len(names) - 0.5))


def legend(axis: Axes, title: str | None = None) -> None:
    """Above the axes, where it hides no interval."""
    axis.legend(
        fontsize=8, title=title, title_fontsize=8, frameon=False, ncols=2, loc="lower left", bbox_to_anchor=(0, 1)
    )


def with_sizes(table: pd.DataFrame, column: str) -> pd.Series:
    """Each value of `column` as a tick label, above the largest `n` that it has."""
    return table[column] + "\nn = " + table.groupby(column)["n"].transform("max").astype(str)


def spelled(table: pd.DataFrame, column: str, digits: int = 2) -> str:
    return ", ".join(f"{value:.{digits}f}" for value in table[column]) or "not run"
