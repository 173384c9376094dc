"""Fig. 8: is it easier to recognise a rewritten patent than to tell two patents apart?"""

import pandas as pd

from ...tools.errors import InputError
from ..reports import plots
from .arms import by_vote, gain, legend, measured, plot_dots, spelled, with_holm, with_sizes
from .base import Findings, Setup, Study

KINDS = ("rephrase", "rewrite", "neighbour")


def _has_kinds(setup: Setup) -> None:
    kinds = {pair.kind for pair in setup.pairs.values()}
    if "neighbour" not in kinds or not kinds & {"rephrase", "rewrite"}:
        raise InputError(
            "This study needs pairs of the kind neighbour, and rephrase or rewrite. "
            "`tellapart pairs make` writes those."
        )


def analyse(rows: pd.DataFrame) -> Findings:
    rows = rows[rows["kind"].isin(KINDS)]
    table = measured(rows, ["kind", "strategy"])
    tests = pd.DataFrame(
        {
            "kind": kind,
            "strategy": arm,
            "vote": vote,
            **gain(part[part["strategy"] == arm], part[part["strategy"] == "baseline"]),
        }
        for (kind, vote), part in by_vote(rows).groupby(["kind", "vote"], sort=False)
        for arm in ("cot", "cot-few-shot")
    )
    figure, axes = plots.panels(2, width=5)
    for axis, (vote, part) in zip(axes, table.groupby("vote", sort=False), strict=True):
        labelled = part.assign(kind=with_sizes(part, "kind"))
        plot_dots(axis, labelled, "kind", "accuracy", f"Accuracy ({vote} vote)", ["strategy"])
    legend(axes[0])
    few = tests[(tests["strategy"] == "cot-few-shot") & (tests["vote"] == "weighted")]
    beside = [
        ("Few-shot gain in merging", "substantial", spelled(few[few["kind"] != "neighbour"], "gain")),
        ("Few-shot gain in telling apart", "minimal", spelled(few[few["kind"] == "neighbour"], "gain")),
    ]
    note = "A gain on one class with a loss on the other is a shift in leaning, not skill."
    return Findings({"By kind": table, "Gain over baseline": with_holm(tests)}, figure, beside, [note])


STUDY = Study(
    "merging",
    "Fig. 8",
    "Recognising rewritten patents against telling neighbours apart",
    analyse,
    lambda _: [{"strategy": "baseline,cot,cot-few-shot"}],
    requires=[_has_kinds],
)
