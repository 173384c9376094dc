"""The verdict agrees with its points and its rationale, and each finding is credited to whoever made it."""

from types import SimpleNamespace

from support import FLORBIC, VALVE
from support.script import call
from tellapart.graphs.reasoning import settling
from tellapart.graphs.runs.replay import WhatIf
from tellapart.tools.checker.types import DIFFERING


def difference(a_quote, b_quote, axis="architecture"):
    return {"a_quote": a_quote, "b_quote": b_quote, "note": "They are not alike.", "axis": axis}


def different(*differences):
    return call("judge", rationale="They differ.", relation="distinct", p_same=0.05, differences=list(differences))


def overruled(workspace, finding):
    made = workspace(planning="tools")
    first = made.start(FLORBIC, VALVE).advance()
    return made.replay(first.run, WhatIf(answers={"d1": finding})).advance()


def test_a_model_cannot_rest_its_verdict_on_a_point_that_the_user_ruled_the_same(workspace, fake_model):
    fake_model.fault = lambda request: different(difference("florbic gate", "check valve")) if request.tools else None
    result = overruled(workspace, "same")
    assert result.verdict == "same"
    assert result.differences == []
    assert result.judgment["model_weight"] == 0


def test_its_other_differences_still_count(workspace, fake_model):
    turn = different(difference("florbic gate", "check valve"), difference("the emitters", "the emitters"))
    fake_model.fault = lambda request: turn if request.tools else None
    result = overruled(workspace, "same")
    assert result.verdict == "different"
    assert [one["a_quote"] for one in result.differences] == ["the emitters"]


def test_a_point_that_the_user_left_unclear_stays_so(workspace):
    result = overruled(workspace, "unclear")
    assert result.points[0]["settled_by"] == "user"
    assert result.verdict == "undecided"


def test_differences_that_are_all_of_wording_still_give_a_differing_point(lead):
    turn = different(
        difference("florbic gate", "check valve", "terminology"), difference("emitters", "emitters", "terminology")
    )
    result = lead("answer", turn, turn).result
    assert result.verdict == "different"
    assert {point["finding"] for point in result.points} & DIFFERING


def test_a_vote_for_different_is_not_explained_as_unsettled(run, fake_model):
    fake_model.vote = '{"label": 0, "confidence": 10}'
    result = run(strategy="agent-pure", judging="vote", source="none").result
    assert result.verdict == "different"
    assert "does not settle" not in result.rationale


def test_what_the_checker_decides_where_the_model_is_unsure_is_the_checkers(lead, monkeypatch):
    monkeypatch.setattr(settling, "skill_of", lambda *_: SimpleNamespace(trust=0.5))
    monkeypatch.setattr(settling, "own_log_odds", lambda *_: -4.0)
    unsure = call("answer", point="d1", answer="I cannot tell.", finding="unclear", confidence=0.9)
    assert "Finding: differs, by entailment" in lead(unsure, "compare").replies[1]
