"""The graph for others to drive: LangGraph's server, a parent graph, or a program with a checkpointer of its own."""

from functools import lru_cache

from langgraph.runtime import Runtime
from langgraph.types import Checkpointer

from ..context.run import RunContext
from ..graph import Graph, Shape, build
from ..schema.state import State, Texts
from .launcher import Launcher
from .objects import resources_for

_KEPT_OPEN = 32  # runs; any other is opened again from the store


class StoredRuns:
    """Makes a run for each pair that comes in, and finds it again by the id in the state."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._open = lru_cache(_KEPT_OPEN)(launcher.reopen)

    def begin(self, texts: Texts, runtime: Runtime[RunContext]) -> RunContext:
        return self._launcher.new(texts.get("a"), texts.get("b"))

    def find(self, state: State, runtime: Runtime[RunContext]) -> RunContext:
        return self._open(state["run"])


def build_graph(*, checkpointer: Checkpointer = None, **settings: object) -> Graph:
    """The compiled graph. Its input is `{"a": ..., "b": ...}`, and its output holds `result`.

    The keywords are those of `Agent`. Nothing is loaded until a pair comes in. Events go to the custom stream.
    """
    launcher = Launcher(resources_for(**settings))
    shape = Shape.of(launcher.strategy, memory=launcher.settings.memory)
    return build(shape, StoredRuns(launcher), launcher.settings.strategy).copy({"checkpointer": checkpointer})
