"""decide: take the user's steers, then ask the policy, then hold it to the budgets."""

from collections.abc import Callable, Sequence
from typing import Literal

from langgraph.types import Command

from ...tools.checker.limits import identical
from ...tools.errors import InputError
from ..context.run import RunContext
from ..context.strategy import Decision
from ..planning.budgets import exhausted, unaffordable
from ..planning.experience import situation
from ..planning.policies import Script
from ..planning.sources import has_sources
from ..reasoning.points import is_stale, untouched_points
from ..schema.events import Decided
from ..schema.records import Action, Move
from ..schema.state import State, Update, accepted, find, open_questions
from .steering import take_steers

Next = Literal["compare", "question", "query", "index", "retrieve", "answer", "use_tool", "refuse", "judge"]
Legal = Callable[[State, RunContext], list[Action]]
Choose = Callable[[State, Sequence[Action], RunContext], Decision]

FIRST_NODE: dict[Action, Next] = {
    "compare": "compare",
    "question": "question",
    "refine": "question",
    "search": "query",
    "read": "index",
    "retrieve": "retrieve",
    "answer": "answer",
    "tool": "use_tool",
    "invalid": "refuse",
    "judge": "judge",
}


def decide(state: State, run: RunContext) -> Command[Next]:
    move, update = next_move(state, run, legal_actions, _choose)
    return Command(update=update, goto=FIRST_NODE[move["action"]])


def next_move(state: State, run: RunContext, legal: Legal, choose: Choose) -> tuple[Move, Update]:
    state, update = take_steers(state, run)
    options = legal(state, run)
    queue = [move for move in state["queue"] if move["action"] in options or _is_resettling(move, state)]
    if queue:
        move = queue.pop(0)
        decision = Decision(move["action"], "user", point=move["point"])
    else:
        decision = choose(state, options, run)
        move = _move_for(decision)

    event = Decided(
        action=decision.action,
        options=options,
        chooser=decision.chooser,
        probabilities=decision.probabilities,
        reason=decision.reason,
        situation=situation(state, run) if "planner" in run.strategy.roles else None,
        point=decision.point,
        call=decision.call,
    )
    run.emit(event)
    truncated = decision.chooser == "budget"
    if truncated:
        run.warn(f"The run was cut short and went on with what it had: {decision.reason}.")
    conversation = decision.conversation or state["conversation"]
    return move, update | Update(move=move, queue=queue, truncated=truncated, conversation=conversation)


def ask_policy(state: State, options: Sequence[Action], run: RunContext) -> Decision:
    policy = run.strategy.policy
    script_is_done = isinstance(policy, Script) and len(state["steps"]) >= len(policy.route)
    checker_timed_out = state["comparison"] and run.reading["encoders"] is None
    may_be_cut_short = checker_timed_out or not script_is_done
    if may_be_cut_short and (spent := exhausted(state, run)):
        return Decision("judge", "budget", reason=spent)
    decision = policy.choose(state, options, run)
    if decision.conversation or decision.point or decision.action == "reply":  # it names what to work on
        return decision
    if decision.action not in options:
        raise InputError(f"The policy chose {decision.action!r}. It must choose among: {', '.join(options)}.")
    if spent := unaffordable(decision.action, state, run):
        return Decision("judge", "budget", decision.probabilities, f"it wanted to {decision.action}, and {spent}")
    return decision


def legal_actions(state: State, run: RunContext) -> list[Action]:
    """Those that need no arguments and have something to work on. Neither budgets nor the rule narrow this list."""
    unread = run.strategy.checker and state["comparison"] is None
    question = next(iter(open_questions(state)), None)
    recalled = question and accepted(state, question) and not question["queries"]
    possible: dict[Action, object] = {
        "compare": run.strategy.checker and is_stale(state),
        "question": unread or untouched_points(state, run),
        "refine": question and question["queries"] and not question["refines"],
        "search": question and not recalled and has_sources(state, run),
        "answer": question,
        "judge": True,
    }
    return [action for action, is_legal in possible.items() if is_legal]


def _choose(state: State, options: Sequence[Action], run: RunContext) -> Decision:
    if identical(state["a"], state["b"]):
        return Decision("judge", "script", reason="the texts are identical")
    return ask_policy(state, options, run)


def _is_resettling(move: Move, state: State) -> bool:
    """After the user has corrected an answer, its point is settled again."""
    question = find(state["questions"], move["question"])
    return move["action"] == "answer" and question is not None and not question["dropped"]


def _move_for(decision: Decision) -> Move:
    return Move(
        action=decision.action,
        chooser=decision.chooser,
        point=decision.point,
        question=None,
        call=decision.call,
        problem=decision.problem,
    )
