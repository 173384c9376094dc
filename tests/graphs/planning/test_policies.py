"""Strategies, scripts and budgets."""

import pytest
from support import FLORBIC, KETTLE, VALVE
from tellapart.agent import Agent, Decision, InputError, Script, Strategy
from tellapart.graphs.runs import spec
from tellapart.graphs.strategies import STRATEGIES
from tellapart.tools.models.weights import Available


@pytest.mark.parametrize("planning", ["points", "tools"])
@pytest.mark.parametrize("name", STRATEGIES)
def test_every_strategy_reaches_a_verdict(run, fake_model, name, planning):
    fake_model.plan = ["search"]
    result = run(strategy=name, k=1, planning=planning).result
    assert result.status == "done"
    assert result.steps[-1] == "judge"


@pytest.mark.parametrize("budget", ["max_steps", "max_questions", "max_searches", "max_tokens", "max_seconds"])
def test_a_spent_budget_still_gives_a_verdict(run, budget):
    ran = run(strategy="support.plugins:ask_once", **{budget: 0})
    assert ran.result.status == "truncated"
    assert ran.result.verdict is not None
    assert ran.decisions[-1] == ("judge", "budget")
    assert any("budget" in warning for warning in ran.result.warnings)


def test_the_checker_calls_no_model_and_is_symmetric(run, fake_model):
    one = run(FLORBIC, f"{FLORBIC} {KETTLE}", strategy="checker").result
    other = run(f"{FLORBIC} {KETTLE}", FLORBIC, strategy="checker").result
    assert one.p_same == other.p_same
    assert one.relation == "b_narrower"
    assert other.relation == "a_narrower"
    assert fake_model.seen == []


def test_identical_texts_are_the_same_with_a_note(run, fake_model):
    result = run(FLORBIC, f"  {FLORBIC}\n").result
    assert result.verdict == "same"
    assert "compare their claims" in result.warnings[0]
    assert fake_model.seen == []


def test_a_strategy_and_a_source_plug_in_from_outside(run):
    result = run(strategy="support.plugins:ask_once", source="support.plugins:Glossary").result
    assert result.steps == ["compare", "question", "search", "answer", "judge"]
    assert result.questions[0]["citations"][0]["paper"] == "glossary:1"


def test_a_users_policy_that_takes_every_option_comes_to_an_end(fake_model, arxiv):
    class TakesTheFirst:
        def choose(self, state, options, run):
            return Decision(options[0])

    result = Agent(model=fake_model.name, strategy=Strategy(TakesTheFirst())).judge(FLORBIC, VALVE)
    assert result.steps[:4] == ["compare", "question", "search", "refine"]
    assert result.verdict is not None


def test_a_script_names_an_action_that_it_does_not_know():
    with pytest.raises(InputError, match="read_claims"):
        Script("compare", "read_claims")


def test_a_model_stands_in_for_the_default_with_a_warning(fake_model, monkeypatch):
    monkeypatch.setattr(spec, "best_available", lambda offline: Available(fake_model.name, "It stands in."))
    result = Agent(source="none").judge(FLORBIC, VALVE)
    assert result.model == fake_model.name
    assert result.warnings[0] == "It stands in."
