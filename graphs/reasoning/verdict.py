"""The verdict: the points and the model's opinion, weighed together so that neither contradicts the result."""

from dataclasses import dataclass

from ...tools.checker.calibration import Calibration, sigmoid
from ...tools.checker.types import DIFFERING, Conclusion, Difference, Finding, Point, Relation, Verdict
from ...tools.text import counted, shorten
from ..schema.records import Opinion
from .leaning import log_odds_of

_FINDING_OF: dict[Relation | None, Finding] = {"a_narrower": "a_narrower", "b_narrower": "b_narrower"}
_EXPLAINED = 2  # points that a rationale names


@dataclass(frozen=True)
class Weighed:
    conclusion: Conclusion
    model_weight: float  # what the opinion counted for
    prevailing: Opinion | None  # the opinion, if the verdict is the model's, so that its words may explain it


def weigh(by_points: Conclusion, opinion: Opinion | None, trust: float, calibration: Calibration) -> Weighed:
    """The model's log-odds count for `trust`, and those of the points for the rest. A user's ruling is final."""
    opinion = opinion and _as_the_user_allows(opinion, by_points["points"], calibration)
    if opinion is None or trust == 0:
        return Weighed(by_points, model_weight=0.0, prevailing=None)
    log_odds = trust * log_odds_of(opinion["p_same"]) + (1 - trust) * by_points["log_odds"]
    verdict = calibration.verdict(sigmoid(log_odds))
    prevails = verdict == calibration.verdict(opinion["p_same"])
    points = _in_line_with(verdict, by_points["points"], opinion) if prevails else by_points["points"]
    conclusion: Conclusion = {
        **by_points,
        "p_same": sigmoid(log_odds),
        "log_odds": log_odds,
        "verdict": verdict,
        "relation": _relation(verdict, by_points, opinion if prevails else None),
        "points": points,
        "calibrated": False,
    }
    return Weighed(conclusion, model_weight=trust, prevailing=opinion if prevails else None)


def rationale_from(conclusion: Conclusion) -> str:
    """Written by code, for a verdict that no model put into words."""
    points = conclusion["points"]
    if conclusion["verdict"] == "same":
        return _why_the_same(points)
    differing = sorted((point for point in points if point["finding"] in DIFFERING), key=lambda point: point["p_same"])
    unclear = [point for point in points if point["finding"] == "unclear"]
    if conclusion["verdict"] == "different" and differing:
        return " ".join(f"{_contrast(point)}." for point in differing[:_EXPLAINED])
    doubts = " ".join(f"{_contrast(point)}." for point in (*unclear, *differing)[:_EXPLAINED])
    if conclusion["verdict"] == "different":
        return f"The model finds them different as wholes, and did not say where. {doubts}".strip()
    return f"The evidence does not settle it. {doubts}".strip()


def _why_the_same(points: list[Point]) -> str:
    if not points:
        return "They say the same."
    if len(points) == 1:
        opening = f"{_contrast(points[0])}, which does not change the invention."
    else:
        opening = f"They differ in wording at {counted(len(points), 'place')}, and none changes the invention."
    silent = sum(point["finding"] == "silent" for point in points)
    return f"{opening} One text is silent on {counted(silent, 'detail')} of the other." if silent else opening


def _contrast(point: Point) -> str:
    a = shorten(point["a_words"], 12)
    b = shorten(point["b_words"], 12)
    if a and b:
        return f"A says “{a}” where B says “{b}”"
    return f"Only A says “{a}”" if a else f"Only B says “{b}”"


def _as_the_user_allows(opinion: Opinion, points: list[Point], calibration: Calibration) -> Opinion | None:
    """Without its differences at points that the user ruled on. None if the user's rulings leave it no ground."""
    ruled = [point for point in points if point["settled_by"] == "user"]
    findings = {point["finding"] for point in ruled}
    verdict = calibration.verdict(opinion["p_same"])
    if findings & DIFFERING or (verdict == "same" and "unclear" in findings):
        return None
    standing = [one for one in opinion["differences"] if not any(_is_about(one, point) for point in ruled)]
    if verdict != "same" and opinion["differences"] and not standing:
        return None
    return {**opinion, "differences": standing}


def _relation(verdict: Verdict, by_points: Conclusion, opinion: Opinion | None) -> Relation | None:
    if verdict == "same":
        return "equivalent"
    if verdict == "undecided":
        return None
    stated = opinion["relation"] if opinion else None
    return stated or (by_points["relation"] if by_points["verdict"] == "different" else None)


def _in_line_with(verdict: Verdict, points: list[Point], opinion: Opinion) -> list[Point]:
    """The model judged with the points in view, so its verdict settles those that would contradict it."""
    if verdict == "same":
        contrary = (*DIFFERING, "unclear")
        return [_overruled(point, opinion) if point["finding"] in contrary else point for point in points]
    if verdict == "undecided":
        return points
    points = list(points)
    finding = _FINDING_OF.get(opinion["relation"], "differs")
    names_more_than_wording = any(one["axis"] != "terminology" for one in opinion["differences"])
    for number, difference in enumerate(opinion["differences"], 1):
        if difference["axis"] == "terminology" and names_more_than_wording:
            continue
        place = next((i for i, point in enumerate(points) if _is_about(difference, point)), None)
        if place is None:
            points.append(_new_point(f"m{number}", difference, finding, opinion))
        elif points[place]["finding"] not in DIFFERING:
            points[place] = _settled(points[place], finding, difference["note"], opinion)
    return points


def _overruled(point: Point, opinion: Opinion) -> Point:
    return _settled(point, "same", "The model judged the inventions the same with this point in view.", opinion)


def _settled(point: Point, finding: Finding, note: str, opinion: Opinion) -> Point:
    return {**point, "finding": finding, "p_same": opinion["p_same"], "settled_by": "model", "note": note}


def _is_about(difference: Difference, point: Point) -> bool:
    sides = [(difference["a_quote"], point["a_words"]), (difference["b_quote"], point["b_words"])]
    matches = [quote in words or words in quote for quote, words in sides if quote and words]
    return bool(matches) and all(matches)


def _new_point(name: str, difference: Difference, finding: Finding, opinion: Opinion) -> Point:
    return Point(
        id=name,
        kind="wording" if difference["a_quote"] and difference["b_quote"] else "unmatched",
        a_quote=difference["a_quote"],
        b_quote=difference["b_quote"],
        a_words=difference["a_quote"] or "",
        b_words=difference["b_quote"] or "",
        a_element=None,
        b_element=None,
        term=None,
        term_side=None,
        finding=finding,
        p_same=opinion["p_same"],
        settled_by="model",
        note=difference["note"],
    )
