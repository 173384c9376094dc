"""Figs. 2 and 11 to 13: what size and framing do to a bare judgment."""

import pandas as pd
from matplotlib.figure import Figure

from ..reports import plots
from ..reports.measures import joined, mean_with_interval, share, triple
from .arms import SPLIT_MEASURES, by_vote, legend, measured, plot_dots, spelled
from .base import Findings, Study


def analyse(rows: pd.DataFrame) -> Findings:
    table = measured(rows, ["model", "framing"], split=True)
    error = 1 - table[["accuracy", "accuracy_high", "accuracy_low"]].to_numpy()
    table = pd.concat([table, pd.DataFrame(error, columns=["error", "error_low", "error_high"])], axis=1)
    lines = []
    for (model, vote), part in by_vote(rows).groupby(["model", "vote"], sort=False):
        same, different = (part[part["framing"] == framing] for framing in ("same", "different"))
        both = joined(same, different)
        # The two questions are opposites, so a model with no leaning says yes to exactly one.
        yes_to_same = both["right"] == (both["label"] == "same")
        yes_to_different = both["right_2"] == (both["label"] == "different")
        yeses = yes_to_same.astype(int) + yes_to_different.astype(int)
        lines.append(
            {"model": model, "vote": vote, "n": len(both)}
            | triple("joint_correct", share(both["right"] & both["right_2"], both["group"]))
            | {"yes_to_both": (yeses == 2).mean(), "no_to_both": (yeses == 0).mean()}
            | triple("yes_bias", mean_with_interval(yeses - 1, both["group"]))
        )
    joint = pd.DataFrame(lines)
    weighted = table[table["vote"] == "weighted"]
    usual = rows[(rows["framing"] == "same") & (rows["label"] == "different")]
    fooled = (usual["paper_label"] == "same").groupby(usual["model"], sort=False).mean().to_frame("share")
    beside = [
        ("Different pairs called the same, by model", "8B: over 0.70; 405B: about 0.10", spelled(fooled, "share")),
        (
            "Joint-correct rate, by model",
            "rises with size",
            spelled(joint[joint["vote"] == "weighted"], "joint_correct"),
        ),
        (
            "Confidence when wrong, by model and framing",
            "above that when right, for 8B",
            spelled(weighted, "confidence_wrong", 1),
        ),
    ]
    by_framing = table.drop(columns=["accuracy", "accuracy_low", "accuracy_high"])
    return Findings({"By framing": by_framing, "Over both framings": joint}, _figure(table, joint), beside)


def _figure(table: pd.DataFrame, joint: pd.DataFrame) -> Figure:
    figure, axes = plots.panels(8, columns=4, width=3.7)
    plot_dots(axes[0], table, "model", "error", "Error rate", ["framing", "vote"])
    plot_dots(axes[1], joint, "model", "joint_correct", "Right under both framings")
    plot_dots(axes[2], joint, "model", "yes_bias", "Yes-bias (below 0: no-bias)")
    axes[2].axhline(0, color=plots.GREY)
    for axis, measure in zip(axes[4:], SPLIT_MEASURES, strict=True):
        plot_dots(axis, table, "model", measure, measure.replace("_", " when ").capitalize(), ["framing", "vote"])
    axes[3].axis("off")
    axes[3].legend(*axes[0].get_legend_handles_labels(), title="framing, vote", loc="center", frameon=False)
    legend(axes[1], "vote")
    return figure


STUDY = Study(
    "scale",
    "Figs. 2, 11-13",
    "Error, confidence, consistency and bias for each model and framing",
    analyse,
    lambda models: [{"strategy": "baseline", "model": models, "framing": "same,different"}],
)
