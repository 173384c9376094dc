"""The graph as LangGraph's users drive it, and the objects that a program can hand over."""

import asyncio
import json
from pkgutil import resolve_name

import pytest
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from support import FLORBIC, KETTLE, ROOT, VALVE
from support.script import call
from tellapart.agent import Agent, TellapartError, build_graph

PAIR = {"a": FLORBIC, "b": VALVE}


def routes(graph):
    return {(edge.source, edge.target) for edge in graph.get_graph().edges}


def test_each_graph_in_langgraph_json_draws_its_own_routes():
    paths = json.loads((ROOT / "langgraph.json").read_text())["graphs"]
    graphs = {name: resolve_name(path) for name, path in paths.items()}
    assert ("decide", "use_tool") in routes(graphs["agent"])
    assert ("answer", "decide") in routes(graphs["science"])
    assert set(graphs["checker"].nodes) == {"__start__", "start", "decide", "compare", "judge", "explain", "finish"}


def test_events_go_to_the_custom_stream_and_the_store(workspace):
    events = list(build_graph(strategy="checker").stream(PAIR, stream_mode="custom"))
    assert [event.kind for event in events] == [event.kind for event in workspace().events("last")]


def test_a_thread_can_hold_one_pair_after_another():
    graph = build_graph(strategy="checker", checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    graph.invoke(PAIR, thread)
    assert graph.invoke({"a": FLORBIC, "b": KETTLE}, thread)["result"]["steps"] == ["compare", "judge"]


def test_a_query_is_approved_through_an_interrupt(fake_model, arxiv):
    graph = build_graph(model=fake_model.name, approve_queries=True, checkpointer=InMemorySaver())
    thread = {"configurable": {"thread_id": "1"}}
    assert graph.invoke(PAIR, thread)["__interrupt__"][0].value["query"] == "florbic gate"
    assert arxiv.seen == []
    assert graph.invoke(Command(resume={"query": "florbic gate"}), thread)["result"]["verdict"] == "same"


def test_a_failure_is_raised_and_the_run_is_marked_failed(workspace, fake_model):
    fake_model.vote = "I cannot say."
    with pytest.raises(TellapartError):
        build_graph(model=fake_model.name, strategy="baseline").invoke(PAIR)
    assert workspace().store.find()[0]["status"] == "failed"


def test_leaving_a_stream_early_pauses_the_run(workspace):
    async def first_event():
        stream = Agent(strategy="checker").astream(**PAIR)
        event = await anext(stream)
        await stream.aclose()
        return event

    started = asyncio.run(first_event())
    assert workspace().store.find()[0]["status"] == "paused"
    assert Agent().resume(started.run).status == "done"


@pytest.fixture
def heard():
    return []


@pytest.fixture
def glossary(heard):
    @tool
    def glossary(term: str) -> str:
        """Look a term up."""
        heard.append(term)
        if term == "boom":
            raise ValueError("It broke.")
        return "A one-way check valve."

    return glossary


@pytest.fixture
def use(fake_model, glossary):
    """The replies that a model gets when it calls the glossary with these terms."""

    def with_terms(*terms, **settings):
        fake_model.plan = [call("glossary", term=term) for term in terms]
        agent = Agent(model=fake_model.name, planning="tools", tools=[glossary], **settings)
        return [event.text for event in agent.stream(**PAIR) if event.kind == "replied"]

    return with_terms


def test_a_users_tool_is_called_with_the_models_arguments(use, heard):
    assert use("florbic gate")[0] == "<passage>A one-way check valve.</passage>"
    assert heard == ["florbic gate"]


def test_a_tool_that_fails_says_so_to_the_model(use):
    assert "It broke." in use("boom")[0]


@pytest.mark.parametrize("text", [FLORBIC, "drip line fed solar pump", "x" * 500])
def test_a_users_tool_is_never_given_a_text(use, heard, text):
    assert "may leave this machine" in use(text)[0]
    assert heard == []


def test_its_calls_count_as_searches(use, heard):
    use("pump", "gate", max_searches=1)
    assert heard == ["pump"]


def test_it_is_not_offered_offline(use, heard):
    assert "no tool named" in use("florbic gate", offline=True)[0]
    assert heard == []


def test_one_that_stays_on_this_machine_has_no_such_limits(use, glossary, heard):
    glossary.metadata = {"local": True}
    use(FLORBIC, offline=True)
    assert heard == [FLORBIC]


def test_an_agent_reads_a_corpus_again_once_it_is_edited(fake_model, tmp_path):
    note = tmp_path / "note.md"
    agent = Agent(model=fake_model.name, corpus=note, source="none", memory=False)
    for meaning in ("A florbic gate is a one-way check valve.", "A florbic gate is a check valve made of brass."):
        note.write_text(meaning)
        assert agent.judge(**PAIR).questions[0]["citations"][0]["quote"] == meaning


def test_without_the_cache_the_model_is_asked_again(fake_model):
    Agent(model=fake_model.name, strategy="baseline").judge(**PAIR)
    assert Agent(model=fake_model.name, strategy="baseline", cache=False).judge(**PAIR).cost["model_calls"] == 3
