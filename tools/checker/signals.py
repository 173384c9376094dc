"""The signals of a reading that a calibration weighs. Each is higher the more alike the texts are."""

import math
from itertools import pairwise
from statistics import fmean
from typing import Literal

from .types import Evidence, Reading

Regime = Literal["edited abstract", "edited claim", "recast claim", "reworded", "abstract-claim"]

RELATED_FROM = 0.3  # below this cosine the entailment model is guessing, so it is not asked

_ODDS = (-7.0, -3.0, 0.0, 5.0)
_TOGETHER = (-12.0, -5.0, -2.0, 0.0)  # log-probability
_SHARE = (0.1, 0.35, 0.6, 0.9)
_WORDS = (-40.0, -16.0, -8.0, -4.0, 0.0)
_UNREAD = -6.0  # stands for the log-odds of texts that were too unlike to read

KNOTS: dict[Regime, dict[str, tuple[float, ...]]] = {
    "edited abstract": {"worst_point": _ODDS, "mean_point": _ODDS, "all_points": _TOGETHER, "largest": _WORDS},
    "edited claim": {"worst_point": _ODDS, "all_points": _TOGETHER, "largest": _WORDS},
    "recast claim": {"worst_point": _ODDS, "largest": _WORDS, "largest_addition": _WORDS, "support_lower": _SHARE},
    "reworded": {
        "whole": (-3.0, 1.0, 3.0, 6.0),
        "mean_entailment": (-6.0, 0.0, 6.0),
        "worst_entailment": (-7.0, 5.0),
        "cosine": (0.1, 0.45),
        "support_lower": (0.5, 0.9),
    },
    "abstract-claim": {
        "worst_point": _ODDS,
        "mean_point": _ODDS,
        "mean_entailment": _ODDS,
        "cosine": _SHARE,
        "claim_support": _SHARE,
        "support_higher": _SHARE,
    },
}


def regime(reading: Reading) -> Regime:
    """How the pair was read. Each regime has a fit of its own."""
    if not reading["edited"]:
        return "abstract-claim" if reading["claim_side"] else "reworded"
    if reading["kind"] != "claim-claim":
        return "edited abstract"
    return "recast claim" if reading["recast"] else "edited claim"


def weighed(reading: Reading) -> dict[str, Evidence]:
    """The evidence at the points whose probability a calibration gives."""
    return {
        point["id"]: reading["evidence"][point["id"]]
        for point in reading["points"]
        if point["settled_by"] is None and (reading["edited"] or point["kind"] == "passage")
    }


def basis(reading: Reading) -> dict[str, list[float]]:
    """How far each signal has risen through each of its segments, from 0 to 1. The same if A and B are swapped."""
    signals = _signals(reading)
    return {
        name: [min(max((signals[name] - low) / (high - low), 0.0), 1.0) for low, high in pairwise(knots)]
        for name, knots in KNOTS[regime(reading)].items()
    }


def _signals(reading: Reading) -> dict[str, float]:
    evidence = list(weighed(reading).values())
    odds = [found["log_odds"] for found in evidence] or [_ODDS[-1]]
    entailments = [found["entailment"] for found in evidence if found["entailment"] is not None]
    whole = reading["whole"] or [_UNREAD if reading["cosine"] <= RELATED_FROM else fmean(odds)]
    return {
        "cosine": reading["cosine"],
        "worst_point": min(odds),
        "mean_point": fmean(odds),
        "all_points": -sum(math.log1p(math.exp(-each)) for each in odds),
        "mean_entailment": fmean(entailments or [_UNREAD]),
        "largest": -max((found["size"] for found in evidence), default=0),
        "largest_addition": -max((found["size"] for found in evidence if found["lean"] != "differs"), default=0),
        "worst_entailment": min(entailments, default=_UNREAD),
        "whole": fmean(whole),
        "support_lower": min(reading["support"].values()),
        "support_higher": max(reading["support"].values()),
        "claim_support": reading["support"][reading["claim_side"] or "a"],
    }
