"""Appendix H: what is the agent's freedom worth?"""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...graphs.schema.events import Decided, of_kind
from ..reports import plots
from ..reports.measures import VOTES, by_cell, is_right, ratio, share, triple
from ..reports.statistics import holm
from .arms import bounds, gain
from .base import Findings, Setup, Study, needs_literature

_CONTROLS = f"{__package__}.controls:"
_LABELS = {
    f"{_CONTROLS}{name}": name.replace("_", " ")
    for name in ("scripted", "random", "no_stop", "no_search", "no_refine", "no_reject")
}
_LABELS["agent-pure"] = "no compare"
_FIXED = ["checker", "baseline", "questions", "self-talk", "science", "placebo", "cot", "cot-few-shot"]


def _gather(setup: Setup) -> list[object]:
    """A truncated run counts here: running out of budget is part of how a policy behaves."""
    rows = setup.all_rows[(setup.all_rows["status"] != "failed") & ~setup.all_rows["degraded"]]
    agent = setup.runs(rows[rows["strategy"] == "agent"])
    decisions = pd.DataFrame(
        {"action": decision.action, "chooser": decision.chooser}
        for _, events in agent
        for decision in of_kind(events, Decided)
    )
    return [rows.assign(cell=rows["strategy"].replace(_LABELS)), decisions]


def analyse(rows: pd.DataFrame, decisions: pd.DataFrame) -> Findings:
    rows = rows.assign(right=is_right(rows))
    agent = rows[rows["cell"] == "agent"]
    table = pd.DataFrame({"arm": name, **_accuracy_and_cost(part)} for name, part in by_cell(rows))
    tests = pd.DataFrame({"agent_over": name, **gain(agent, part)} for name, part in by_cell(rows) if name != "agent")
    tests["p_holm"] = holm(tests["p"].tolist())
    chosen = pd.crosstab(decisions["action"], decisions["chooser"]).rename_axis(columns=None)
    tables = {"Accuracy and cost": table, "Paired tests": tests, "What the agent chose": chosen.reset_index()}
    return Findings(
        tables,
        _figure(table, chosen),
        [("The agent's accuracy", "proposed only", f"{agent['right'].mean():.2f}")],
        ["Unlike elsewhere, runs that ran out of budget count in this study."],
    )


def _accuracy_and_cost(part: pd.DataFrame) -> dict[str, float]:
    votes = {
        f"{vote}_vote": (part[column] == part["label"]).mean() if part[column].notna().all() else np.nan
        for vote, column in VOTES.items()
    }
    return {
        "n": len(part),
        **triple("accuracy", share(part["right"], part["group"])),
        **votes,
        "tokens": (part["prompt_tokens"] + part["output_tokens"]).mean(),
        "searches": part["searches"].mean(),
        "decided_by_model": ratio(part["model_decisions"], part["decisions"]),
    }


def _figure(table: pd.DataFrame, chosen: pd.DataFrame) -> Figure:
    figure, (accuracy, cost, choices) = plots.panels(3, height=4.8)
    plots.forest(accuracy, [f"{arm}  {i}" for i, arm in enumerate(table["arm"], 1)], bounds(table, "accuracy"))
    accuracy.set(xlabel="Accuracy, with its 95% interval", xlim=(-0.02, 1.02))
    cost.scatter(table["tokens"], table["accuracy"], color=plots.COLOURS[0], alpha=0.6)
    near = (8 * table["tokens"] / table["tokens"].max()).round()  # arms that fall together share one label
    for _, part in table.groupby([near, table["accuracy"].round(2)]):
        label = ", ".join(str(i + 1) for i in part.index)
        point = part[["tokens", "accuracy"]].to_numpy().mean(0)
        cost.annotate(label, point, (0, 6), textcoords="offset points", ha="center", fontsize=8)
    cost.set(
        xlabel="Tokens a pair, cached ones included", ylabel="Accuracy (arms numbered as at left)", ylim=(-0.02, 1.1)
    )
    chosen.plot.bar(ax=choices, stacked=True, color=list(plots.COLOURS), rot=0, grid=False)
    choices.set(xlabel="The agent's actions", ylabel=f"Decisions (n = {chosen.to_numpy().sum()})")
    choices.legend(title="chosen by", fontsize=8)
    return figure


STUDY = Study(
    "agency",
    "App. H",
    "The agent against the fixed arms, other policies, and itself without each freedom",
    analyse,
    lambda _: [{"strategy": ["agent", *_LABELS, *_FIXED]}],
    _gather,
    [needs_literature],
)
