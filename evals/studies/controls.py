"""Strategies that stand in for the agent in the `agency` study: with another policy, or with one freedom removed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from ...graphs.planning.policies import Decision, ModelPolicy, Script
from ...graphs.schema.records import Action
from ...graphs.context.run import RunContext
from ...graphs.schema.state import State, open_questions, questions_asked
from ...graphs.strategies import STRATEGIES, Strategy


def _affordable(options: Sequence[Action], state: State, run: RunContext) -> list[Action]:
    if len(state["steps"]) >= run.settings.max_steps - 1:
        return ["judge"]
    spent: set[Action] = set()
    if questions_asked(state) >= run.settings.max_questions:
        spent |= {"question", "refine"}
    if state["cost"]["searches"] >= run.settings.max_searches:
        spent.add("search")
    return [action for action in options if action not in spent]


class RandomPolicy:
    def choose(self, state: State, options: Sequence[Action], run: RunContext) -> Decision:
        random = Random(run.seed(state["a"], state["b"], state["step"]))
        return Decision(random.choice(_affordable(options, state, run)), reason="at random")


@dataclass(frozen=True)
class Without:
    action: Action

    def choose(self, state: State, options: Sequence[Action], run: RunContext) -> Decision:
        return ModelPolicy().choose(state, [action for action in options if action != self.action], run)


class NeverStopsEarly:
    """It may judge only once its questions are all asked and answered."""

    def choose(self, state: State, options: Sequence[Action], run: RunContext) -> Decision:
        left: list[Action] = [action for action in _affordable(options, state, run) if action != "judge"]
        if not left or (left == ["compare"] and not open_questions(state)):
            return Decision("judge", reason="no question is left")
        return ModelPolicy(follows_rule=False).choose(state, left, run)


scripted = Strategy(Script("compare", "question", "search", "answer"))
random = Strategy(RandomPolicy())
no_stop = Strategy(NeverStopsEarly())
no_search = Strategy(Without("search"))
no_refine = Strategy(Without("refine"))
no_reject = replace(STRATEGIES["agent"], assesses=False)
