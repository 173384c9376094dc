"""Appendix H: on which axis does a model tell patents apart, and where does it fail?"""

import pandas as pd
from matplotlib.figure import Figure

from ...tools.checker.language.claims import pair_kind
from ..reports import plots
from ..reports.measures import share, triple
from .arms import by_vote, legend, plot_dots, with_sizes
from .base import Findings, Setup, Study

_SPLITS = {"axis": "true axis", "cpc": "CPC class", "texts": "kinds of text"}


def _gather(setup: Setup) -> list[object]:
    texts = [pair_kind(setup.pairs[name].a, setup.pairs[name].b) for name in setup.rows["id"]]
    return [setup.rows.assign(texts=texts)]


def analyse(rows: pd.DataFrame) -> Findings:
    accuracy = _accuracy(rows)
    named = _axes_named(rows)
    tables = {"Accuracy": accuracy}
    if len(named):
        tables["The axis named"] = named
    notes = [
        f"The pairs give no {title}, so that split is left out."
        for title in _SPLITS.values()
        if title not in set(accuracy["by"])
    ]
    beside = [("Axis of resolution", "proposed only", "see the tables")]
    return Findings(tables, _figure(accuracy, named), beside, notes)


def _accuracy(rows: pd.DataFrame) -> pd.DataFrame:
    """For each value of each split. An arm that votes counts as two judges, one for each rule."""
    agents = rows[rows["paper_label"].isna()]
    votes = by_vote(rows.dropna(subset="paper_label"))
    judges = pd.concat(
        [agents.assign(judge=agents["strategy"]), votes.assign(judge=votes["strategy"] + ", " + votes["vote"])]
    )
    judges["cpc"] = judges["cpc"].str[:3]
    return pd.DataFrame(
        {
            "by": title,
            "value": value,
            "judge": judge,
            "n": len(part),
            **triple("accuracy", share(part["right"], part["group"])),
        }
        for column, title in _SPLITS.items()
        for (value, judge), part in judges[judges[column] != ""].groupby([column, "judge"])
    )


def _axes_named(rows: pd.DataFrame) -> pd.DataFrame:
    """On the pairs that the agent told apart, how often its first difference is on each axis."""
    told_apart = rows[rows["paper_label"].isna() & (rows["p_same"] < 0.5)].dropna(subset="predicted_axis")
    return pd.DataFrame(
        {
            "axis": axis,
            "judge": judge,
            "n": len(part),
            **triple("share", share(part["predicted_axis"] == axis, part["group"])),
            "named_when_true": (part.loc[part["axis"] == axis, "predicted_axis"] == axis).mean(),
        }
        for judge, part in told_apart.groupby("strategy")
        for axis in ("function", "application", "architecture", "terminology")
    )


def _figure(accuracy: pd.DataFrame, named: pd.DataFrame) -> Figure:
    splits = [(str(title), part) for title, part in accuracy.groupby("by", sort=False)]
    figure, axes = plots.panels(len(splits) + bool(len(named)), columns=2, width=5.4)
    for axis, (title, part) in zip(axes, splits, strict=False):
        labelled = part.assign(**{title: with_sizes(part, "value")})
        plot_dots(axis, labelled, title, "accuracy", "Accuracy", ["judge"])
    legend(axes[0])
    if len(named):
        plot_dots(axes[-1], named, "axis", "share", "Share of the pairs told apart", ["judge"])
        axes[-1].set_xlabel("axis named for the first difference")
        legend(axes[-1])
    return figure


STUDY = Study(
    "axes",
    "App. H",
    "The axis that the model names, and accuracy by axis, CPC class and kind of text",
    analyse,
    lambda _: [{"strategy": "baseline,agent"}],
    _gather,
)
