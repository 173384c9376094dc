"""The strategies, by name."""

from dataclasses import replace

from ..tools.errors import InputError
from ..tools.plugins import load_plugin
from .context.strategy import Strategy
from .paper.arms import ARMS
from .planning.policies import ModelPolicy, Script
from .schema.settings import Settings

CUSTOM = "custom"  # the name of a strategy that a program handed over as an object

STRATEGIES = {
    "agent": Strategy(ModelPolicy()),
    "agent-pure": Strategy(ModelPolicy(), checker=False),
    "research": Strategy(ModelPolicy(least_searches=1)),
    "checker": Strategy(Script("compare"), judging=None, roles=()),
    **ARMS,
}


def strategy_for(settings: Settings, custom: Strategy | None = None) -> Strategy:
    name = settings.strategy
    strategy = custom if name == CUSTOM else STRATEGIES.get(name)
    strategy = strategy or load_plugin("strategy", "tellapart.strategies", name, STRATEGIES)
    if not isinstance(strategy, Strategy):
        raise InputError(f"{name} is not a Strategy. Make one with tellapart.agent.Strategy(policy).")
    judging = strategy.judging and (settings.judging or strategy.judging)
    return replace(strategy, retrieval=settings.retrieval or strategy.retrieval, judging=judging)
