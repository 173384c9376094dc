"""The chart's graph: what the checker does alone, and what a language model may change."""

import pytest
from support.charts import CLAIMS, REFERENCE, UNCLEAR
from support.script import call, prompts_behind
from tellapart.agent import Agent, InputError
from tellapart.tools.errors import ModelError

SENTENCE = "The controller 22 sends a command to the pump 24."


def decide(finding="found", quotes=("the controller 22 SENDS a command",)):
    return call("decide", reason="A command is an order.", quotes=list(quotes), finding=finding, confidence=0.95)


@pytest.fixture
def examine(fake_model):
    """Charts the unclear claim with a model that takes the given turns, and then repeats its last."""

    def run(*turns, planning="tools"):
        def reply(request):
            if prompts_behind(request.messages) & {"chart", "chart-passage"}:
                return turns[min(len(request.exchanges), len(turns) - 1)]
            return None

        fake_model.fault = reply
        fake_model.sureness = 3.0
        return Agent(model=fake_model.name, planning=planning).chart(UNCLEAR, REFERENCE)

    return run


def test_the_checker_charts_every_claim_with_its_parents():
    chart = Agent(strategy="checker").chart(CLAIMS, REFERENCE)
    assert [claim.finding for claim in chart.claims] == ["all-found", "missing", "all-found"]
    assert chart.claims[0].summary == "every limitation is found"
    assert chart.claims[1].summary == "not found: “further comprising a display that shows an acidity” (2.1)"
    assert chart.claims[2].parents == [1]
    assert chart.model is None


def test_a_claim_whose_parent_is_missing_gets_a_warning():
    chart = Agent(strategy="checker").chart("4. The valve of claim 3, wherein the ball is polished.", REFERENCE)
    assert "depends on claim 3, which is missing" in chart.warnings[0]


def test_no_model_is_asked_when_nothing_is_unclear(fake_model):
    Agent(model=fake_model.name).chart(CLAIMS, REFERENCE)
    assert fake_model.seen == []


def test_a_model_searches_in_its_own_words_and_its_quote_is_located(examine, fake_model):
    (row,) = examine(call("search_reference", query="infrared lamp"), decide()).rows
    assert "An infrared lamp dries the lid." in fake_model.seen[-1].exchanges[0]["replies"][0]
    assert row.finding == "found"
    assert row.decided_by == "model"
    assert row.quote == "The controller 22 sends a command"
    assert row.where == "[0003]"
    assert row.note == "A command is an order."


@pytest.mark.parametrize(
    ("turn", "objection"),
    [
        (decide(quotes=["the controller gives an order"]), "does not say"),
        (decide(quotes=[]), "needs a quote"),
        (decide(finding="maybe"), "arguments are wrong"),
        (call("search_arxiv", query="order"), "no such tool"),
        ("It is disclosed.", "Reply by calling"),
    ],
)
def test_a_faulty_turn_goes_back_to_the_model_and_changes_nothing(examine, fake_model, turn, objection):
    chart = examine(turn)
    assert objection in fake_model.seen[-1].exchanges[0]["replies"][0]
    assert chart.rows[0].finding == "unclear"
    assert chart.rows[0].decided_by == "checker"
    assert "stays unclear" in chart.warnings[0]


@pytest.mark.parametrize(("word", "finding"), [("yes", "found"), ("no", "missing")])
def test_a_small_model_says_yes_or_no(examine, word, finding):
    (row,) = examine(word, planning="points").rows
    assert row.finding == finding
    assert row.quote == SENTENCE


def test_a_model_without_skill_is_not_asked(examine, fake_model):
    fake_model.skill = "same"
    chart = examine(decide())
    assert chart.rows[0].finding == "unclear"
    assert chart.model is None
    assert "was not asked" in chart.warnings[0]


def test_a_models_failure_is_no_finding(fake_model):
    def fail(_):
        raise ModelError("The server is down.")

    fake_model.fault = fail
    with pytest.raises(ModelError):
        Agent(model=fake_model.name).chart(UNCLEAR, REFERENCE)


def test_nothing_of_the_texts_is_stored(examine, home):
    examine(decide())
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"A command is an order" not in stored
    assert b"thermocouple 20" not in stored
    assert not (home / "chroma").exists()


@pytest.mark.parametrize(
    ("claims", "reference", "message"),
    [("", REFERENCE, "claims are empty"), (CLAIMS, " ", "no text to search"), (CLAIMS, "Not available", "placeholder")],
)
def test_bad_input_is_refused(claims, reference, message):
    with pytest.raises(InputError, match=message):
        Agent(strategy="checker").chart(claims, reference)


def test_the_papers_arms_make_no_chart():
    with pytest.raises(InputError, match="agent or checker"):
        Agent(strategy="baseline").chart(CLAIMS, REFERENCE)
