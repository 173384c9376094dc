"""Driving a run through the graph: to its end, a node at a time, or on from a checkpoint."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.types import Command

from ...tools.errors import InputError, TellapartError
from ..context.run import RunContext
from ..graph import Graph, Shape, build
from ..nodes.steering import read_finding
from ..schema.events import Event
from ..schema.records import Steer, SteerKind
from ..schema.result import Result
from ..schema.state import State, Texts, initial_state

_NODES_AN_ACTION = 8  # at most
_NOT_WORTH_A_PAUSE = ("__start__", "start", "explain", "finish")

_built = cache(build)


def run_to_end(run: RunContext) -> Result:
    """For a run that is not checkpointed, as in a sweep: if it is interrupted, it is simply run again."""
    with _ending_in_a_result(run):
        _graph_for(run).invoke(_texts(run), _config(run), context=run)
    assert run.recorder.result, "only a run with a checkpointer can pause"
    return run.recorder.result


class Runner:
    """Checkpoints go to the home, unless another `saver` is given."""

    def __init__(self, run: RunContext, saver: BaseCheckpointSaver | None = None) -> None:
        self.run = run
        self._saver = saver or run.resources.checkpoints.saver
        self._graph = _graph_for(run).copy({"checkpointer": self._saver})

    @property
    def state(self) -> State:
        """As of the last finished node."""
        saved = self._graph.get_state(_config(self.run)).values
        return cast(State, saved) if "step" in saved else initial_state(self.run.id, **_texts(self.run))

    @property
    def next_node(self) -> str | None:
        return next(iter(self._graph.get_state(_config(self.run)).next), None)

    @property
    def waiting_query(self) -> dict[str, str] | None:
        """The outgoing query that the run is paused on."""
        return next((pause.value for pause in self._graph.get_state(_config(self.run)).interrupts), None)

    def steer(self, kind: SteerKind, target: str = "", text: str = "") -> None:
        """Ask for a change, which the run makes as it goes on. It is stored at once."""
        state = self.state
        points = state["comparison"].get("points", []) if state["comparison"] else []
        known = [item["id"] for item in (state["passages"] if kind == "reject" else [*state["questions"], *points])]
        if target and target not in known:
            raise InputError(f"This run has no {target} so far. It has: {', '.join(known) or 'none'}.")
        if kind == "correct" and target in (point["id"] for point in points):
            read_finding(text)
        if kind == "ask":
            self.run.models.fingerprint("answerer")  # refuses a strategy that has none
        self.run.started.steers.append(Steer(kind=kind, target=target, text=text, at=state["step"]))
        self.run.recorder.save_start()

    def require_approval(self, required: bool) -> None:
        run = self.run
        run.resources = run.resources.with_settings(run.settings.replace(approve_queries=required))
        run.started.settings["approve_queries"] = required
        run.recorder.save_start()

    def advance(self, *, one_node: bool = False, query: str | None = None) -> Result | None:
        """Go on, with `query` as the reply to a waiting one. None means paused. Only bad input raises.

        Nodes run on this thread, so Ctrl-C interrupts them. Events go to the run's listener.
        """
        pauses = [name for name in self._graph.nodes if name not in _NOT_WORTH_A_PAUSE] if one_node else None
        with self._driving(query) as given:
            self._graph.invoke(given, _config(self.run), context=self.run, interrupt_after=pauses, durability="sync")
        return self.run.recorder.result

    def stream(self) -> Iterator[Event]:
        """Go on, and yield the events as they happen. Leaving early pauses the run."""
        with self._driving(None) as given:
            options = {"context": self.run, "stream_mode": "custom", "durability": "sync"}
            yield from cast(Iterator[Event], self._graph.stream(given, _config(self.run), **options))

    @contextmanager
    def _driving(self, query: str | None) -> Iterator[Texts | Command | None]:
        """Gives the graph's input. A failed run keeps its checkpoint, so that `resume` can try again."""
        run = self.run
        saved = self._graph.get_state(_config(run)).values
        try:
            with _ending_in_a_result(run):
                if "step" in saved:
                    run.recorder.rewind(saved["step"])
                    run.recorder.set_status("running")
                    yield None if query is None else Command(resume={"query": query})
                else:
                    run.recorder.rewind(-1)
                    yield _texts(run)
        finally:
            if run.recorder.result is None:
                run.recorder.set_status("paused")
            elif run.recorder.result.status != "failed":
                self._saver.delete_thread(run.id)


@contextmanager
def _ending_in_a_result(run: RunContext) -> Iterator[None]:
    """A node that fails has recorded a failed result. Only bad input is raised as well."""
    try:
        with run.resources.network_policy():  # around the graph too, since LangSmith would trace it
            yield
    except TellapartError as error:
        if isinstance(error, InputError) or run.recorder.result is None:
            raise


def _graph_for(run: RunContext) -> Graph:
    return _built(Shape.of(run.strategy, memory=run.settings.memory))


def _texts(run: RunContext) -> Texts:
    return Texts(a=run.started.a, b=run.started.b)


def _config(run: RunContext) -> RunnableConfig:
    actions = run.settings.max_steps + 2 * len(run.started.steers) + 50
    return {"configurable": {"thread_id": run.id}, "recursion_limit": actions * _NODES_AN_ACTION}
