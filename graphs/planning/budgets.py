"""What a run may still spend."""

from collections.abc import Sequence

from ...tools.text import counted
from ..context.run import RunContext
from ..schema.events import Steered
from ..schema.records import Action, Steer
from ..schema.state import State, questions_asked, tokens_spent

INVALID_IN_A_ROW = 3


def exhausted(state: State, run: RunContext) -> str | None:
    """Why the run must stop now, if it must."""
    settings = run.settings
    if len(state["steps"]) >= settings.max_steps:
        return f"its budget of {settings.max_steps} steps is spent"
    if tokens_spent(state) >= settings.max_tokens:
        return f"its budget of {settings.max_tokens:,} tokens is spent"
    if _keeps_failing(state):
        return f"the model made {INVALID_IN_A_ROW} invalid calls in a row"
    if _out_of_time(state, run):
        run.emit(Steered(steer=Steer(kind="timeout", target="", text="", at=state["step"])))  # so a replay stops here
        return f"its budget of {settings.max_seconds:g} seconds is spent"
    return None


def unaffordable(action: Action, state: State, run: RunContext) -> str | None:
    if action in ("question", "refine") and questions_left(state, run) == 0:
        return f"its budget of {run.settings.max_questions} questions is spent"
    if action in ("search", "tool") and searches_left(state, run) == 0:
        return f"its budget of {run.settings.max_searches} searches is spent"
    return None


def affordable(options: Sequence[Action], state: State, run: RunContext) -> list[Action]:
    if len(state["steps"]) >= run.settings.max_steps - 1:
        return ["judge"]
    return [action for action in options if not unaffordable(action, state, run)]


def questions_left(state: State, run: RunContext) -> int:
    return max(run.settings.max_questions - questions_asked(state), 0)


def searches_left(state: State, run: RunContext) -> int:
    return max(run.settings.max_searches - state["cost"]["searches"], 0)


def what_is_left(state: State, run: RunContext) -> str:
    calls = counted(run.settings.max_steps - len(state["steps"]), "call")
    questions = counted(questions_left(state, run), "question")
    return f"Left: {calls}, of which up to {questions} and {counted(searches_left(state, run), 'search')}."


def _keeps_failing(state: State) -> bool:
    """It goes by whole turns, since a model hears of no mistake until its turn is over."""
    conversation = state["conversation"]
    turns = conversation["exchanges"][-INVALID_IN_A_ROW:] if conversation else []
    calls = sum(max(len(turn["calls"]), 1) for turn in turns)
    return len(turns) == INVALID_IN_A_ROW and state["steps"][-calls:] == ["invalid"] * calls


def _out_of_time(state: State, run: RunContext) -> bool:
    if any(steer["kind"] == "timeout" and steer["at"] == state["step"] for steer in run.started.steers):
        return True
    return run.started.timed and state["cost"]["seconds"] >= run.settings.max_seconds
