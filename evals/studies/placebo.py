"""Figs. 4 and 14: do scientific answers beat a random excerpt of the same paper?"""

import pandas as pd

from ..reports import plots
from .arms import SPLIT_MEASURES, gains_by_k, legend, measured, plot_by_k, spelled
from .base import Findings, Study, needs_literature

_MEASURES = ("accuracy", *SPLIT_MEASURES)


def analyse(rows: pd.DataFrame) -> Findings:
    table = measured(rows, ["strategy", "k"], split=True)
    tests = gains_by_k(
        rows, {"science - placebo": ("science", "placebo"), "science - baseline": ("science", "baseline")}
    )
    figure, axes = plots.panels(10, columns=5, width=3.5, height=3.1)
    for i, (vote, part) in enumerate(table.groupby("vote", sort=False)):
        for axis, measure in zip(axes[5 * i :], _MEASURES, strict=False):
            plot_by_k(axis, part, measure, f"{measure.replace('_', ' when ').capitalize()}\n({vote} vote)")
    legend(axes[0])
    ours = tests[(tests["vote"] == "weighted") & (tests["contrast"] == "science - placebo")]
    beside = [
        ("p, science against placebo, by k", "0.0868, 0.9270, 0.0934, 0.0000, 0.0000, 0.0021", spelled(ours, "p", 3))
    ]
    return Findings({"By arm and k": table, "Paired tests": tests}, figure, beside)


STUDY = Study(
    "placebo",
    "Figs. 4, 14",
    "Science against placebo and baseline, for k = 1 to 6",
    analyse,
    lambda _: [{"strategy": "baseline,placebo,science", "k": "1,2,3,4,5,6"}],
    requires=[needs_literature],
)
