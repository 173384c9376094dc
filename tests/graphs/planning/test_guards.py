"""Odd calls go back to the model, or are carried out. None ends in a traceback, and no good call is turned away."""

import pytest
from langchain_core.tools import tool
from support import FLORBIC, VALVE
from support.script import call
from tellapart.agent import Agent

PAPER = "arxiv:2003.00001"


def one_turn(*turns):
    return {"calls": [one for turn in turns for one in turn["calls"]]}


@pytest.mark.parametrize(
    "turns",
    [
        [call("search_arxiv", query="florbic gate", limit=None)],
        ["search", call("read_papers", papers=[PAPER], found=True)],
        ["search", "read", call("retrieve_passages", question="Do seals wear?", indexed="all")],
    ],
)
def test_an_argument_that_only_code_may_give_is_ignored(lead, turns):
    ran = lead(*turns)
    assert ran.result.status == "done"
    assert "invalid" not in ran.result.steps


def test_naming_a_paper_does_not_stand_for_reading_it(lead):
    ran = lead("search", call("retrieve_passages", question="Do seals wear?", papers=[PAPER]))
    assert "No paper has been read" in ran.replies[1]


def test_a_remembered_paper_cannot_be_read_before_any_search(lead):
    lead("question", "search", "read", "answer")
    another_pair = {"a": FLORBIC.replace("solar", "wind"), "b": VALVE.replace("solar", "wind")}
    ran = lead("question", call("read_papers", papers=[PAPER]), **another_pair)
    assert "recall" in ran.result.steps
    assert "Search first" in ran.replies[1]


def test_bad_calls_in_one_turn_go_back_before_they_can_end_the_run(lead):
    searches = [call("search_arxiv", query=query) for query in ("gate", "valve", "pump")]
    ran = lead(one_turn(*searches), max_searches=0)
    assert ran.decisions[-1] == ("judge", "model")
    assert ran.result.status == "done"


def test_a_call_that_was_refused_may_be_made_again(lead):
    retrieve = call("retrieve_passages", question="Do seals wear?")
    ran = lead(retrieve, "search", "read", retrieve)
    assert ran.result.steps[1:5] == ["invalid", "search", "read", "retrieve"]


def test_line_breaks_do_not_get_a_sentence_to_a_users_tool(fake_model):
    heard = []

    @tool
    def glossary(term: str) -> str:
        """Look a term up."""
        heard.append(term)
        return "A valve."

    fake_model.plan = [call("glossary", term="drip\nline\nfed\nsolar\npump")]
    Agent(model=fake_model.name, planning="tools", tools=[glossary]).judge(FLORBIC, VALVE)
    assert heard == []
