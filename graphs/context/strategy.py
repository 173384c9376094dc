"""What a strategy is, and what its policy returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, Protocol, TypeVar

from ...tools.models.base import Call
from ..schema.records import ROLES, Action, Chooser, Conversation, Role
from ..schema.state import State

Run = TypeVar("Run", contravariant=True)  # the RunContext, which itself holds the strategy


@dataclass(frozen=True)
class Decision:
    """`point` names the open point that the action is for. The last three fields are for a model that calls tools."""

    action: Action
    chooser: Chooser = "script"
    probabilities: dict[str, float] | None = None
    reason: str = ""
    point: str | None = None
    call: Call | None = None
    problem: str | None = None
    conversation: Conversation | None = None


class Policy(Protocol, Generic[Run]):
    def choose(self, state: State, options: Sequence[Action], run: Run) -> Decision: ...


@dataclass(frozen=True)
class Strategy:
    """The defaults are the agent's. With `paper`, the graph is built from the nodes of the paper's method."""

    policy: Policy
    retrieval: Literal["hybrid", "cosine"] = "hybrid"
    judging: Literal["logodds", "vote"] | None = "logodds"  # None: no language model is asked
    checker: bool = True
    assesses: bool = True  # False: every retrieved passage is used
    paper: bool = False
    placebo: bool = False
    reasoning: Literal["cot", "cot-few-shot"] | None = None
    roles: tuple[Role, ...] = ROLES
