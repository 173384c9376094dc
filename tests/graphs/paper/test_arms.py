"""The paper's arms follow the paper."""

import pytest
from support import FLORBIC, KETTLE
from support.servers import FILLER
from tellapart.graphs.context.prompts import built_in
from tellapart.graphs.reasoning.voting import read_vote, tally
from tellapart.graphs.schema import events as ev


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


def last_message(model):
    return model.seen[-1].messages[-1][1]


def test_no_readable_reply_is_a_failure_and_is_asked_again(run, fake_model):
    fake_model.vote = "I cannot say."
    result = run(strategy="baseline").result
    assert result.status == "failed"
    assert result.verdict is None
    fake_model.vote = None
    assert run(strategy="baseline").result.status == "done"


@pytest.mark.parametrize(("framing", "words"), [("same", "the same patent?"), ("different", "different patents?")])
def test_the_vote_uses_the_papers_words_and_primes_no_answer(run, fake_model, framing, words):
    run(strategy="baseline", framing=framing)
    assert f"Do you think they are {words}" in last_message(fake_model)
    assert len({request.seed for request in fake_model.seen}) == 3
    assert read_vote(built_in()["vote"]) is None


@pytest.mark.parametrize(("arm", "turns"), [("cot", 2), ("cot-few-shot", 6)])
def test_each_chain_of_thought_is_followed_by_its_vote(run, arm, turns):
    calls = run(strategy=arm).of(ev.Called)
    assert [len(call.messages) for call in calls] == [turns] * 3 + [turns + 2] * 3
    assert calls[0].messages[-1][1].endswith("Think step by step, from components to concepts.")


def test_questions_are_written_from_one_patent_and_its_title(run, fake_model):
    run(b=KETTLE, strategy="questions", documents={"a": {"title": "Drip line"}})
    asked = fake_model.seen[0].messages[-1][1]
    assert "Drip line" in asked
    assert FLORBIC in asked
    assert KETTLE not in asked


def test_six_questions_a_patent_are_written_and_k_are_shown(run, fake_model):
    ran = run(b=KETTLE, strategy="self-talk", k=4)
    asked = [event.question for event in ran.of(ev.Asked)]
    assert [question["patent"] for question in asked] == ["a"] * 6 + ["b"] * 6
    assert [question["level"] for question in asked[:6]] == ["surface"] * 3 + ["deep"] * 3
    assert [question["id"] for question in ran.result.questions] == ["q1", "q2", "q3", "q4", "q7", "q8", "q9", "q10"]
    assert last_message(fake_model).count("\nA: ") == 8


def test_the_questions_arm_shows_no_answer(run, fake_model):
    run(strategy="questions")
    assert "\nQ: " in last_message(fake_model)
    assert "\nA: " not in last_message(fake_model)


def test_science_answers_in_two_batches_and_a_larger_k_reuses_the_first(run, fake_model, monkeypatch):
    sizes = []
    complete = fake_model.complete
    monkeypatch.setattr(fake_model, "complete", lambda asked, *rest: sizes.append(len(asked)) or complete(asked, *rest))
    run(b=KETTLE, strategy="science", k=3)
    assert sizes[-2:] == [6, 3]  # the answers, and the votes
    sizes.clear()
    run(b=KETTLE, strategy="science", k=6)
    assert sizes == [6, 3]


def test_the_placebo_is_as_long_as_the_answer_and_from_its_paper(run, arxiv):
    science = run(b=KETTLE, strategy="science", k=1)
    assert {seen.query["max_results"] for seen in arxiv.seen if seen.query} == {"10"}
    assert {event.chooser for event in science.of(ev.Assessed)} == {"script"}

    placebo = run(b=KETTLE, strategy="placebo", k=1).result
    assert placebo.cost["model_calls"] == 3  # only the vote is new
    source = arxiv.papers[0]
    for real, fake in zip(science.result.questions, placebo.questions, strict=True):
        assert fake["text"] == real["text"]
        assert fake["answer"] != real["answer"]
        assert len(fake["answer"].split()) == len(real["answer"].split())
        assert fake["answer"] in f"## {source['title']} {FILLER}{source['body']}"
