"""The wiring: one builder makes the graph that the command line, the API and `langgraph dev` all run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args, get_type_hints

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from .context.run import RunContext
from .context.strategy import Strategy
from .nodes.answer import answer, settle
from .nodes.calls import refuse, use_tool
from .nodes.compare import compare
from .nodes.decide import FIRST_NODE, decide
from .nodes.evidence import assess, index, retrieve
from .nodes.finish import finish
from .nodes.judge import explain, judge
from .nodes.question import question, recall
from .nodes.reply import converse, reply
from .nodes.search import approve, query, search
from .paper import nodes as paper
from .paper import placebo
from .planning.policies import Converse, Script
from .schema.records import Action
from .schema.state import Output, State, Texts
from .stepping import FromContext, Node, Runs, recorded, starting

Graph = CompiledStateGraph[State, RunContext, Texts, Output]

# A node that returns a Command names its successors in its return type. Each of the others has the one given here.
_AGENT: dict[str, tuple[Node, str | None]] = {
    "decide": (decide, None),
    "compare": (compare, "decide"),
    "question": (question, "decide"),
    "query": (query, "approve"),
    "approve": (approve, None),
    "search": (search, None),
    "index": (index, None),
    "retrieve": (retrieve, None),
    "assess": (assess, "decide"),
    "answer": (answer, "settle"),
    "settle": (settle, "decide"),
    "use_tool": (use_tool, "decide"),
    "refuse": (refuse, "decide"),
    "judge": (judge, None),
    "explain": (explain, None),
    "finish": (finish, END),
}
_WITH_MEMORY = {"question": (question, "recall"), "recall": (recall, "decide")}
_CONVERSATION = {"decide": (converse, None), "reply": (reply, END)}
_PAPER = {
    "decide": (paper.decide, None),
    "question": (paper.question, "decide"),
    "query": (paper.query, "approve"),
    "search": (paper.search, None),
    "answer": (paper.answer, "decide"),
    "judge": (paper.judge, None),
}
_PLACEBO = {"answer": (placebo.answer, "decide")}


@dataclass(frozen=True)
class Shape:
    """All that the wiring depends on. `actions` is None where the policy may take any."""

    paper: bool
    placebo: bool
    remembers: bool
    converses: bool
    actions: frozenset[Action] | None

    @classmethod
    def of(cls, strategy: Strategy, *, memory: bool) -> "Shape":
        actions: set[Action] | None = None
        if isinstance(strategy.policy, Script):
            actions = {*strategy.policy.route, "judge"}
            if "answerer" in strategy.roles:  # for a question of the user's
                actions |= {"answer"} if strategy.paper else {"search", "answer"}
        return cls(
            paper=strategy.paper,
            placebo=strategy.paper and strategy.placebo,
            remembers=memory and not strategy.paper,
            converses=isinstance(strategy.policy, Converse),
            actions=None if actions is None else frozenset(actions),
        )


def build(shape: Shape, runs: Runs | None = None, name: str = "tellapart") -> Graph:
    """Only the nodes that can be reached are added. Without `runs`, each call is given its run as the context."""
    runs = runs or FromContext()
    nodes = _nodes(shape)
    graph = StateGraph(State, RunContext, input_schema=Texts, output_schema=Output)
    graph.add_node("start", starting(runs), input_schema=Texts)
    graph.add_edge(START, "start")
    graph.add_edge("start", "decide")

    waiting = ["decide"]
    while waiting:
        label = waiting.pop(0)
        if label == END or label in graph.nodes:
            continue
        node, then = nodes[label]
        routes = () if then else _routes(node, shape.actions if label == "decide" else None)
        graph.add_node(label, recorded(label, node, routes, runs), destinations=routes or None)
        if then:
            graph.add_edge(label, then)
        waiting += [then] if then else routes
    return graph.compile(name=name)


def _nodes(shape: Shape) -> dict[str, tuple[Node, str | None]]:
    variants = [
        (shape.remembers, _WITH_MEMORY),
        (shape.converses, _CONVERSATION),
        (shape.paper, _PAPER),
        (shape.placebo, _PLACEBO),
    ]
    nodes = dict(_AGENT)
    for applies, changed in variants:
        if applies:
            nodes.update(changed)
    return nodes


def _routes(node: Callable[..., object], actions: frozenset[Action] | None) -> tuple[str, ...]:
    (literal,) = get_args(get_type_hints(node)["return"])
    used = None if actions is None else {FIRST_NODE[action] for action in actions}
    return tuple(route for route in get_args(literal) if used is None or route in used)
