"""The graphs that `langgraph dev` serves. Their input is two texts, `a` and `b`; settings come from the environment."""

from functools import cache
from typing import Any

from langgraph.graph import END, START, StateGraph
from typing_extensions import TypedDict

from .schema.events import Started, describe
from .graph import wire
from .context.run import RunContext
from .runs.runner import finish
from .schema.settings import Settings
from .runs.spec import check_fit, prepare, with_texts
from .schema.state import State, Update, initial_state
from .context.resources import Resources


class Texts(TypedDict):
    a: str
    b: str


class StudioState(State):
    started: dict[str, Any]
    result: dict[str, Any]


@cache
def _machine() -> tuple[Settings, Resources]:
    settings = Settings.load()
    return settings, Resources(settings.home)


def _run_of(state: StudioState, _: Any = None) -> RunContext:
    settings, resources = _machine()
    return RunContext(Started(**state["started"]), settings, resources, resources.store)


def _build(strategy: str) -> Any:
    def start(state: Texts) -> Update:
        settings, resources = _machine()
        started = with_texts(prepare(settings.replace(strategy=strategy), resources), state["a"], state["b"])
        run = RunContext(started, settings, resources, resources.store)
        check_fit(started, run.settings, resources)
        run.emit(started)
        describe(resources.store, started, None)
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
