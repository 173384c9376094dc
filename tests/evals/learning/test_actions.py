import json
from pathlib import Path

import pytest
from support import FLORBIC, KETTLE, NOTES, VALVE
from support.script import prompts_behind

POWER = ("solar", "wind", "diesel", "hand", "steam")
BY_TOOLS = ("--set", "planning=tools", "--corpus", NOTES, "--source", "none")


@pytest.fixture
def learn(cli, sweep, fake_model, write_lines):
    """The lessons, by action, from runs that look a term up and then find the pair the same."""
    fake_model.plan = ["question", "search", "read", "answer"]
    fake_model.search_tool = "search_corpus"

    def run(label, *options):
        pairs = [{"a": FLORBIC.replace("solar", by), "b": VALVE.replace("solar", by), "label": label} for by in POWER]
        sweep(*BY_TOOLS, "--set", "experience=true", pairs=write_lines(f"{label}.jsonl", pairs), out=label)
        (lessons,) = cli("learn", "actions", label, "--json", *options).json.values()
        return {lesson["action"]: lesson for lesson in lessons}

    return run


@pytest.mark.slow
def test_an_action_pays_if_it_moves_toward_the_truth_by_more_than_it_costs(cli, learn):
    search = learn("same")["search"]
    assert search["paid"] is True
    assert search["runs"] == len(POWER)
    assert search["tokens"] > 0
    assert learn("same", "--price", "1")["search"]["paid"] is False
    assert learn("different")["search"]["gain"] == -search["gain"]
    assert "a question not looked up" in cli("learn", "actions", "same").out
    assert list(json.loads(Path("same/manifest.json").read_text())["lessons"].values()) == [[]]


@pytest.mark.slow
def test_the_planner_is_shown_its_experience_unless_that_is_switched_off(cli, learn, fake_model):
    def opening(*options):
        fake_model.seen.clear()
        a, b = (text.replace("solar", "petrol") for text in (FLORBIC, VALVE))
        cli("judge", a, b, "--model", fake_model.name, *BY_TOOLS, *options)
        return next(str(one.messages) for one in fake_model.seen if "investigate" in prompts_behind(one.messages))

    learn("same")
    assert "a question not looked up" in opening()
    assert "a question not looked up" not in opening("--set", "experience=false")


def test_a_sweep_with_no_agent_teaches_nothing(cli, sweep, write_lines):
    sweep("--strategy", "checker", pairs=write_lines("pairs.jsonl", [{"a": FLORBIC, "b": KETTLE, "label": 0}]))
    assert "--strategy agent" in cli("learn", "actions", "out", status=2).err
