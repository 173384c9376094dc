"""`tellapart forget`."""

from pathlib import Path

import pytest
from support import FLORBIC, KETTLE, VALVE
from tellapart.agent.workspace import Workspace
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.errors import InputError


def files_holding(words, home):
    return [path.name for path in home.rglob("*") if path.is_file() and words.encode() in path.read_bytes()]


@pytest.fixture
def checker():
    return Workspace(Settings.load(strategy="checker"))


def test_a_run_that_is_going_is_refused(cli, checker):
    events = checker.start(FLORBIC, VALVE).stream()
    run = next(events).run
    assert "still going" in cli("forget", run, status=2).err
    assert "still going" in cli("resume", run, status=2).err
    assert list(events)[-1].result.status == "done"
    assert run in cli("forget", run).out


def test_a_run_that_was_forgotten_while_paused_does_not_come_back(cli, checker, home):
    runner = checker.start(FLORBIC, VALVE)
    runner.advance(one_node=True)
    cli("forget", runner.run.id)
    with pytest.raises(InputError, match="was forgotten"):
        runner.advance()
    assert files_holding("solar pump", home) == []


@pytest.mark.parametrize("named", ["draft.txt", KETTLE, "a spout and a lid"])
def test_one_command_forgets_every_run_that_holds_a_text(cli, checker, home, named):
    Path("draft.txt").write_text(KETTLE)
    checker.start(KETTLE, VALVE).advance()
    checker.start(FLORBIC, KETTLE).advance()
    kept = checker.start(FLORBIC, VALVE).advance()
    assert "Forgot 2 runs" in cli("forget", "--holding", named).out
    assert [run["run"] for run in cli("runs", "--json").json] == [kept.run]
    assert files_holding("spout", home) == []


def test_a_word_or_two_forgets_nothing(cli):
    assert "at least 4 words" in cli("forget", "--holding", "a lid", status=2).err


def test_other_runs_of_the_same_text_are_named(cli, checker):
    other = checker.start(KETTLE, VALVE).advance()
    checker.start(KETTLE, FLORBIC).advance()
    assert other.run in cli("forget", "last").err


def test_what_a_sweep_left_in_the_home_is_forgotten(cli, fake_model, home):
    Path("pairs.csv").write_text(f"a,b,label\n{FLORBIC},{VALVE},same\n{FLORBIC},{KETTLE},different\n")
    cli("sweep", "pairs.csv", "--strategy", "checker,self-talk", "--model", fake_model.name, "--out", "out")
    assert files_holding("florbic", home)
    assert "4 runs" in cli("forget", "--sweep", "out").out
    assert files_holding("florbic", home) == []
