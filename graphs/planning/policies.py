"""Policies: what chooses the next action."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

from ...tools.errors import InputError
from ...tools.models.base import Request
from ..context.run import RunContext
from ..context.strategy import Decision
from ..reasoning.leaning import leaning
from ..reasoning.points import conclusion, decisive_points
from ..schema.records import Action, BasicAction
from ..schema.state import State, open_questions
from .budgets import affordable, searches_left
from .by_points import next_step
from .by_tools import next_call
from .offers import offers
from .sources import has_sources


class Script:
    """A fixed route, then the judge. An action that has nothing to work on is passed over."""

    def __init__(self, *route: Action) -> None:
        for action in route:
            if action not in get_args(BasicAction):
                raise InputError(f"A Script has no action {action!r}. Choose from: {', '.join(get_args(BasicAction))}.")
        self.route: tuple[Action, ...] = route

    def choose(self, state: State, options: Sequence[Action], run: RunContext) -> Decision:
        for action in self._remaining(state):
            if action in options:
                return Decision(action)
        return Decision("judge")

    def _remaining(self, state: State) -> list[Action]:
        left: list[Action] = list(self.route)
        for action in state["steps"]:
            if action in left:
                del left[: left.index(action) + 1]
        return left


@dataclass(frozen=True)
class ModelPolicy:
    """The checker reads the pair, and then the model leads.

    It may not judge before it has made `least_searches`, and is not offered the actions in `without`.
    """

    least_searches: int = 0
    without: tuple[Action, ...] = ()

    def choose(self, state: State, options: Sequence[Action], run: RunContext) -> Decision:
        if run.strategy.checker and state["comparison"] is None:
            return Decision("compare", "rule", reason="the checker reads every pair first")
        owes_search = self._owes_search(state, run)
        if not owes_search and _rule_applies(state, run):
            return Decision("judge", "rule", reason="no knowledge could change the verdict")
        if run.planning("planner") == "points":
            return next_step(state, self._allowed(options, state, run), run, must_look_up=owes_search)

        decision = next_call(state, run, "investigate", offers(run, self.without))
        if decision.action == "judge" and decision.call and owes_search:
            return replace(decision, action="invalid", problem="This strategy wants a search before the verdict.")
        if decision.action in self.without:
            return replace(decision, action="invalid", problem=f"This strategy does not let you {decision.action}.")
        return decision

    def _allowed(self, options: Sequence[Action], state: State, run: RunContext) -> list[Action]:
        left_out = {*self.without, *(["question"] if "search" in self.without else [])}
        return affordable([action for action in options if action not in left_out], state, run)

    def _owes_search(self, state: State, run: RunContext) -> bool:
        possible = has_sources(state, run) and searches_left(state, run) > 0
        return possible and state["cost"]["searches"] < self.least_searches


class Converse:
    """After a verdict: the model looks things up if it sees fit, and replies to the user."""

    def choose(self, state: State, options: Sequence[Action], run: RunContext) -> Decision:
        if run.planning("planner") == "tools":
            offered = offers(run, without=("question", "answer", "judge"))
            return next_call(state, run, "converse", offered, may_talk=True)
        if "search" not in options or state["steps"]:
            return Decision("reply")
        choices = ("literature", "patents")
        request = Request(
            run.models.prompts.render("intent", message=open_questions(state)[0]["text"]), options=choices
        )
        if leaning(run.models.ask_one("planner", "intent", request), choices) > 0:
            return Decision("search", "model", reason="it takes the message to be about a technical term")
        return Decision("reply", "model", reason="it takes the message to be about the patents")


def _rule_applies(state: State, run: RunContext) -> bool:
    """A model that can judge whole texts is left out only where code has settled every point."""
    has_begun = state["conversation"] or state["questions"] or state["settlements"]
    if has_begun or not (run.settings.rule and run.strategy.checker):
        return False
    if run.planning("planner") == "points":
        return not decisive_points(state, run)
    now = conclusion(state, run)
    return now["verdict"] != "undecided" and all(point["settled_by"] == "code" for point in now["points"])
