"""Figs. 5 and 15: where does the gain come from?"""

import pandas as pd

from ..reports import plots
from .arms import gains_by_k, legend, measured, plot_by_k, spelled
from .base import Findings, Study, needs_literature

PARTS = {
    "the questions' cue": ("questions", "baseline"),
    "unused knowledge": ("self-talk", "questions"),
    "the literature": ("science", "self-talk"),
}


def analyse(rows: pd.DataFrame) -> Findings:
    table = measured(rows, ["strategy", "k"])
    parts = gains_by_k(rows, PARTS)
    figure, axes = plots.panels(4, columns=2, width=5)
    for i, vote in enumerate(("weighted", "majority")):
        plot_by_k(axes[2 * i], table[table["vote"] == vote], "accuracy", f"Accuracy ({vote} vote)")
        plot_by_k(axes[2 * i + 1], parts[parts["vote"] == vote], "gain", f"Gain in accuracy ({vote} vote)", "contrast")
        axes[2 * i + 1].axhline(0, color=plots.GREY)
    legend(axes[0])
    legend(axes[1], "gain from")
    printed = {"weighted": "0.000 for k = 1 to 5; 0.013", "majority": "0.000 for k = 1 to 5; 0.006"}
    literature = parts[parts["contrast"] == "the literature"]
    beside = [
        (f"p, science against self-talk, {vote} vote", p, spelled(literature[literature["vote"] == vote], "p", 3))
        for vote, p in printed.items()
    ]
    return Findings({"By arm and k": table, "The gain, split": parts}, figure, beside)


STUDY = Study(
    "knowledge",
    "Figs. 5, 15",
    "Questions alone, self-talk and science, with the gain split three ways",
    analyse,
    lambda _: [{"strategy": "baseline,questions,self-talk,science", "k": "1,2,3,4,5,6"}],
    requires=[needs_literature],
)
