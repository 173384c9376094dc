"""Queries and verified answers pass from one run to later ones, and no further than they may."""

import json

from support.servers import completion
from support import FLORBIC, NOTES, VALVE
from tellapart.agent.trace.reasoning import reasoning_graph
from tellapart.graphs.schema import events as ev

OTHER = (FLORBIC.replace("solar", "wind"), VALVE.replace("solar", "wind"))


def research(workspace, texts=(FLORBIC, VALVE), **settings):
    events = []
    return workspace(strategy="research", **settings).start(*texts, events.append).advance(), events


def test_a_verified_answer_saves_a_later_run_its_search(workspace):
    first, _ = research(workspace)
    second, events = research(workspace, OTHER)
    assert (first.cost["searches"], second.cost["searches"], "recall" in second.steps) == (1, 0, True)
    assert second.questions[0]["citations"] == first.questions[0]["citations"] != []
    assert second.p_same > 0.5 > ev.of_kind(events, ev.Compared)[0].comparison["p_same"]
    assert ev.of_kind(events, ev.Recalled)[0].origin == first.run
    assert [node.title for node in reasoning_graph(events) if node.kind == "query"] == ["Memory"]


def test_memory_can_be_switched_off_and_never_changes_a_rerun(workspace):
    first, _ = research(workspace)
    assert research(workspace)[0].steps == research(workspace, OTHER, memory=False)[0].steps == first.steps


def test_another_model_gets_the_query_but_not_the_answer(workspace, model):
    research(workspace)
    result, events = research(workspace, OTHER, model=model.name.replace("scripted", "other"))
    assert ev.of_kind(events, ev.Recalled)[0].query == "florbic gate"
    assert "query" not in [call.purpose for call in ev.of_kind(events, ev.Called)]
    assert result.cost["searches"] == 1


def test_a_query_never_carries_a_word_from_one_text_to_another(workspace, model):
    model.fault = lambda seen: completion("florbic gate, solar") if "search query" in str(seen.body) else None
    research(workspace, corpus=NOTES, offline=True)
    other = {"model": model.name.replace("scripted", "other"), "corpus": NOTES}
    assert ev.of_kind(research(workspace, (FLORBIC, f"{VALVE} It is green."), **other)[1], ev.Recalled) != []
    assert (
        ev.of_kind(research(workspace, OTHER, **other | {"model": model.name.replace("scripted", "x")})[1], ev.Recalled)
        == []
    )


def test_terms_that_differ_in_one_letter_share_nothing(workspace):
    research(workspace, [text.replace("florbic", "n-florbic") for text in (FLORBIC, VALVE)], corpus=NOTES)
    assert len(workspace().resources.memory.all()) == 1
    _, events = research(workspace, [text.replace("florbic", "p-florbic") for text in OTHER], corpus=NOTES)
    assert ev.of_kind(events, ev.Recalled) == []


def test_a_correction_takes_a_note_back_but_a_supposition_does_not(workspace):
    first, _ = research(workspace)
    workspace().influence(first.run)
    assert len(workspace().resources.memory.all()) == 1
    workspace().replay(first.run, answers={"q1": "It is a garden gate."}).advance()
    assert workspace().resources.memory.all() == []


def test_a_damaged_memory_costs_no_verdict(workspace, home):
    home.mkdir()
    (home / "memory.sqlite").write_bytes(b"junk" * 999)
    assert (research(workspace)[0].status, len(workspace().resources.memory.all())) == ("done", 1)


def test_only_papers_that_the_run_could_find_are_recalled(workspace):
    research(workspace)
    for limits in ({"before": "2019"}, {"source": "none", "corpus": NOTES}):
        assert ev.of_kind(research(workspace, OTHER, **limits)[1], ev.Recalled) == []


def test_rejected_passages_are_not_remembered(workspace, model, cli):
    model.verdict_on_passages = "irrelevant"
    research(workspace)
    assert cli("memory", "--json").json == []


def test_forgetting_a_run_removes_its_notes_and_leaves_replays_alone(workspace, cli, home):
    first, _ = research(workspace)
    second, _ = research(workspace, OTHER)
    assert [note["run"] for note in cli("memory", "--json").json] == [first.run]
    assert "florbic" in cli("memory").out
    cli("forget", first.run)
    assert not any(b"florbic" in path.read_bytes() for path in home.glob("memory.sqlite*"))
    again = workspace().replay(second.run).advance()
    assert (again.steps, again.p_same, again.cost["model_calls"]) == (second.steps, second.p_same, 0)
    assert workspace().replay(second.run, ["p1"]).advance().questions[0]["citations"] != second.questions[0]["citations"]


def test_a_sweep_remembers_only_when_asked(cli, model, tmp_path):
    pairs = [{"a": a, "b": b, "label": "same"} for a, b in ((FLORBIC, VALVE), OTHER)]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)))
    sweep = ("sweep", "pairs.jsonl", "--model", model.name, "--strategy", "research")
    cli(*sweep, "--out", "plain")
    assert cli("memory", "--json").json == []
    cli(*sweep, "--out", "remembering", "--set", "memory=true")
    assert cli("memory", "--json").json != []
    cli("memory", "--clear")
    assert cli("memory", "--json").json == []
