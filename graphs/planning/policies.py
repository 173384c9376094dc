"""Policies: what chooses the next action."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from ..context.options import score_options
from ..schema.lessons import best_action
from ..schema.records import Action, Chooser
from .briefing import situation
from ..schema.state import State

if TYPE_CHECKING:
    from ..context.run import RunContext


@dataclass(frozen=True)
class Decision:
    action: Action
    chooser: Chooser = "script"
    probabilities: dict[str, float] | None = None
    reason: str = ""


class Policy(Protocol):
    def choose(self, state: State, options: Sequence[Action], run: "RunContext") -> Decision: ...


class Script:
    """A fixed route, then the judge. An action that has nothing to work on is passed over."""

    def __init__(self, *route: Action) -> None:
        self.route: tuple[Action, ...] = route

    def choose(self, state: State, options: Sequence[Action], run: "RunContext") -> Decision:
        left = list(self.route)
        for action in state["steps"]:
            if action in left:
                del left[: left.index(action) + 1]
        for action in left:
            if action in options:
                return Decision(action)
        return Decision("judge")


@dataclass(frozen=True)
class ModelPolicy:
    """The model chooses, apart from the one declared rule and, with `must_research`, a first question and search."""

    must_research: bool = False
    follows_rule: bool = True

    def choose(self, state: State, options: Sequence[Action], run: "RunContext") -> Decision:
        if self.must_research and (step := _required(state, options)):
            return Decision(step, "script", reason="this strategy asks and searches at least once")
        if run.settings.rule and self.follows_rule and state["comparison"] and not state["questions"]:
            if run.calibration.is_clear(state["comparison"]["p_same"]):
                return Decision("judge", "rule", reason="the checker finds the pair clear")
            if "question" in options:
                return Decision("question", "rule", reason="the checker finds the pair unclear")
        if len(options) == 1:
            return Decision(options[0], "script", reason="nothing else is left to do")
        (choice,) = score_options(run, "planner", "decide", options, [_briefing(state, options, run)])
        if choice is None:
            run.warn("The planner's reply named no action, so the run went on to the verdict.")
            return Decision("judge", "script", reason="the planner's reply could not be read")
        action: Any = choice.best
        return Decision(action, "model", choice.probabilities)


def _required(state: State, options: Sequence[Action]) -> Action | None:
    for action in ("compare", "question", "search", "answer"):
        if action not in state["steps"] and action in options:
            return action
    return None


def _briefing(state: State, options: Sequence[Action], run: "RunContext") -> dict[str, Any]:
    """What the planner is shown: where the run stands, and what its options were worth there before."""
    now = situation(state, options, run)
    lessons = [
        lesson
        for lesson in run.started.lessons
        if (lesson.checker, lesson.situation) == (run.strategy.checker, now.name) and lesson.action in options
    ]
    return {"situation": now, "lessons": [one for one in lessons if one.paid is not None], "best": best_action(lessons)}
