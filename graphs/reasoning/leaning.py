"""Narrow questions, which even a small model can answer: how far it leans to one word or the other."""

import math
from collections.abc import Sequence

from ...tools.checker.calibration import sigmoid
from ...tools.checker.types import OTHER, Point
from ...tools.models.base import Reply, Request
from ...tools.text import words
from ..context.models import Models
from ..schema.records import Role
from .points import quote_of, words_of

YES_OR_NO = ("yes", "no")
LIMIT = 6.0  # no model's log-odds count for more than this
_WITHOUT_LOGPROBS = 2.0  # what a bare word counts for
_PASSAGES = 2


def leaning(reply: Reply, options: tuple[str, str] = YES_OR_NO) -> float:
    """The log-odds of the first option. A reply that names neither leans nowhere."""
    first, second = options
    if reply.logprobs:
        return round(bounded(reply.logprobs[first] - reply.logprobs[second]), 4)
    named = next((word for word in words(reply.text) if word in options), None)
    return {first: _WITHOUT_LOGPROBS, second: -_WITHOUT_LOGPROBS}.get(named or "", 0.0)


def bounded(log_odds: float) -> float:
    return max(-LIMIT, min(log_odds, LIMIT))


def log_odds_of(probability: float) -> float:
    floor = sigmoid(-LIMIT)
    probability = min(max(probability, floor), 1 - floor)
    return math.log(probability / (1 - probability))


def on_point(models: Models, role: Role, point: Point, passages: Sequence[str] = ()) -> float:
    """How far the model leans to the two phrases meaning the same. Neither patent comes first for being A."""
    side = point["term_side"] or min(("a", "b"), key=lambda side: (len(words_of(point, side)), words_of(point, side)))
    messages = models.prompts.render(
        "point",
        passages=passages[:_PASSAGES],
        context=quote_of(point, side) or "",
        one=words_of(point, side),
        other=words_of(point, OTHER[side]),
    )
    return leaning(models.ask_one(role, "point", Request(messages, options=YES_OR_NO), point["id"]))
