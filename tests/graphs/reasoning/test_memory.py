"""Queries and trusted passages pass from one run to later ones, and no further than they may."""

from pathlib import Path

import pytest
from support import FLORBIC, NOTES, VALVE
from support.script import call
from tellapart.graphs.runs.replay import WhatIf
from tellapart.graphs.schema import events as ev

OTHER = {"a": FLORBIC.replace("solar", "wind"), "b": VALVE.replace("solar", "wind")}


@pytest.fixture
def another_model(fake_model):
    Path("other.gguf").write_text("another")
    return "other.gguf"


def test_trusted_passages_save_a_later_run_its_search(run):
    first = run().result
    second = run(**OTHER)
    assert first.cost["searches"] == 1
    assert second.result.cost["searches"] == 0
    assert second.result.questions[0]["citations"] == first.questions[0]["citations"]
    assert second.of(ev.Recalled)[0].origin == first.run


def test_a_model_that_calls_tools_is_told_what_was_recalled(lead, fake_model):
    lead("question", "search", "read", "answer")
    ran = lead("question", "answer", **OTHER)
    assert ran.result.questions[0]["citations"][0]["paper"] == "arxiv:2003.00001"
    assert ran.result.cost["searches"] == 0


def test_memory_can_be_switched_off_and_never_changes_a_rerun(run):
    steps = run().result.steps
    assert run().result.steps == steps
    assert run(**OTHER, memory=False).result.steps == steps


def test_another_model_gets_the_query_but_not_the_passages(run, another_model):
    run()
    ran = run(**OTHER, model=another_model)
    assert ran.of(ev.Recalled)[0].query == "florbic gate"
    assert ran.result.cost["searches"] == 1


def test_a_query_never_carries_a_word_from_one_text_to_another(lead, another_model):
    lead("question", call("search_corpus", query="florbic gate, solar"), "read", "answer", corpus=NOTES)
    assert lead("question", b=f"{VALVE} It is green.", model=another_model, corpus=NOTES).of(ev.Recalled) != []
    assert lead("question", **OTHER, model=another_model, corpus=NOTES).of(ev.Recalled) == []


def test_terms_that_differ_in_one_letter_share_nothing(run, workspace):
    run(FLORBIC.replace("florbic", "n-florbic"), corpus=NOTES)
    assert len(workspace().resources.memory.all()) == 1
    assert run(OTHER["a"].replace("florbic", "p-florbic"), OTHER["b"], corpus=NOTES).of(ev.Recalled) == []


@pytest.mark.parametrize("correction", [{"q1": "It is a garden gate."}, {"d1": "differs"}])
def test_a_correction_takes_a_note_back_but_a_supposition_does_not(run, workspace, correction):
    first = run().result
    workspace().influence(first.run)
    assert len(workspace().resources.memory.all()) == 1
    workspace().replay(first.run, WhatIf(answers=correction)).advance()
    assert workspace().resources.memory.all() == []


def test_a_damaged_memory_costs_no_verdict(run, workspace, home):
    home.mkdir()
    (home / "memory.sqlite").write_bytes(b"junk" * 999)
    assert run().result.status == "done"
    assert len(workspace().resources.memory.all()) == 1


@pytest.mark.parametrize("limits", [{"before": "2019"}, {"source": "none", "corpus": NOTES}])
def test_only_papers_that_the_run_could_find_are_recalled(run, limits):
    run()
    assert run(**OTHER, **limits).of(ev.Recalled) == []


def test_rejected_passages_are_not_remembered(run, workspace, fake_model):
    fake_model.words["relevance"] = "no"
    run()
    assert workspace().resources.memory.all() == []


def test_forgetting_a_run_removes_its_notes_and_leaves_replays_alone(run, workspace, home):
    first = run().result
    second = run(**OTHER).result
    workspace().forget(first.run)
    assert not any(b"florbic" in path.read_bytes() for path in home.glob("memory.sqlite*"))
    again = workspace().replay(second.run).advance()
    assert again.steps == second.steps
    assert again.cost["model_calls"] == 0
