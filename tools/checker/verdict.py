"""From a reading and the rulings on its points to a verdict.

Two texts are as likely to be the same as their weakest point is, so a verdict cannot contradict its points.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from .calibration import Calibration, sigmoid
from .signals import regime, weighed
from .types import (
    DIFFERING,
    NARROWER,
    OTHER,
    SIDES,
    Axis,
    Conclusion,
    Coverage,
    Difference,
    Element,
    Evidence,
    Finding,
    Point,
    PointKind,
    Reading,
    Relation,
    Ruling,
    Side,
    Verdict,
)
from .wording import describe

SUREST = 0.99

_UNDECIDED = 0.6  # log-odds that lie inside every undecided band
_TERM = 2.0  # the most log-odds, either way, at a term of art
_UNMATCHED = -5.0  # the log-odds of entailment below which the other text is taken to lack an element
_REJECTED = -2.0  # and that below which other words are taken to say something else
_ANOTHER_STEP = -1.5  # the log-odds of such a point: different, but not surely, as no fit stands behind it
_BEYOND_DOUBT = 0.03  # below this p_same, no knowledge is likely to make two phrases the same
_CONTAINED = 0.8  # the coverage from which a reworded text is said to hold all of the other
_AXES: dict[PointKind, Axis] = {
    "preamble": "application",
    "transition": "architecture",
    "unmatched": "architecture",
    "addition": "architecture",
    "quantity": "architecture",
    "alternatives": "architecture",
    "symbol": "architecture",
}


def conclude(reading: Reading, calibration: Calibration, rulings: Sequence[Ruling] = ()) -> Conclusion:
    """A later ruling replaces an earlier one on the same point, but only the user replaces the user's."""
    points = _ruled_points(reading, calibration, rulings)
    p_same = min((point["p_same"] for point in points), default=SUREST)
    verdict = calibration.verdict(p_same)
    elements = _elements(reading, points)
    coverage = _coverage(elements)
    uncalibrated = _why_uncalibrated(reading, calibration)
    return Conclusion(
        p_same=p_same,
        log_odds=_log_odds(p_same),
        verdict=verdict,
        relation=_relation(reading, verdict, points, coverage),
        points=points,
        elements=elements,
        coverage=coverage,
        calibrated=not uncalibrated,
        cautions=[*reading["cautions"], *uncalibrated],
    )


def worth_settling(reading: Reading, calibration: Calibration, rulings: Sequence[Ruling] = ()) -> list[Point]:
    """The points at which knowledge could change the verdict, the most doubtful first."""
    points = _ruled_points(reading, calibration, rulings)
    doubtful = [point for point in points if _is_doubtful(point, calibration)]
    if any(point["finding"] in DIFFERING and point not in doubtful for point in points):
        return []
    return sorted(doubtful, key=lambda point: point["p_same"])


def differences(conclusion: Conclusion) -> list[Difference]:
    """The points that differ, the surest first."""
    differing = [point for point in conclusion["points"] if point["finding"] in DIFFERING]
    return [
        Difference(
            axis=_AXES.get(point["kind"], "function"),
            a_quote=point["a_quote"],
            b_quote=point["b_quote"],
            note=point["note"],
        )
        for point in sorted(differing, key=lambda point: point["p_same"])
    ]


def _is_doubtful(point: Point, calibration: Calibration) -> bool:
    if point["settled_by"] not in (None, "entailment"):
        return point["finding"] == "unclear" and point["settled_by"] != "user"
    return _BEYOND_DOUBT < point["p_same"] < calibration.clear[1]


def _log_odds(p_same: float) -> float:
    return round(math.log(p_same / (1 - p_same)), 4)


def _bounded(p_same: float) -> float:
    return round(min(max(p_same, 1 - SUREST), SUREST), 4)


def _ruled_points(reading: Reading, calibration: Calibration, rulings: Sequence[Ruling]) -> list[Point]:
    points = {point["id"]: point for point in _checked_points(reading, calibration)}
    for ruling in rulings:
        point = points.get(ruling["point"])
        if point and (point["settled_by"] != "user" or ruling["settled_by"] == "user"):
            points[point["id"]] = _ruled(point, ruling, calibration)
    return [_noted(point) for point in points.values()]


def _noted(point: Point) -> Point:
    return {**point, "note": describe(point)}


def _ruled(point: Point, ruling: Ruling, calibration: Calibration) -> Point:
    """The probability is brought to the side of the undecided band that the finding is on."""
    low, high = calibration.undecided
    if ruling["finding"] in DIFFERING:
        p_same = min(ruling["p_same"], point["p_same"], low)
    elif ruling["finding"] == "unclear":
        p_same = min(max(ruling["p_same"], low + 0.01), high - 0.01)
    else:
        p_same = max(ruling["p_same"], high)
    return {**point, "finding": ruling["finding"], "p_same": _bounded(p_same), "settled_by": ruling["settled_by"]}


def _checked_points(reading: Reading, calibration: Calibration) -> list[Point]:
    """The calibration gives the weakest point its probability, and the others keep their distance from it."""
    odds = {name: evidence["log_odds"] for name, evidence in weighed(reading).items()}
    weakest = min(odds.values(), default=0.0)
    fitted = calibration.log_odds(reading) if reading["encoders"] else weakest
    points = []
    for point in reading["points"]:
        evidence = reading["evidence"][point["id"]]
        if point["settled_by"]:
            points.append(point if point["finding"] in DIFFERING else {**point, "p_same": SUREST})
            continue
        log_odds = evidence["log_odds"]
        if point["id"] in odds:
            log_odds += fitted - weakest
            if _is_another_step(reading, point, evidence):
                log_odds = min(log_odds, _ANOTHER_STEP)
            log_odds = _humbled(reading, point, evidence, log_odds)
        if _is_unmatched(reading, evidence):
            log_odds = min(log_odds, _UNDECIDED)
        p_same = _bounded(sigmoid(log_odds))
        finding = _finding(reading, evidence, calibration.verdict(p_same))
        settled_by = None if finding == "unclear" or not reading["encoders"] else "entailment"
        points.append({**point, "finding": finding, "p_same": p_same, "settled_by": settled_by})
    return points


def _is_another_step(reading: Reading, point: Point, evidence: Evidence) -> bool:
    """A fit to claims of two categories forgives the words that recasting adds. It must not forgive another step."""
    is_in_body = point["a_element"] != "a1" and point["b_element"] != "b1"
    is_substantial = point["kind"] in ("wording", "arrangement", "unmatched") or evidence["new_words"] > 2
    is_rejected = (evidence["entailment"] or 0.0) < _REJECTED
    return reading["recast"] and reading["edited"] and is_in_body and is_substantial and is_rejected


def _is_unmatched(reading: Reading, evidence: Evidence) -> bool:
    """However alike two rewordings are as wholes, they are not the same if one plainly lacks a part of the other."""
    return regime(reading) == "reworded" and (evidence["entailment"] or 0.0) < _UNMATCHED


def _humbled(reading: Reading, point: Point, evidence: Evidence, log_odds: float) -> float:
    """A term of art limits how sure the encoders may be. A whole text that reads as the same outweighs it."""
    if not point["term"] or (log_odds > 0 and not reading["edited"]):
        return log_odds
    limit = _UNDECIDED if evidence["unread"] and log_odds < 0 else _TERM
    return limit * math.tanh(log_odds / _TERM)


def _finding(reading: Reading, evidence: Evidence, verdict: Verdict) -> Finding:
    if verdict == "different":
        return evidence["lean"]
    if verdict == "undecided":
        return "unclear"
    return "silent" if reading["claim_side"] and evidence["log_odds"] < 0 else "same"


def _elements(reading: Reading, points: Sequence[Point]) -> list[Element]:
    """An element is as well disclosed as its weakest point. A narrower text discloses a broader one."""
    disclosed: dict[str, list[float]] = defaultdict(list)
    contradicted: dict[str, list[float]] = defaultdict(list)
    for point in points:
        evidence = reading["evidence"][point["id"]]
        lean = point["finding"] if point["finding"] in DIFFERING else evidence["lean"]
        log_odds = min(evidence["log_odds"], 0.0) if point["finding"] == "silent" else _log_odds(point["p_same"])
        for side, element in zip(SIDES, (point["a_element"], point["b_element"]), strict=True):
            if element and lean != NARROWER[OTHER[side]]:
                disclosed[element].append(log_odds)
            if element and lean == "differs":
                contradicted[element].append(-log_odds)
    return [
        {
            **element,
            "entailment": min(disclosed[element["id"]], default=element["entailment"]),
            "contradiction": max(contradicted[element["id"]], default=element["contradiction"]),
        }
        for element in reading["elements"]
    ]


def _coverage(elements: Sequence[Element]) -> Coverage:
    return Coverage(a_in_b=_share_disclosed(elements, "a"), b_in_a=_share_disclosed(elements, "b"))


def _share_disclosed(elements: Sequence[Element], side: Side) -> float:
    own = [element for element in elements if element["side"] == side]
    lengths = [max(element["end"] - element["start"], 1) for element in own]
    return round(fmean([sigmoid(element["entailment"]) for element in own], lengths), 4)


def _relation(reading: Reading, verdict: Verdict, points: Sequence[Point], coverage: Coverage) -> Relation | None:
    if verdict != "different":
        return "equivalent" if verdict == "same" else None
    findings = {point["finding"] for point in points} & DIFFERING
    if findings == {"a_narrower"} and (reading["edited"] or coverage["b_in_a"] >= _CONTAINED):
        return "a_narrower"
    if findings == {"b_narrower"} and (reading["edited"] or coverage["a_in_b"] >= _CONTAINED):
        return "b_narrower"
    return "distinct"


def _why_uncalibrated(reading: Reading, calibration: Calibration) -> list[str]:
    reasons = list(reading["outside"])
    refit = "Run `tellapart calibrate` on labelled pairs."
    if reading["encoders"] is None:
        reasons.append("The texts were compared by their words alone.")
    elif calibration.format == 1:
        reasons.append(
            f"Your calibration is from an earlier checker and needs refitting, so the shipped fit is used. {refit}"
        )
    elif reading["encoders"] != [calibration.embedder, calibration.checker]:
        reasons.append(f"The calibration was fitted with other encoders. {refit}")
    elif regime(reading) not in calibration.fits:
        reasons.append(f"Your calibration has no fit for {regime(reading)} pairs, so the shipped fit is used. {refit}")
    return reasons
