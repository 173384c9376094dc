"""The few situations under which `learn actions` files what each action was worth. No model is told its situation."""

from typing import Literal, get_args

from ..context.run import RunContext
from ..reasoning.points import decisive_points
from ..schema.lessons import Lesson
from ..schema.state import State, accepted, open_questions

Situation = Literal[
    "nothing compared",
    "a term of art in doubt",
    "plain words in doubt",
    "nothing in doubt",
    "a question not looked up",
    "a search that gave no passage",
    "passages at hand",
]


def situation(state: State, run: RunContext) -> Situation:
    if waiting := open_questions(state):
        if accepted(state, waiting[0]):
            return "passages at hand"
        return "a search that gave no passage" if waiting[0]["queries"] else "a question not looked up"
    if run.strategy.checker and state["comparison"] is None:
        return "nothing compared"
    points = decisive_points(state, run)
    if not points:
        return "nothing in doubt"
    return "a term of art in doubt" if any(point["term"] for point in points) else "plain words in doubt"


def lessons_for(run: RunContext) -> list[Lesson]:
    """Those with enough runs behind them to tell."""
    return [
        lesson
        for lesson in run.started.lessons
        if lesson.checker == run.strategy.checker
        and lesson.situation in get_args(Situation)
        and lesson.paid is not None
    ]
