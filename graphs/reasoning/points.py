"""The open points of a run, as they stand after what has been settled."""

from ...tools.base import defused
from ...tools.checker.types import Conclusion, Evidence, Point, Reading, Ruling, Side
from ...tools.checker.verdict import SUREST, conclude, worth_settling
from ...tools.text import digest, overlap, shorten
from ..context.run import RunContext
from ..schema.records import Comparison, Question, Settlement
from ..schema.state import State, find, shown_questions

MOST_POINTS = 4  # that a small model takes in one pair
_PHRASE_WORDS = 8  # a small model can compare phrases of up to this length
_LISTED = 12  # points
_UNMEASURED = Evidence(log_odds=0, lean="differs", entailment=0, similarity=0, size=0, new_words=0, unread=False)


def settlements(state: State) -> list[Settlement]:
    """Those that still stand: one falls with the answer that it rests on."""
    answered = {question["id"] for question in shown_questions(state) if question["answer"] is not None}
    return [one for one in state["settlements"] if one["question"] is None or one["question"] in answered]


def rulings(state: State) -> list[Ruling]:
    return [settlement["ruling"] for settlement in settlements(state) if settlement["ruling"]]


def conclusion(state: State, run: RunContext) -> Conclusion:
    return conclude(_with_added_points(run), run.calibration, rulings(state))


def comparison(state: State, run: RunContext) -> Comparison:
    now = conclusion(state, run)
    return Comparison(
        elements=now["elements"],
        coverage=now["coverage"],
        cosine=round(run.reading["cosine"], 4),
        log_odds=round(now["log_odds"], 4),
        p_same=round(now["p_same"], 4),
        calibrated=now["calibrated"],
        background=digest(rulings(state)),
        points=now["points"],
        relation=now["relation"],
    )


def is_stale(state: State) -> bool:
    """Whether comparing now could say something new."""
    return state["comparison"] is None or state["comparison"]["background"] != digest(rulings(state))


def point_named(name: str | None, run: RunContext) -> Point | None:
    return find(run.reading["points"], name)


def untouched_points(state: State, run: RunContext) -> list[Point]:
    """Those that nobody has asked about or settled. The ones that could change the verdict come first."""
    others = [point for point in run.reading["points"] if point["settled_by"] != "code"]
    ranked = {point["id"]: point for point in (*_could_change_verdict(state, run), *others)}
    return [point for point in ranked.values() if not _touched(point, state)]


def decisive_points(state: State, run: RunContext) -> list[Point]:
    """The untouched points that could change the verdict, the weightiest first."""
    return [point for point in _could_change_verdict(state, run) if not _touched(point, state)]


def answer_on_same_term(point: Point, state: State) -> Question | None:
    """A term may recur at several points, and is looked up once."""
    phrases = f"{point['a_words']} {point['b_words']}"
    answered = [question for question in shown_questions(state) if question["answer"] is not None]
    return next((one for one in answered if one["term"] and overlap(one["term"], phrases) == 1), None)


def is_narrow(point: Point) -> bool:
    """Whether it sets one short phrase against another."""
    return all(0 < len(words.split()) <= _PHRASE_WORDS for words in (point["a_words"], point["b_words"]))


def words_of(point: Point, side: Side) -> str:
    return point["a_words"] if side == "a" else point["b_words"]


def quote_of(point: Point, side: Side) -> str | None:
    return point["a_quote"] if side == "a" else point["b_quote"]


def account_of(state: State, run: RunContext) -> str:
    """The points and the checker's verdict, for a model to read."""
    now = conclusion(state, run)
    weakest = sorted(now["points"], key=lambda point: point["p_same"])[:_LISTED]
    lines = [describe_point(point, run) for point in now["points"] if point in weakest]
    if len(now["points"]) > _LISTED:
        lines.append(f"And {len(now['points']) - _LISTED} lesser points.")
    if run.strategy.checker:
        lines.append(f"On these points the checker finds: {now['verdict']} (p_same {now['p_same']:.2f}).")
    return "\n".join(["Open points:" if now["points"] else "There is no open point.", *lines])


def describe_point(point: Point, run: RunContext) -> str:
    sides = [f"{side.upper()} {_said(words_of(point, side), quote_of(point, side))}" for side in ("a", "b")]
    line = f"{point['id']}: {'; '.join(sides)}."
    if point["settled_by"] and (run.strategy.checker or point["settled_by"] != "entailment"):
        finding = "the abstract is silent on this" if point["finding"] == "silent" else point["finding"]
        return f"{line} Finding: {finding}, by {point['settled_by']}."
    return f"{line} No finding yet."


def _said(words: str, quote: str | None) -> str:
    if not words:
        return "has nothing here"
    return f"says <patent>{defused(shorten(words, 30) or quote or '')}</patent>"


def _with_added_points(run: RunContext) -> Reading:
    """The reading, with each point that the model added in an earlier run and that the user has since ruled on."""
    points = list(run.reading["points"])
    evidence = dict(run.reading["evidence"])
    for steer in run.started.steers:
        point = steer.get("point")
        if point and point["id"] not in evidence:
            points.append({**point, "finding": "same", "p_same": SUREST})
            evidence[point["id"]] = _UNMEASURED
    return {**run.reading, "points": points, "evidence": evidence}


def _could_change_verdict(state: State, run: RunContext) -> list[Point]:
    return worth_settling(run.reading, run.calibration, rulings(state))


def _touched(point: Point, state: State) -> bool:
    asked = any(question.get("point") == point["id"] for question in state["questions"])
    return asked or find(state["settlements"], point["id"]) is not None
