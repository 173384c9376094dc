"""Turning the checker's readings and the model's log-odds into a probability.

The score is a sum of rising, piecewise-linear functions of each signal, so more similarity or entailment never lowers
it. Each way of reading a pair has a fit of its own: see `signals.regime`.
"""

import math
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ..formats.files import read_record
from ..text import digest
from .language.claims import pair_kind
from .signals import basis, regime
from .types import Reading, Verdict

__all__ = [
    "SHIPPED",
    "Calibration",
    "Fit",
    "calibration_path",
    "load_calibration",
    "pair_kind",
    "sigmoid",
]

SHIPPED = Path(__file__).parent / "default.json"
Weight = Annotated[float, Field(ge=0)]


class Fit(BaseModel):
    intercept: float
    weights: dict[str, list[Weight]]

    def log_odds(self, reading: Reading) -> float:
        terms = (zip(self.weights[name], steps, strict=True) for name, steps in basis(reading).items())
        return self.intercept + sum(weight * step for pairs in terms for weight, step in pairs)


class Calibration(BaseModel):
    """In format 1 the fits weigh signals that are no longer measured. Its bands still hold."""

    format: Literal[1, 2] = 2
    command: str
    embedder: str
    checker: str
    fits: dict[str, Fit]  # by regime
    undecided: tuple[float, float] = (0.35, 0.65)
    clear: tuple[float, float] = (0.1, 0.9)

    def current_fits(self) -> dict[str, Fit]:
        return self.fits if self.format == 2 else read_record(SHIPPED, Calibration).fits

    def log_odds(self, reading: Reading) -> float:
        """For the points that code has not settled. Without a fit of its own, it uses the shipped one."""
        fit = self.current_fits().get(regime(reading)) or read_record(SHIPPED, Calibration).fits[regime(reading)]
        return fit.log_odds(reading)

    def is_clear(self, p_same: float) -> bool:
        return not self.clear[0] < p_same < self.clear[1]

    def verdict(self, p_same: float) -> Verdict:
        return "different" if p_same <= self.undecided[0] else "same" if p_same >= self.undecided[1] else "undecided"


def sigmoid(log_odds: float) -> float:
    return 0.5 * (1 + math.tanh(log_odds / 2))


def calibration_path(home: Path, embedder: str, checker: str) -> Path:
    return home / "calibrations" / f"{digest(embedder, checker)[:12]}.json"


def load_calibration(home: Path, embedder: str, checker: str) -> Calibration:
    """The user's own fit for these encoders, else the shipped one."""
    return read_record(own if (own := calibration_path(home, embedder, checker)).exists() else SHIPPED, Calibration)
