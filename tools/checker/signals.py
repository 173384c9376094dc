"""The signals of a reading that a calibration weighs. Each is higher the more alike the texts are."""

from itertools import pairwise
from statistics import fmean
from typing import Literal

from .types import Evidence, Reading

Regime = Literal["edit", "recast", "reworded", "abstract-claim"]

_ODDS = (-7.0, -3.0, -1.0, 1.0, 3.0, 6.0)
_SHARE = (0.1, 0.3, 0.45, 0.6, 0.75, 0.9)
_WORDS = (-40.0, -20.0, -10.0, -6.0, -3.0, 0.0)
_UNREAD = -6.0  # stands for the log-odds of whole texts that were too unlike to read

KNOTS: dict[Regime, dict[str, tuple[float, ...]]] = {
    "edit": {"worst_point": _ODDS, "mean_point": _ODDS, "cosine": (0.8, 0.9, 0.95, 0.98, 1.0), "largest": _WORDS},
    "recast": {"worst_point": _ODDS, "largest": _WORDS, "largest_addition": _WORDS, "support_lower": _SHARE},
    "reworded": {
        "worst_point": _ODDS,
        "cosine": _SHARE,
        "whole_lower": _ODDS,
        "whole_higher": _ODDS,
        "support_lower": _SHARE,
    },
    "abstract-claim": {
        "worst_point": _ODDS,
        "mean_point": _ODDS,
        "cosine": _SHARE,
        "claim_support": _SHARE,
        "support_higher": _SHARE,
    },
}


def regime(reading: Reading) -> Regime:
    """How the pair was read. Each regime has a fit of its own."""
    if reading["edited"]:
        return "recast" if reading["recast"] else "edit"
    return "abstract-claim" if reading["claim_side"] else "reworded"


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
    whole = reading["whole"] or [_UNREAD if reading["cosine"] <= 0.3 else fmean(odds)]
    return {
        "cosine": reading["cosine"],
        "worst_point": min(odds),
        "mean_point": fmean(odds),
        "largest": -max((found["size"] for found in evidence), default=0),
        "largest_addition": -max((found["size"] for found in evidence if found["lean"] != "differs"), default=0),
        "whole_lower": min(whole),
        "whole_higher": max(whole),
        "support_lower": min(reading["support"].values()),
        "support_higher": max(reading["support"].values()),
        "claim_support": reading["support"][reading["claim_side"] or "a"],
    }
