"""The wiring: one graph, which every strategy runs."""

from collections.abc import Callable
from functools import cache
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from .nodes.answer import answer
from .nodes.compare import compare
from .nodes.decide import decide
from .nodes.evidence import assess, index, retrieve
from .nodes.explain import explain
from .nodes.judge import judge
from .nodes.question import question
from .nodes.recall import recall
from .nodes.search import approve, query, search
from .nodes.steering import due_steers
from .context.run import RunContext
from .schema.state import State, Update

Node = Callable[[State, RunContext], Update]

# Each node names its successor in `next`. Any node may also hand back to `decide`.
SUCCESSORS: dict[Node, tuple[str, ...]] = {
    decide: ("compare", "question", "recall", "query", "answer", "judge"),
    compare: (),
    question: (),
    recall: ("query", "approve"),
    query: ("approve",),
    approve: ("search",),
    search: ("index",),
    index: ("retrieve",),
    retrieve: ("assess",),
    assess: (),
    answer: (),
    judge: ("explain",),
    explain: ("end",),
}
_USES_EVIDENCE = (recall, query, answer, judge, explain)


def wire(graph: StateGraph, run_of: Callable[[Any, Any], RunContext], end: str = END) -> None:
    for node, successors in SUCCESSORS.items():
        graph.add_node(node.__name__, _recorded(node, run_of))
        targets = (*successors, *(["decide"] if node is not decide else []))
        graph.add_conditional_edges(node.__name__, _next, {name: end if name == "end" else name for name in targets})


@cache
def compiled(checkpointer: Any = None) -> Any:
    graph: Any = StateGraph(State, context_schema=RunContext)  # pyright: ignore[reportArgumentType]
    wire(graph, lambda _, runtime: runtime.context)
    graph.add_edge(START, "decide")
    return graph.compile(checkpointer=checkpointer, name="tellapart")


def _next(state: Any) -> str:
    return state["next"]


def _recorded(node: Node, run_of: Callable[[Any, Any], RunContext]) -> Any:
    def step(state: Any, runtime: Runtime) -> Update:
        run = run_of(state, runtime)
        run.begin(state, state["step"] + 1)
        # A user who changed the evidence, or wants the verdict now, must not wait for what was decided before.
        steers = [] if node is decide else due_steers(state, run)
        if steers and (node in _USES_EVIDENCE or any(steer["kind"] == "judge" for steer in steers)):
            return {"next": "decide", **run.end()}
        with run.resources.guard(run.settings):  # here too, for a graph that is driven by someone else
            return node(state, run) | run.end()

    return step
