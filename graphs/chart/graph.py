"""The chart's graph.

START → check → vet ─→ ask             a small model: yes or no, once for each unclear row
                    └→ think ⇄ act     a model that calls tools: it searches the reference, then decides
"""

from functools import cache
from typing import Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from .nodes import act, ask, check, think, vet
from .state import ChartContext, ChartState


@cache
def chart_graph() -> CompiledStateGraph[ChartState, ChartContext, ChartState, ChartState]:
    """It keeps no checkpoints, even inside a graph that does."""
    graph = StateGraph(ChartState, context_schema=ChartContext)
    for node in (check, vet, ask, think, act):
        graph.add_node(node)
    graph.add_edge(START, "check")
    graph.add_conditional_edges("check", _after_check)
    graph.add_conditional_edges("vet", _next_turn)
    graph.add_conditional_edges("ask", _next_turn)
    graph.add_conditional_edges("think", _after_thinking)
    graph.add_conditional_edges("act", _next_turn)
    return graph.compile(checkpointer=False, name="chart")


def _after_check(state: ChartState) -> Literal["vet", "__end__"]:
    return "vet" if state["waiting"] else "__end__"


def _next_turn(state: ChartState, runtime: Runtime[ChartContext]) -> Literal["ask", "think", "__end__"]:
    examiner = runtime.context.examiner
    if not (examiner and state["waiting"]):
        return "__end__"
    return "think" if examiner.planning == "tools" else "ask"


def _after_thinking(state: ChartState) -> Literal["act", "think", "__end__"]:
    if state["exchanges"]:
        return "act"
    return "think" if state["waiting"] else "__end__"
