"""Figs. 7 and 18: whose questions help which answerer?"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ...tools.errors import InputError
from ..reports import plots
from ..reports.measures import mean_with_interval, triple
from .arms import by_vote, gain, legend, measured, plot_dots, spelled, with_holm
from .base import Findings, Setup, Study, needs_literature, needs_perplexity, questions_of

MOST_OPEN_ENDED = 200  # questions for each questioner, as in the paper
_TEMPERATURES = np.linspace(0.1, 1.0, 10).round(1).tolist()
_LABELS = {
    "perplexity": "Perplexity of the question-answer pair",
    "similarity": "Cosine of the pair to its abstract",
    "open_endedness": "Open-endedness (spread of 10 answers)",
    "what_is": 'Share with "what is" or "what are"',
    "words": "Words in a question",
}


def _two_models(setup: Setup) -> None:
    if len(setup.models) < 2:
        raise InputError("This study compares models. Name at least two, smallest first: --model starter-135m,starter.")


def _spread(setup: Setup, model: str, question: str) -> float:
    """The root mean square distance of ten answers, at temperatures 0.1 to 1, from their mean."""
    models = setup.caller(model)
    requests = [
        replace(models.sampled("answer-alone", {"question": question}, 80, i), temperature=t)
        for i, t in enumerate(_TEMPERATURES)
    ]
    vectors = setup.embed([reply.text for reply in models.ask("judge", "open-endedness", requests)])
    return float(np.sqrt(vectors.var(0).sum()))


def _gather(setup: Setup) -> list[object]:
    lines = []
    for _, cell in setup.rows.groupby("cell", sort=False):
        for number, (row, events) in enumerate(setup.runs(cell)):
            questions = questions_of(events)
            for i, question in enumerate(questions):
                both = f"{question['text']} {question['answer']}"
                vectors = setup.embed([both, getattr(setup.pairs[row.id], question["patent"])])
                sampled = i == number % len(questions) and number < MOST_OPEN_ENDED  # one question of each pair
                lines.append(
                    {
                        "questioner": row.questioner,
                        "model": row.model,
                        "group": row.group,
                        "text": question["text"],
                        "perplexity": setup.perplexity(row.model, both),
                        "similarity": float(vectors[0] @ vectors[1]),
                        "open_endedness": _spread(setup, row.model, question["text"]) if sampled else np.nan,
                    }
                )
    return [setup.rows, pd.DataFrame(lines)]


def _traits(questions: pd.DataFrame) -> dict[str, float]:
    traits: dict[str, float] = {}
    for name in _LABELS:
        traits |= triple(name, mean_with_interval(questions[name], questions["group"]))
    return traits


def analyse(rows: pd.DataFrame, questions: pd.DataFrame) -> Findings:
    rows = rows.assign(answerer=rows["model"])
    questions = questions.assign(answerer=questions["model"])
    questions["what_is"] = questions["text"].str.contains(r"\bwhat (?:is|are)\b", flags=re.IGNORECASE)
    questions["words"] = questions["text"].str.count(r"\S+")
    table = measured(rows, ["questioner", "answerer"])
    smallest, *_, largest = dict.fromkeys(rows["questioner"])
    tests = pd.DataFrame(
        {
            "answerer": answerer,
            "vote": vote,
            **gain(part[part["questioner"] == smallest], part[part["questioner"] == largest]),
        }
        for (answerer, vote), part in by_vote(rows).groupby(["answerer", "vote"], sort=False)
    )
    traits = pd.DataFrame(
        {"questioner": questioner, "answerer": answerer, "n": len(part), **_traits(part)}
        for (questioner, answerer), part in questions.groupby(["questioner", "answerer"], sort=False)
    )
    figure, axes = plots.panels(6)
    plot_dots(axes[0], table, "questioner", "accuracy", "Accuracy", ["answerer", "vote"])
    for axis, (name, label) in zip(axes[1:], _LABELS.items(), strict=True):
        plot_dots(axis, traits, "questioner", name, label, ["answerer"])
    legend(axes[0], "answerer, vote")
    legend(axes[1], "answerer")
    once = traits.drop_duplicates("questioner")
    beside = [
        ('"What is/are", by questioner', "1B: 0.68; 405B: 0.44", spelled(once, "what_is")),
        ("Words in a question, by questioner", "1B: 16.7; 405B: 23.0", spelled(once, "words", 1)),
        (
            "Gain from the smallest questioner, by answerer",
            "positive",
            spelled(tests[tests["vote"] == "weighted"], "gain"),
        ),
    ]
    tables = {"Accuracy": table, "Smallest questioner against largest": with_holm(tests), "The questions": traits}
    return Findings(tables, figure, beside)


STUDY = Study(
    "cross-model",
    "Figs. 7, 18",
    "Each model's questions with each model's answers, and what the questions are like",
    analyse,
    lambda models: [{"strategy": "science", "questioner": models, "model": models}],
    _gather,
    [_two_models, needs_literature, needs_perplexity],
    extra_calls=40,
)
