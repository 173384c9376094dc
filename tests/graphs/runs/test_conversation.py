"""Plain words after a verdict go through the same loop, with the same tools."""

import pytest
from support import FLORBIC, VALVE


@pytest.fixture
def judged(workspace):
    """The id of a run that looked nothing up."""
    return workspace(strategy="checker").start(FLORBIC, VALVE).advance().run


def test_a_model_that_calls_tools_looks_things_up_and_cites_them(workspace, judged, fake_model):
    fake_model.plan = ["search", "read"]
    streamed = []
    said = workspace(planning="tools").chat(judged).ask("Look up florbic gates", on_text=streamed.append)
    assert said.citations[0]["paper"] == "arxiv:2003.00001"
    assert streamed == ["It is a one-way check valve [p1]."]


def test_it_is_told_the_verdict_and_what_was_said_before(workspace, judged, fake_model):
    chat = workspace(planning="tools").chat(judged)
    chat.ask("Why is that?")
    chat.ask("Are you sure?")
    case = fake_model.seen[-1].messages[-1][1]
    assert "Your verdict was" in case
    assert "The client wrote: Why is that?" in case


def test_a_small_model_is_shown_the_patent_that_is_asked_about(workspace, judged, arxiv):
    said = workspace().chat(judged).ask("Where does B mention the valve?")
    assert said.citations[0]["title"] == "Patent B"
    assert said.citations[0]["quote"] in VALVE
    assert arxiv.seen == []


def test_a_small_model_can_look_a_term_up(workspace, judged, fake_model):
    fake_model.words["intent"] = "literature"
    assert workspace().chat(judged).ask("Look up florbic gate").citations[0]["paper"] == "arxiv:2003.00001"


@pytest.mark.parametrize("limit", [{"source": "none"}, {"offline": True}])
def test_it_searches_nothing_that_the_run_could_not(workspace, fake_model, arxiv, limit):
    confidential = workspace(strategy="checker", **limit).start(FLORBIC, VALVE).advance()
    fake_model.plan = ["search"]
    workspace(planning="tools").chat(confidential.run).ask("Look up florbic gates")
    assert arxiv.seen == []


def test_its_queries_wait_for_approval_too(workspace, judged, fake_model, arxiv):
    fake_model.plan = ["search"]
    workspace(planning="tools", approve_queries=True).chat(judged).ask("Look it up", approve=lambda _: "soil moisture")
    assert {"florbic" in query for query in arxiv.queries} == {False}
