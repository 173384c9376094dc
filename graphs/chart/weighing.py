"""A row after the language model has spoken. The model moves it only as far as its measured skill allows."""

import math

from ...tools.chart.disclosure import finding_at
from ...tools.chart.search import Decide
from ...tools.chart.types import Quote, Row
from ...tools.checker.calibration import sigmoid
from ...tools.text import shorten, squeeze
from ..reasoning.leaning import bounded
from ..schema.skill import Skill

_REASON_WORDS = 80
_CLEAR_FROM = 1.0  # log-odds


def after_decision(row: Row, decision: Decide, quotes: list[Quote], trust: float) -> Row:
    """The model's opinion and the checker's are averaged, and `trust` is the model's share."""
    reason = shorten(squeeze(decision.reason), _REASON_WORDS)
    if decision.finding == "unclear":
        return _noted(row, f"The language model is unsure too: {reason}")
    said = bounded(_logit(decision.confidence)) * (1 if decision.finding == "found" else -1)
    p = sigmoid(trust * said + (1 - trust) * _logit(row.p))
    if finding_at(p) != decision.finding:
        return _noted(row, f"The language model leans to {decision.finding}, which does not settle it: {reason}")
    return _settled(row.quoting(quotes or row.quotes), p, reason)


def after_leaning(row: Row, leaning: float, skill: Skill) -> Row:
    """A clear yes or no about the quoted passage is added to what the checker thought of it.

    A small model likes to say yes, so its leaning counts from the centre that was measured for it.
    """
    margin = leaning - skill.centre
    p = sigmoid(_logit(row.p) + skill.trust * bounded(skill.slope * margin))
    if abs(margin) < _CLEAR_FROM or finding_at(p) == "unclear":
        return _noted(row, "The language model does not settle it either.")
    return _settled(row, p, f"Asked whether this passage discloses it, it leaned to {'yes' if margin > 0 else 'no'}.")


def _settled(row: Row, p: float, note: str) -> Row:
    return row.model_copy(update={"finding": finding_at(p), "p": round(p, 3), "note": note, "decided_by": "model"})


def _noted(row: Row, note: str) -> Row:
    return row.model_copy(update={"note": f"{row.note} {note}".strip()})


def _logit(p: float) -> float:
    return math.log(max(p, 1e-6) / max(1 - p, 1e-6))
