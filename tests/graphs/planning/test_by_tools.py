"""A model that calls tools leads the run. Code guards, and never chooses for it."""

from itertools import pairwise

import pytest
from support import FLORBIC, NOTES, VALVE
from support.script import call
from tellapart.graphs.schema import events as ev

RESEARCH = ("question", "search", "read", "answer")


def test_the_model_chooses_every_action_after_the_first_reading(lead):
    ran = lead("question", "refine", "search", "read", "answer", "compare")
    assert ran.decisions[0] == ("compare", "rule")
    assert ran.result.steps == ["compare", "question", "refine", "search", "read", "answer", "compare", "judge"]
    assert {chooser for _, chooser in ran.decisions[1:]} == {"model"}
    assert ran.result.questions[0]["refines"] == "q1"


def test_it_is_shown_the_patents_the_points_and_its_budget(lead, fake_model):
    lead()
    case = fake_model.seen[0].messages[-1][1]
    assert FLORBIC in case
    assert VALVE in case
    assert "d1: A says <patent>florbic gate</patent>" in case
    assert "4 searches" in case


def test_its_own_query_and_papers_are_used(lead, arxiv):
    ran = lead(call("search_arxiv", query="florbic gate seals"), call("read_papers", papers=["arxiv:2003.00002"]))
    assert arxiv.queries[0].startswith('all:"florbic gate seals"')
    assert [paper["id"] for paper in ran.of(ev.Indexed)[0].papers] == ["arxiv:2003.00002"]


def test_it_picks_the_source(lead, scholar, arxiv):
    lead(call("search_scholar", query="florbic gate"), source="arxiv,scholar")
    assert len(scholar.seen) == 1
    assert arxiv.seen == []


def test_only_the_passages_that_it_cites_are_accepted(lead):
    ran = lead(*RESEARCH)
    assert {event.passage["id"]: event.passage["accepted"] for event in ran.of(ev.Assessed)} == {
        "p1": True,
        "p2": False,
    }
    assert ran.result.questions[0]["citations"][0]["quote"] == "A florbic gate is a one-way check valve."
    assert ran.result.points[0]["settled_by"] == "literature"


def test_it_can_ask_the_papers_that_it_has_read_something_else(lead):
    ran = lead(
        "search", "read", call("ask_question", question="Do seals wear?"), call("retrieve_passages", question="seals")
    )
    assert ran.of(ev.Retrieved)[-1].question == "q2"
    assert "Seals last a year" in ran.replies[3]


def test_a_patents_own_description_is_a_source(lead, arxiv):
    description = "The pump is green.\nBy a florbic gate we mean a valve that lets water through one way."
    ran = lead(
        call("search_description", query="florbic gate"), "answer", documents={"a": {"description": description}}
    )
    assert ran.result.questions[0]["citations"][0]["title"] == "The description of patent A"
    assert arxiv.seen == []


def test_the_history_only_grows(lead, fake_model):
    lead(*RESEARCH)
    turns = [request for request in fake_model.seen if request.tools]
    assert len(turns) == 5
    for earlier, later in pairwise(turns):
        assert later.messages == earlier.messages
        assert later.tools == earlier.tools
        assert later.exchanges[:-1] == earlier.exchanges


def test_each_of_several_calls_in_one_turn_gets_its_reply(lead, fake_model):
    both = call("ask_question", question="What is a gate?")["calls"] + call("search_arxiv", query="florbic")["calls"]
    lead({"calls": both})
    noted, found = [request for request in fake_model.seen if request.tools][1].exchanges[0]["replies"]
    assert noted.startswith("Noted as q1")
    assert "arxiv:2003.00001" in found


@pytest.mark.parametrize(
    ("turn", "problem"),
    [
        (call("phone_a_friend"), "no tool named"),
        (call("search_arxiv"), "query: Field required"),
        (call("ask_question", point="d9", question="What is it?"), "no open point 'd9'"),
        (call("read_papers", papers=["arxiv:1"]), "no paper 'arxiv:1'"),
        (call("retrieve_passages", question="What?"), "No paper has been read"),
        (call("answer", answer="It is.", passages=["p4"], finding="same", confidence=0.9), "no passage 'p4'"),
        (call("judge", rationale="They differ.", relation="distinct", p_same=0.1), "name at least one difference"),
        (call("judge", rationale="Both.", relation="distinct", p_same=0.9), "contradicts"),
        ("They look alike to me.", "Reply by calling"),
    ],
)
def test_a_bad_call_goes_back_to_the_model(lead, turn, problem):
    ran = lead(turn)
    assert ran.decisions[1] == ("invalid", "model")
    assert problem in ran.replies[0]
    assert ran.result.status == "done"


def test_malformed_arguments_from_a_server_go_back_too(run, model):
    model.plan = [{"calls": [{"name": "search_arxiv", "arguments": '{"query": '}]}]
    ran = run(model=model.name)
    assert "could not be read" in ran.replies[0]
    assert ran.result.verdict == "same"


def test_a_call_repeated_without_end_stops_the_run(lead, arxiv):
    ran = lead(*["search"] * 50)
    assert ran.result.steps == ["compare", "search", "invalid", "invalid", "invalid", "judge"]
    assert ran.result.status == "truncated"
    assert len(arxiv.queries) == 1


def test_a_call_beyond_the_budget_is_refused_and_the_model_goes_on(lead, arxiv):
    ran = lead("search", max_searches=0)
    assert "budget of 0 searches" in ran.replies[0]
    assert ran.decisions[-1] == ("judge", "model")
    assert arxiv.seen == []


def test_a_patent_cannot_make_it_send_a_sentence(lead, arxiv):
    ran = lead(call("search_arxiv", query="A drip line is fed by a solar pump."))
    assert ran.of(ev.Searched)[0].sent == arxiv.queries
    assert not any("pump" in query for query in arxiv.queries)


def test_offline_it_is_told_that_nothing_was_searched(lead, arxiv):
    ran = lead("search", offline=True)
    assert "the run is offline" in ran.replies[0]
    assert arxiv.seen == []


def test_research_must_search_before_it_judges(lead, fake_model):
    fake_model.search_tool = "search_corpus"
    ran = lead("judge", "search", strategy="research", corpus=NOTES)
    assert ran.result.steps[:3] == ["compare", "invalid", "search"]


def test_the_rule_skips_the_model_where_code_has_settled_every_point(lead, fake_model):
    ran = lead(a="A laser with an output of 5 mW is cooled.", b="A laser with an output of 5 MW is cooled.")
    assert ran.decisions == [("compare", "rule"), ("judge", "rule")]
    assert ran.result.verdict == "different"
    assert fake_model.seen == []


def test_a_role_that_has_its_own_model_is_played_by_that_model(lead, model):
    ran = lead(*RESEARCH, answerer=model.name, judge_model=model.name)
    asked = {call.purpose for call in ran.of(ev.Called) if call.model == model.name}
    assert asked == {"answer", "point", "verdict"}


def test_half_of_a_character_in_a_call_goes_back(run, model):
    model.plan = [call("ask_question", question="What is \ud800?")]
    assert "half of a character" in run(model=model.name).replies[0]
