"""The paper's arms follow the paper."""

import pytest
from support.servers import FILLER
from support import FLORBIC, KETTLE
from tellapart.graphs.schema import events as ev
from tellapart.graphs.context.prompts import built_in
from tellapart.graphs.reasoning.voting import read_vote, tally


def run(workspace, strategy, **settings):
    events = []
    return workspace(strategy=strategy, **settings).start(FLORBIC, KETTLE, events.append).advance(), events


def votes(*pairs):
    return [{"label": label, "confidence": confidence} for label, confidence in pairs]


@pytest.mark.parametrize(
    ("cast", "framing", "expected"),
    [
        (votes((1, 9), (0, 3), (0, 3)), "same", (0.6, "same", "same", "different")),
        (votes((1, 9), (0, 3), (0, 3)), "different", (0.4, "different", "different", "same")),
        (votes((1, 6), (0, 3), (0, 3)), "same", (0.5, "undecided", "different", "different")),
        (votes((1, 6), (0, 3), (0, 3)), "different", (0.5, "undecided", "same", "same")),
        (votes((1, 0), (1, 0), (1, 0)), "same", (0.5, "undecided", "different", "same")),
    ],
)
def test_both_votes_under_both_framings(cast, framing, expected):
    assert tuple(vars(tally(cast, framing)).values()) == expected


@pytest.mark.parametrize(
    "reply",
    ["", "yes", '{"label": 2, "confidence": 5}', '{"label": 1, "confidence": 85}', '{"label": 1, "confidence": 0.9}'],
)
def test_a_reply_out_of_range_is_unreadable(reply):
    assert read_vote(reply) is None


def test_no_readable_reply_is_a_failure_and_is_asked_again(workspace, model):
    model.vote = "I cannot say."
    result, _ = run(workspace, "baseline")
    assert (result.status, result.verdict, result.p_same) == ("failed", None, None)
    model.vote = None
    assert run(workspace, "baseline")[0].status == "done"


def test_the_prompts_use_the_papers_words_and_prime_no_answer(workspace, model):
    for framing, phrase in (
        ("same", "Do you think they are the same patent?"),
        ("different", "Do you think they are different patents?"),
    ):
        run(workspace, "baseline", framing=framing)
        assert phrase in model.seen[-1].body["messages"][-1]["content"]
    assert len({seen.body["seed"] for seen in model.seen}) == 6
    assert read_vote(built_in()["vote"]) is None
    for name, turns in (("cot", 2), ("cot-few-shot", 6)):
        calls = ev.of_kind(run(workspace, name)[1], ev.Called)
        assert [len(call.messages) for call in calls] == [turns] * 3 + [turns + 2] * 3
        assert calls[0].messages[-1][1].endswith("Think step by step, from components to concepts.")


def test_six_questions_a_patent_are_written_and_k_are_shown(workspace, model):
    result, events = run(workspace, "self-talk", k=4)
    asked = [event.question for event in ev.of_kind(events, ev.Asked)]
    assert [(q["patent"], q["level"]) for q in asked] == [
        (p, v) for p in "ab" for v in ("surface", "deep") for _ in range(3)
    ]
    assert [q["id"] for q in result.questions] == ["q1", "q2", "q3", "q4", "q7", "q8", "q9", "q10"]
    assert model.seen[-1].body["messages"][-1]["content"].count("\nA: ") == 8
    run(workspace, "questions", k=4)
    assert "\nA: " not in model.seen[-1].body["messages"][-1]["content"]


def test_the_placebo_is_as_long_as_the_answer_and_from_its_paper(workspace, model, arxiv):
    science, events = run(workspace, "science", k=1)
    assert {seen.query["max_results"] for seen in arxiv.seen if seen.query} == {"10"}
    assert {event.chooser for event in ev.of_kind(events, ev.Assessed)} == {"script"}
    placebo, _ = run(workspace, "placebo", k=1)
    assert placebo.cost["model_calls"] == 3  # only the vote is new
    for real, fake in zip(science.questions, placebo.questions, strict=True):
        assert (fake["text"], len(fake["answer"].split())) == (real["text"], len(real["answer"].split()))
        assert fake["answer"] in f"## {arxiv.papers[0]['title']} {FILLER}{arxiv.papers[0]['body']}"
        assert fake["answer"] != real["answer"]
