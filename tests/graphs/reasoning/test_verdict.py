"""A model counts for what it showed, and no verdict contradicts its points."""

import pytest
from support import FLORBIC, KETTLE, VALVE
from support.script import call
from tellapart.graphs.runs.replay import WhatIf
from tellapart.graphs.schema import events as ev
from tellapart.tools.checker.types import DIFFERING

PARAPHRASE = FLORBIC.replace("A drip line is fed by a solar pump", "A solar pump feeds a drip line")


def verdict(a_quote, b_quote):
    difference = {"a_quote": a_quote, "b_quote": b_quote, "note": "Not the same pump.", "axis": "architecture"}
    return call("judge", rationale="The pumps differ.", relation="distinct", p_same=0.05, differences=[difference])


def test_a_model_that_has_shown_skill_overrules_the_checker(lead):
    result = lead(b=KETTLE).result
    assert result.verdict == "same"
    assert result.rationale == "The script says so."
    assert result.judgment["checker_verdict"] == "different"
    assert result.judgment["model_verdict"] == "same"
    assert not {point["finding"] for point in result.points} & DIFFERING


def test_when_they_disagree_the_model_looks_again_once(lead, fake_model):
    ran = lead(b=KETTLE)
    assert [action for action, _ in ran.decisions] == ["compare", "judge", "judge"]
    assert len(ran.of(ev.Disagreed)) == 1
    assert "the checker finds them different" in ran.replies[0]


def test_a_difference_that_only_the_model_sees_becomes_a_point(lead):
    turn = verdict("the emitters", "THE  emitters")
    result = lead(turn, turn, b=PARAPHRASE, rule=False).result
    assert result.verdict == "different"
    assert result.differences[0]["b_quote"] == "the emitters"
    assert result.points[-1]["id"] == "m1"
    assert result.points[-1]["settled_by"] == "model"


def test_a_quote_that_is_not_in_the_patent_is_sent_back(lead):
    ran = lead(verdict("wind pump", "solar pump"))
    assert "Patent A does not say “wind pump”" in ran.replies[0]


@pytest.mark.parametrize("planning", ["tools", "points"])
@pytest.mark.parametrize("skill", ["same", "random"])
def test_a_useless_model_changes_nothing_and_the_user_is_warned(run, fake_model, skill, planning):
    fake_model.skill = skill
    fake_model.plan = ["answer"]
    result = run(planning=planning, source="none").result
    assert result.p_same == run(strategy="checker").result.p_same
    assert any("do not count" in warning for warning in result.warnings)


def test_the_short_test_is_taken_once(lead):
    assert len(lead().of(ev.Measured)) == 1
    assert lead(b=KETTLE).of(ev.Measured) == []


def test_no_valid_verdict_leaves_the_checkers_and_says_so(run, fake_model):
    fake_model.fault = lambda request: "Hm." if request.tools else None
    result = run(planning="tools").result
    assert result.p_same == run(strategy="checker").result.p_same
    assert result.degraded


def test_without_a_checker_no_valid_verdict_is_a_failure(run, fake_model):
    fake_model.fault = lambda request: "Hm." if request.tools else None
    result = run(FLORBIC, VALVE, planning="tools", strategy="agent-pure").result
    assert result.status == "failed"
    assert result.verdict is None


def test_the_user_can_overrule_a_point_that_the_model_added(lead, workspace):
    turn = verdict("the emitters", "the emitters")
    first = lead(turn, turn, b=PARAPHRASE, rule=False).result
    ruled = workspace().replay(first.run, WhatIf(answers={"m1": "a-narrower"})).advance()
    assert ruled.verdict == "different"
    assert ruled.points[-1]["settled_by"] == "user"
    assert ruled.points[-1]["finding"] == "a_narrower"
