"""Figs. 9 and 10: do answers from the literature differ from the model's own?"""

from datetime import date

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats
from sklearn.decomposition import PCA

from ...graphs.schema.events import Assessed, Searched, of_kind
from ...tools.errors import InputError
from ...tools.formats.dates import read_date
from ...tools.literature.base import Paper
from ..reports import plots
from ..reports.measures import mean_with_interval, triple
from ..reports.statistics import group_numbers
from .arms import legend, plot_dots, spelled
from .base import Findings, Setup, Study, needs_literature, questions_of

PERMUTATIONS = 1000
ARMS = ("self-talk", "science")


def _cutoff(setup: Setup) -> date:
    if not (day := read_date(setup.cutoff)):
        raise InputError(f"--cutoff cannot be {setup.cutoff!r}. Write a date such as 2024-07-01.")
    return date.fromisoformat(day)


def _gather(setup: Setup) -> list[object]:
    lines = []
    dates = {}
    for row, events in setup.runs(setup.rows):
        lines += [
            {"arm": row.strategy, "group": row.group, "question": q["text"], "answer": q["answer"]}
            for q in questions_of(events)
        ]
        found = {paper["id"]: paper.get("date") for event in of_kind(events, Searched) for paper in event.papers}
        dates |= {event.passage["paper"]: found[event.passage["paper"]] for event in of_kind(events, Assessed)}
    answers = pd.DataFrame(lines).drop_duplicates(["arm", "question"])
    in_both_arms = answers.groupby("question")["arm"].transform("size") == len(ARMS)
    answers = answers[in_both_arms].sort_values(["arm", "question"])
    older = [Paper("", "", date=day).published_before(_cutoff(setup)) for day in dates.values() if day]
    return [answers, setup.embed(answers["answer"].tolist()), older]


def analyse(answers: pd.DataFrame, vectors: np.ndarray, older: list[bool]) -> Findings:
    """Each question has an answer from both arms, in the same order."""
    sides = [(answers["arm"] == arm).to_numpy() for arm in ARMS]
    gaps = vectors[sides[0]] - vectors[sides[1]]
    distance = float(np.linalg.norm(gaps.mean(0)))
    null = _distances_by_chance(gaps, answers["group"][sides[0]])
    as_far = (null >= distance) | np.isclose(null, distance)
    p = (1 + as_far.sum()) / (1 + PERMUTATIONS)
    test = pd.DataFrame([{"questions": len(gaps), "centroid_distance": distance, "null_mean": null.mean(), "p": p}])
    counts = answers["answer"].str.count(r"\S+")
    groups = answers["group"]
    lengths = pd.DataFrame(
        {"arm": arm, "n": int(side.sum()), **triple("words", mean_with_interval(counts[side], groups[side]))}
        for arm, side in zip(ARMS, sides, strict=True)
    )
    figure, (plane, permuted, words) = plots.panels(3)
    points = PCA(2, random_state=0).fit_transform(vectors)
    for i, (arm, side) in enumerate(zip(ARMS, sides, strict=True)):
        plane.scatter(*points[side].T, s=10, alpha=0.6, label=f"{arm} (n = {side.sum()})", **plots.style(i))
        _contour(plane, points[side], 1.7 * np.abs(points).max(), plots.COLOURS[i])
    plane.set(xlabel="First principal component", ylabel="Second, with 95% density contours")
    permuted.hist(null, 30, color=plots.GREY, label=f"{PERMUTATIONS:,} permutations")
    permuted.axvline(distance, color=plots.COLOURS[1], label="observed")
    permuted.set(xlabel="Distance between the centroids", ylabel="Permutations")
    plot_dots(words, lengths, "arm", "words", "Words in an answer", ())
    legend(plane)
    legend(permuted)
    share_older = f"{np.mean(older):.2f} of {len(older)}" if older else "no dates"
    beside = [
        ("Words: self-talk, science", "38.2, 62.1", spelled(lengths, "words", 1)),
        ("Centroid distance, p", "1.16, 0.000 (vectors not of unit length)", f"{distance:.2f}, {p:.3f}"),
        ("Sources older than the cut-off", "0.81 for July 2024", share_older),
    ]
    return Findings({"Lengths": lengths, "Centroid test": test}, figure, beside)


def _distances_by_chance(gaps: np.ndarray, groups: pd.Series) -> np.ndarray:
    """With each question's two answers swapped at random. A group's questions are alike, so they swap together."""
    numbers = group_numbers(groups)
    signs = np.random.default_rng(0).choice([-1, 1], (PERMUTATIONS, numbers.max() + 1))
    return np.linalg.norm(signs[:, numbers] @ gaps, axis=1) / len(gaps)


def _contour(axis: Axes, points: np.ndarray, reach: float, colour: str) -> None:
    if len(points) > 3 and np.linalg.matrix_rank(points - points.mean(0)) == 2:
        density = stats.gaussian_kde(points.T)
        ticks = np.linspace(-reach, reach, 80)
        x, y = np.meshgrid(ticks, ticks)
        heights = density(np.vstack([x.ravel(), y.ravel()])).reshape(x.shape)
        axis.contour(x, y, heights, [np.quantile(density(points.T), 0.05)], colors=colour)


STUDY = Study(
    "answers",
    "Figs. 9, 10",
    "Self-talk answers against science answers: content, length and the age of the sources",
    analyse,
    lambda _: [{"strategy": "self-talk,science"}],
    _gather,
    [needs_literature, _cutoff],
)
