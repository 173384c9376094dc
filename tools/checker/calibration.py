"""Turning the checker's readings and the model's log-odds into a probability.

The score is a sum of rising, piecewise-linear functions of each signal, so more similarity or entailment never lowers
it. Texts of one kind and an abstract beside a claim have separate fits: a claim has detail that its own abstract lacks.
"""

import math
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ..formats.files import read_record
from ..text import digest
from .elements import text_kind
from .types import SIDES, Coverage, CheckerScores, Verdict

SHIPPED = Path(__file__).parent / "default.json"
_ENTAILMENT = (-7.0, -3.0, 0.0, 3.0, 6.0)
KNOTS = {
    "cosine": (0.1, 0.3, 0.45, 0.6, 0.75, 0.9),
    "worst_element": _ENTAILMENT,
    "worst_element_of_better_side": _ENTAILMENT,
    "worst_near_copy": _ENTAILMENT,  # entailment is at its most reliable where only a few words differ
    "best_element_of_worse_side": _ENTAILMENT,
    "mean_element": _ENTAILMENT,
    "whole_lower": _ENTAILMENT,
    "whole_higher": _ENTAILMENT,
    "coverage_lower": (0.0, 0.5, 1.0),
    "coverage_higher": (0.0, 0.5, 1.0),
    "no_contradiction": (-6.0, 0.0, 3.0, 6.0),
}
Weight = Annotated[float, Field(ge=0)]


class Fit(BaseModel):
    intercept: float
    weights: dict[str, list[Weight]]


class ModelWeight(BaseModel):
    """How much a language model's log-odds add to the checker's."""

    name: str
    weight: Weight
    intercept: float = 0.0
    auc: float | None = None
    pairs: int = 0


class Calibration(BaseModel):
    format: Literal[1] = 1
    command: str
    embedder: str
    checker: str
    fits: dict[str, Fit]  # by pair_kind
    models: dict[str, ModelWeight] = {}  # by starter name, file hash or server
    undecided: tuple[float, float] = (0.35, 0.65)
    clear: tuple[float, float] = (0.1, 0.9)

    def log_odds(self, reading: CheckerScores, kind: str) -> float:
        fit = self.fits.get(kind) or self.fits.get("abstract-abstract") or next(iter(self.fits.values()))
        steps = basis(reading)
        return fit.intercept + sum(w * x for name in steps for w, x in zip(fit.weights[name], steps[name], strict=True))

    def is_clear(self, p_same: float) -> bool:
        return not self.clear[0] < p_same < self.clear[1]

    def verdict(self, p_same: float) -> Verdict:
        return "different" if p_same <= self.undecided[0] else "same" if p_same >= self.undecided[1] else "undecided"


def pair_kind(a: str, b: str) -> str:
    """Abstracts are limited to about 250 words, so a much longer text is of a kind of its own."""
    return "-".join(
        sorted("long" if len(t.split()) > 400 and text_kind(t) != "claim" else text_kind(t) for t in (a, b))
    )


def coverage(reading: CheckerScores) -> Coverage:
    """The share of each text, by length, that the other entails."""
    shares = []
    for side in SIDES:
        own = [element for element in reading["elements"] if element["side"] == side]
        shares.append(fmean([sigmoid(e["entailment"]) for e in own], [e["end"] - e["start"] for e in own]))
    return Coverage(a_in_b=round(shares[0], 4), b_in_a=round(shares[1], 4))


def basis(reading: CheckerScores) -> dict[str, list[float]]:
    """How far each signal has risen through each of its segments, from 0 to 1. The same if A and B are swapped."""
    sides = [[element for element in reading["elements"] if element["side"] == side] for side in SIDES]
    worst = [min(element["entailment"] for element in own) for own in sides]
    whole = [row[0] for row in reading["whole"]] if reading["whole"] else worst
    covered = coverage(reading)
    signals = {
        "cosine": reading["cosine"],
        "worst_element": min(worst),
        "worst_element_of_better_side": max(worst),
        "worst_near_copy": min((e["entailment"] for e in reading["elements"] if e["near_copy"]), default=math.inf),
        "best_element_of_worse_side": min(max(element["entailment"] for element in own) for own in sides),
        "mean_element": fmean(
            fmean([e["entailment"] for e in own], [e["end"] - e["start"] for e in own]) for own in sides
        ),
        "whole_lower": min(whole),
        "whole_higher": max(whole),
        "coverage_lower": min(covered["a_in_b"], covered["b_in_a"]),
        "coverage_higher": max(covered["a_in_b"], covered["b_in_a"]),
        "no_contradiction": -max(element["contradiction"] for element in reading["elements"]),
    }
    return {
        name: [min(max((signals[name] - low) / (high - low), 0.0), 1.0) for low, high in pairwise(knots)]
        for name, knots in KNOTS.items()
    }


def sigmoid(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))


def calibration_path(home: Path, embedder: str, checker: str) -> Path:
    return home / "calibrations" / f"{digest(embedder, checker)[:12]}.json"


def load_calibration(home: Path, embedder: str, checker: str) -> Calibration:
    """The user's own fit for these encoders, else the shipped one."""
    return read_record(own if (own := calibration_path(home, embedder, checker)).exists() else SHIPPED, Calibration)
