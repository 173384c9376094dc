"""Figs. 6, 16 and 17: chain of thought against self-talk, and whether the two come to say the same."""

import re
from random import Random

import pandas as pd

from ...graphs.schema.events import Called, of_kind
from ...tools.text import sentences
from ..reports import plots
from ..reports.measures import mean_with_interval, triple
from .arms import bounds, by_vote, gain, legend, measured, plot_dots, with_holm
from .base import Findings, Setup, Study, questions_of

_NUMBERED = re.compile(r"^\W{0,4}(?:step\s*)?\d{1,2}\s*[.):]", re.IGNORECASE | re.MULTILINE)


def steps_of(reasoning: str) -> list[str]:
    """The numbered items, or failing those the sentences."""
    items = [item.strip() for item in _NUMBERED.split(reasoning)[1:] if item.strip()]
    return items if len(items) > 1 else sentences(reasoning)


def _gather(setup: Setup) -> list[object]:
    rows = setup.rows
    lines = []
    talk = rows[(rows["strategy"] == "self-talk") & (rows["k"] == rows["k"].max())]
    answers = {row.id: [f"{q['text']} {q['answer']}" for q in questions_of(events)] for row, events in setup.runs(talk)}
    for row, events in setup.runs(rows[rows["strategy"] == "cot-few-shot"]):
        steps = steps_of(next(call.output for call in of_kind(events, Called) if call.purpose == "cot-few-shot"))
        said = answers.get(row.id)
        if not (steps and said):
            continue
        said = Random(setup.settings.seed).sample(said, len(said))
        for k in range(1, 7):
            one, other = setup.embed([" ".join(steps[:k]), " ".join(said[:k])])
            lines.append(
                {"id": row.id, "group": row.group, "steps": len(steps), "k": k, "similarity": float(one @ other)}
            )
    return [rows, pd.DataFrame(lines, columns=["id", "group", "steps", "k", "similarity"])]


def _arm_name(strategy: str, k: float) -> str:
    return strategy if pd.isna(k) else f"{strategy}, k={k:.0f}"


def analyse(rows: pd.DataFrame, curves: pd.DataFrame) -> Findings:
    rows = rows.assign(arm=list(map(_arm_name, rows["strategy"], rows["k"])))
    table = measured(rows, ["arm"])
    most = rows["k"].max()
    tests = pd.DataFrame(
        {
            "contrast": f"self-talk, k={most:.0f} - {arm}",
            "vote": vote,
            **gain(part[part["k"] == most], part[part["arm"] == arm]),
        }
        for vote, part in by_vote(rows).groupby("vote", sort=False)
        for arm in ("cot", "cot-few-shot")
    )
    curve = pd.DataFrame(
        {"k": k, "n": len(part), **triple("similarity", mean_with_interval(part["similarity"], part["group"]))}
        for k, part in curves.groupby("k")
    )
    ends = curves.groupby("id").agg(
        group=("group", "first"), steps=("steps", "first"), start=("similarity", "first"), end=("similarity", "last")
    )
    summary = pd.DataFrame(
        [
            {"n": len(ends)}
            | triple("steps", mean_with_interval(ends["steps"], ends["group"]))
            | triple("rise", mean_with_interval(ends["end"] - ends["start"], ends["group"]))
        ]
    )
    figure, (left, right) = plots.panels(2, width=5.2, height=3.9)
    plot_dots(left, table, "arm", "accuracy", "Accuracy")
    legend(left, "vote")
    if len(curve):
        right.errorbar(curve["k"], *plots.error_bars(bounds(curve, "similarity")), capsize=3, **plots.style(0))
    right.set(xlabel="First k steps and first k question-answer pairs", ylabel=f"Cosine between them (n = {len(ends)})")
    beside = [
        ("Steps of few-shot reasoning", "6.70 ± 0.11", f"{summary['steps'][0]:.2f}"),
        ("Similarity from k = 1 to 6", "rises", f"{summary['rise'][0]:+.2f}"),
    ]
    tables = {"By arm": table, "Paired tests": with_holm(tests), "Convergence": curve, "Steps and rise": summary}
    return Findings(tables, figure, beside)


STUDY = Study(
    "cot",
    "Figs. 6, 16, 17",
    "Chain of thought against 1 and 6 self-talk pairs, and their convergence",
    analyse,
    lambda _: [{"strategy": "baseline,cot,cot-few-shot,self-talk", "k": "1,6"}],
    _gather,
)
