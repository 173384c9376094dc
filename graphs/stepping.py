"""What surrounds every node: finding its run, recording its step, and giving way to the user."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Protocol, get_origin, get_type_hints

from langgraph.errors import GraphInterrupt
from langgraph.runtime import Runtime
from langgraph.types import Command, Overwrite

from ..tools.errors import TellapartError
from .context.run import RunContext
from .nodes.finish import fail
from .nodes.reporting import tell
from .nodes.steering import due_steers
from .schema.events import Warned
from .schema.state import State, Texts, Update, initial_state

Node = Callable[[State, RunContext], Update | Command]

_REDUCED = {name for name, kind in get_type_hints(State, include_extras=True).items() if get_origin(kind) is Annotated}


class Runs(Protocol):
    """Where a graph gets its runs from."""

    def begin(self, texts: Texts, runtime: Runtime[RunContext]) -> RunContext: ...
    def find(self, state: State, runtime: Runtime[RunContext]) -> RunContext: ...


class FromContext:
    """The caller has made the run, and passes it as LangGraph's context."""

    def begin(self, texts: Texts, runtime: Runtime[RunContext]) -> RunContext:
        return runtime.context

    def find(self, state: State, runtime: Runtime[RunContext]) -> RunContext:
        return runtime.context


def starting(runs: Runs) -> Callable[..., dict[str, object]]:
    def start(state: Texts, runtime: Runtime[RunContext]) -> dict[str, object]:
        """Every field is set anew, since a caller's own thread may hold an earlier pair."""
        run = runs.begin(state, runtime)
        started = run.started
        run.recorder.open_step(0, [], runtime.stream_writer)
        run.emit(started)
        for note in started.notes:
            run.emit(Warned(text=note))
        fields = {**initial_state(run.id, started.a, started.b), **run.learned, "warnings": list(started.notes)}
        return {name: Overwrite(value) if name in _REDUCED else value for name, value in fields.items()}

    return start


def recorded(name: str, node: Node, routes: Sequence[str], runs: Runs) -> Callable[..., Update | Command]:
    def step(state: State, runtime: Runtime[RunContext]) -> Update | Command:
        run = runs.find(state, runtime)
        run.recorder.open_step(state["step"] + 1, state["warnings"], runtime.stream_writer)
        try:
            with run.resources.network_policy():
                outcome = _give_way(state, run) if _is_overtaken(name, routes, state, run) else node(state, run)
        except GraphInterrupt:
            run.recorder.set_status("paused")
            raise
        except TellapartError as error:
            fail(state, run, str(error))
            raise
        if isinstance(outcome, Command):
            return replace(outcome, update={**(outcome.update or {}), **run.recorder.account()})
        return outcome | run.recorder.account()

    return step


def _is_overtaken(name: str, routes: Sequence[str], state: State, run: RunContext) -> bool:
    """A user who wants the verdict now does not wait for a search, and no verdict ignores what the user changed."""
    steers = due_steers(state, run) if "decide" in routes else []
    if name in ("judge", "explain"):
        return bool(steers)
    return any(steer["kind"] == "judge" for steer in steers)


def _give_way(state: State, run: RunContext) -> Command:
    return Command(update=Update(reports=tell(state, run, "The user stepped in, so this was not done.")), goto="decide")
