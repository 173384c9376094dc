"""Strategies that stand in for the agent in the `agency` study: with another policy, or with one freedom removed."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ...graphs.context.run import RunContext
from ...graphs.context.strategy import Decision, Strategy
from ...graphs.planning.budgets import affordable
from ...graphs.planning.policies import ModelPolicy, Script
from ...graphs.schema.records import Action
from ...graphs.schema.state import State
from ...graphs.strategies import STRATEGIES

_EVERY_SEARCH = 1000  # more than any budget, so the model may judge only once it can look nothing more up


class RandomPolicy:
    def choose(self, state: State, options: Sequence[Action], run: RunContext) -> Decision:
        chance = Random(run.seed(state["a"], state["b"], state["step"]))
        return Decision(chance.choice(affordable(options, state, run)), reason="at random")


# Sweeps store these names.
scripted = Strategy(Script("compare", "question", "search", "answer"))
random = Strategy(RandomPolicy())
no_stop = Strategy(ModelPolicy(least_searches=_EVERY_SEARCH))
no_search = Strategy(ModelPolicy(without=("search",)))
no_refine = Strategy(ModelPolicy(without=("refine",)))
no_reject = replace(STRATEGIES["agent"], assesses=False)
