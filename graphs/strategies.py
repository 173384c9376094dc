"""A strategy is a policy, a way to retrieve and a way to judge."""

from dataclasses import dataclass, replace
from typing import Literal

from ..tools.errors import InputError
from ..tools.plugins import load_plugin
from .planning.policies import ModelPolicy, Policy, Script
from .schema.records import Role
from .schema.settings import Settings


@dataclass(frozen=True)
class Strategy:
    """The defaults are the agent's. With `paper`, the nodes do their work as the paper describes it."""

    policy: Policy
    retrieval: Literal["hybrid", "cosine"] = "hybrid"
    judging: Literal["logodds", "vote"] | None = "logodds"  # None: no language model is asked
    checker: bool = True
    assesses: bool = True  # False: every retrieved passage is used
    paper: bool = False
    placebo: bool = False
    reasoning: Literal["cot", "cot-few-shot"] | None = None
    roles: tuple[Role, ...] = ("planner", "questioner", "answerer", "judge")


def _arm(policy: Script, *roles: Role) -> Strategy:
    return Strategy(policy, "cosine", "vote", checker=False, assesses=False, paper=True, roles=(*roles, "judge"))


_BASELINE = _arm(Script())
_SCIENCE = _arm(Script("question", "search", "search", "answer"), "questioner", "answerer")

STRATEGIES = {
    "agent": Strategy(ModelPolicy()),
    "agent-pure": Strategy(ModelPolicy(), checker=False),
    "research": Strategy(ModelPolicy(must_research=True, follows_rule=False)),
    "checker": Strategy(Script("compare"), judging=None, roles=()),
    "baseline": _BASELINE,
    "questions": _arm(Script("question"), "questioner"),
    "self-talk": _arm(Script("question", "answer"), "questioner", "answerer"),
    "science": _SCIENCE,
    "placebo": replace(_SCIENCE, placebo=True),
    "cot": replace(_BASELINE, reasoning="cot"),
    "cot-few-shot": replace(_BASELINE, reasoning="cot-few-shot"),
}


def strategy_for(settings: Settings) -> Strategy:
    name = settings.strategy
    strategy = STRATEGIES.get(name) or load_plugin("strategy", "tellapart.strategies", name, STRATEGIES)
    if not isinstance(strategy, Strategy):
        raise InputError(f"{name} is not a Strategy. Make one with tellapart.agent.Strategy(policy).")
    judging = strategy.judging and (settings.judging or strategy.judging)
    return replace(strategy, retrieval=settings.retrieval or strategy.retrieval, judging=judging)
