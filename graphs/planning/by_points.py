"""A model too small to plan is shown one point at a time. It settles what it is sure of, and looks up the rest."""

from collections.abc import Sequence

from ...tools.checker.calibration import sigmoid
from ...tools.checker.types import Point
from ..context.run import RunContext
from ..context.strategy import Decision
from ..reasoning.exam import skill_of
from ..reasoning.leaning import on_point
from ..reasoning.points import MOST_POINTS, answer_on_same_term, decisive_points, is_narrow, untouched_points
from ..schema.lessons import Lesson
from ..schema.records import Action, Question
from ..schema.state import State, accepted, open_questions
from .experience import lessons_for
from .sources import has_sources

SURE = 0.9  # of "same" or of "differs"


def next_step(state: State, options: Sequence[Action], run: RunContext, *, must_look_up: bool) -> Decision:
    """`options` holds only what the budgets allow."""
    if waiting := open_questions(state):
        return _follow_through(waiting[0], state, options, run)
    points = points_to_take(state, run, every=must_look_up or not run.settings.rule)
    if not points or list(options) == ["judge"]:
        return Decision("judge", reason="no point is left that the model could settle")
    point = points[0]
    if earlier := answer_on_same_term(point, state):
        return Decision("answer", reason=f"its term was looked up in {earlier['id']}", point=point["id"])
    if "question" not in options or not has_sources(state, run):
        return Decision("answer", reason="there is nowhere to look it up", point=point["id"])
    if must_look_up:
        return Decision("question", reason="this strategy looks things up", point=point["id"])
    if not point["term"]:
        return Decision("answer", reason="these are everyday words", point=point["id"])
    if any(lesson.action == "question" and not lesson.paid for lesson in _lessons_on_terms(run)):
        return Decision("answer", "memory", reason="looking up terms did not pay in earlier runs", point=point["id"])
    return _by_doubt(point, run)


def points_to_take(state: State, run: RunContext, *, every: bool = False) -> list[Point]:
    if len(state["settlements"]) >= MOST_POINTS:
        return []
    points = untouched_points(state, run) if every else decisive_points(state, run)
    return [point for point in points if is_narrow(point)]


def _by_doubt(point: Point, run: RunContext) -> Decision:
    skill = skill_of("planner", run)
    if not skill.trust:
        return Decision("question", "rule", reason="the model's own opinion does not count", point=point["id"])
    p_same = sigmoid(skill.slope * (on_point(run.models, "planner", point) - skill.centre))
    sureness = max(p_same, 1 - p_same)
    leaning = f"{sureness:.0%} sure that the phrases {'mean the same' if p_same > 0.5 else 'differ'}"
    probabilities = {"same": round(p_same, 4), "differs": round(1 - p_same, 4)}
    if sureness >= SURE:
        return Decision("answer", "model", probabilities, f"it is {leaning}", point["id"])
    return Decision("question", "model", probabilities, f"it is only {leaning}", point["id"])


def _follow_through(question: Question, state: State, options: Sequence[Action], run: RunContext) -> Decision:
    point = question.get("point")
    if accepted(state, question):
        return Decision("answer", reason="passages were accepted", point=point)
    if "search" in options and len(question["queries"]) < max(len(run.settings.source), 1):
        return Decision("search", reason="the question is open", point=point)
    if "refine" in options and "search" in options and point and question["term"]:
        return Decision("refine", reason="no passage was accepted, so the other phrase is tried", point=point)
    return Decision("answer", reason="no passage was accepted", point=point)


def _lessons_on_terms(run: RunContext) -> list[Lesson]:
    return [lesson for lesson in lessons_for(run) if lesson.situation == "a term of art in doubt"]
