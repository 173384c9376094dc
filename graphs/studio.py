"""The graphs that `langgraph dev` serves. Their input is two texts, `a` and `b`; settings come from the environment."""

from functools import cache
from typing import Any

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

from .events import Started, describe
from .graph import wire
from .run import Run
from .runner import finish
from .settings import Settings
from .starting import check_fit, prepare, with_texts
from .state import State, Update, initial_state
from .workbench import Workbench


class Texts(TypedDict):
    a: str
    b: str


class StudioState(State):
    started: dict[str, Any]
    result: dict[str, Any]


@cache
def _machine() -> tuple[Settings, Workbench]:
    settings = Settings.load()
    return settings, Workbench(settings.home)


def _run_of(state: StudioState, _: Any = None) -> Run:
    settings, bench = _machine()
    return Run(Started(**state["started"]), settings, bench, bench.store)


def _build(strategy: str) -> Any:
    def start(state: Texts) -> Update:
        settings, bench = _machine()
        started = with_texts(prepare(settings.but(strategy=strategy), bench), state["a"], state["b"])
        run = Run(started, settings, bench, bench.store)
        check_fit(started, run.settings, bench)
        run.emit(started)
        describe(bench.store, started, None)
        return {**initial_state(started.a, started.b), "warnings": started.notes, "started": started.model_dump()}

    def report(state: StudioState) -> Update:
        return {"result": finish(_run_of(state), state).model_dump()}

    graph: Any = StateGraph(StudioState, input_schema=Texts)
    graph.add_node(start)
    graph.add_node(report)
    wire(graph, _run_of, end="report")
    graph.add_edge(START, "start").add_edge("start", "decide").add_edge("report", END)
    return graph.compile(name=strategy)


agent = _build("agent")
research = _build("research")
checker = _build("checker")
science = _build("science")
