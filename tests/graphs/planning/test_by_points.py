"""A small model is shown one point at a time, and its own doubt decides what is looked up."""

import pytest
from support import FLORBIC, KETTLE, NOTES, VALVE
from tellapart.graphs.schema import events as ev


def test_in_doubt_it_looks_the_term_up_and_the_verdict_turns(run, arxiv):
    ran = run()
    assert ran.decisions[1] == ("question", "model")
    assert arxiv.queries[0].startswith('all:"florbic gate"')
    assert ran.result.judgment["checker_verdict"] != "same"
    assert ran.result.verdict == "same"
    assert ran.result.points[0]["settled_by"] == "literature"


def test_when_sure_it_settles_the_point_itself(run, fake_model, arxiv):
    fake_model.sureness = 5.0
    ran = run()
    assert ran.decisions[1] == ("answer", "model")
    assert ran.result.points[0]["settled_by"] == "model"
    assert arxiv.seen == []


def test_what_code_chose_is_recorded_as_codes(run):
    choosers = dict(run().decisions)
    assert choosers == {
        "compare": "rule",
        "question": "model",
        "search": "script",
        "answer": "script",
        "judge": "script",
    }


def test_a_finding_that_goes_against_the_model_is_not_credited_to_it(run, fake_model):
    fake_model.sureness = 0.01
    ran = run(source="none")
    assert ran.of(ev.Settled)[0].settlement["model_p_same"] > 0.5
    assert ran.result.points[0]["settled_by"] != "model"


def test_every_answer_is_written_with_the_patent_in_view(run):
    (answering,) = [call for call in run().of(ev.Called) if call.purpose == "answer"]
    assert "Water leaves the pump through a florbic gate" in answering.messages[-1][1]


def test_a_term_that_recurs_is_looked_up_once(run):
    a = f"{FLORBIC} A brass spring shuts the florbic gate at night."
    b = f"{VALVE} A brass spring shuts the non-return valve at night."
    result = run(a, b).result
    assert result.cost["searches"] == 1
    assert [point["settled_by"] for point in result.points] == ["literature", "literature"]


def test_rejected_passages_are_not_used(run, fake_model):
    fake_model.words["relevance"] = "no"
    ran = run()
    assert {event.passage["accepted"] for event in ran.of(ev.Assessed)} == {False}
    assert ran.result.questions[-1]["basis"] == "own"
    assert ran.result.questions[-1]["citations"] == []


def test_the_other_phrase_is_tried_once_when_no_passage_is_accepted(run, fake_model):
    fake_model.words["relevance"] = "no"
    fake_model.fault = lambda request: (
        'What does "non-return valve" mean?' if request.grammar and "florbic" not in request.grammar else None
    )
    ran = run()
    assert ran.decisions.count(("refine", "script")) == 1
    assert [event.question["term"] for event in ran.of(ev.Asked)] == ["florbic gate", "non-return valve"]


def test_the_description_is_searched_too(run):
    description = "By a florbic gate we mean a one-way check valve."
    ran = run(source="none", documents={"a": {"description": description}})
    assert ran.result.questions[0]["citations"][0]["quote"] == description


@pytest.mark.parametrize(
    ("answer", "is_cited"),
    [
        ("A one-way check valve, such as plumbers fit below kitchen sinks against foul smells.", True),
        ("A florbic gate, such as plumbers fit below kitchen sinks against foul smells.", False),
    ],
)
def test_an_answer_without_a_marker_is_credited_to_the_passage_that_it_echoes(run, fake_model, answer, is_cited):
    fake_model.answer_text = answer
    assert bool(run().result.questions[0]["citations"]) == is_cited


def test_an_invented_citation_is_removed_and_counted(run, fake_model):
    fake_model.answer_text = "It is a one-way check valve [1], as arXiv:2401.99999 shows [7]."
    ran = run(corpus=NOTES, source="none")
    assert "99999" not in ran.result.questions[0]["answer"]
    assert ran.of(ev.Answered)[0].invented == 2


def test_the_model_is_skipped_where_no_knowledge_could_help(run, fake_model):
    ran = run(FLORBIC, KETTLE)
    assert ran.decisions == [("compare", "rule"), ("judge", "rule")]
    assert fake_model.seen == []
