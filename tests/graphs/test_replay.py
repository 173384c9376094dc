"""Steering, resuming, replaying and carrying runs elsewhere."""

import gzip

import pytest
from support.servers import FILLER, Answer
from support import FLORBIC, VALVE
from tellapart.graphs.schema import events as ev
from tellapart.tools.errors import InputError


def outcome(result):
    return result.model_dump(exclude={"run", "cost"})


@pytest.fixture
def made(workspace):
    return workspace(strategy="research")


@pytest.fixture
def first(made):
    return made.start(FLORBIC, VALVE).advance()


def test_a_replay_is_the_same_with_no_call(made, first, model, arxiv):
    calls = len(model.seen), len(arxiv.seen)
    made.resources.cache.db.rows("UPDATE entries SET created = created - 1e7")  # however old the searches are
    again = made.replay(first.run).advance()
    assert outcome(again) == outcome(first)
    assert (again.cost["model_calls"], len(model.seen), len(arxiv.seen)) == (0, *calls)


def test_a_live_run_repeats_offline(workspace, first, arxiv):
    arxiv.seen.clear()
    assert outcome(workspace(strategy="research", offline=True).start(FLORBIC, VALVE).advance()) == outcome(first)
    assert arxiv.seen == []


def test_a_replay_keeps_the_failure_that_its_original_met(workspace, arxiv):
    arxiv.fault = lambda _: Answer("<html>")
    degraded = workspace(strategy="research").start(FLORBIC, VALVE).advance()
    arxiv.fault = None
    assert not workspace(strategy="research").start(FLORBIC, VALVE).advance().degraded
    assert outcome(workspace().replay(degraded.run).advance()) == outcome(degraded)


def test_what_if_pays_only_for_what_it_touches(made, first):
    events = []
    without = made.replay(first.run, ["q1"], listener=events.append).advance()
    assert (without.questions, without.p_same < first.p_same) == ([], True)
    assert {call.role for call in ev.of_kind(events, ev.Called) if not call.cached} == {"judge"}
    edited = made.replay(first.run, answers={"q1": "A florbic gate is a sand filter."}).advance()
    assert (edited.questions[0]["basis"], edited.p_same < first.p_same) == ("user", True)
    assert outcome(made.replay(edited.run).advance()) == outcome(edited)
    with pytest.raises(InputError, match="q1, p1"):
        made.replay(first.run, ["q9"])


def test_a_replay_with_another_judge_keeps_the_other_calls(made, first, model):
    events, other = [], model.name.replace("scripted", "other")
    made.replay(first.run, changes={"judge_model": other}, listener=events.append).advance()
    assert {call.model for call in ev.of_kind(events, ev.Called) if not call.cached} == {other}


def test_influence_finds_the_evidence_that_mattered(made, first):
    shifts = {item.evidence: item.shift for item in made.influence(first.run)}
    assert shifts["q1"] > 0.2
    assert shifts.keys() == {"q1", "p1", "p2"}
    assert len(made.store.find()) == 1


@pytest.mark.parametrize("stop_at", [ev.Decided, ev.Asked, ev.Searched, ev.Assessed, ev.Judged])
def test_an_interrupted_run_resumes_with_no_event_twice(workspace, made, first, stop_at):
    def interrupt(event):
        if isinstance(event, stop_at):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        made.start(FLORBIC, VALVE, interrupt).advance()
    assert made.store.find()[0]["status"] == "paused"
    assert outcome(workspace().reopen("last").advance()) == outcome(first)
    assert [event.kind for event in made.events("last")] == [event.kind for event in made.events(first.run)]


def test_steers_survive_a_restart_and_are_replayed(workspace, made):
    runner = made.start(FLORBIC, VALVE)
    while "answer" not in runner.state["steps"]:
        assert runner.advance(one_node=True) is None
    runner.steer("reject", "p1")
    runner.steer("ask", text="What is an emitter?")
    runner.steer("judge")
    result = workspace().reopen("last").advance()
    assert [(q["text"], q["answer"] is None) for q in result.questions] == [
        ("What is a florbic gate?", False),
        ("What is an emitter?", False),
    ]
    assert "p1" not in [citation["passage"] for q in result.questions for citation in q["citations"]]
    assert ev.of_kind(made.events("last"), ev.Decided)[-1].chooser == "user"
    assert outcome(made.replay("last").advance()) == outcome(result)


def test_nothing_is_sent_before_it_is_approved(workspace, arxiv):
    assert workspace(strategy="research", approve_queries=True).start(FLORBIC, VALVE).advance() is None
    runner = workspace().reopen("last")
    assert (runner.waiting_query, arxiv.seen) == ({"query": "florbic gate", "source": "arxiv"}, [])
    result = runner.advance(query="soil moisture")
    assert {"florbic" in query for query in arxiv.queries} == {False}
    assert outcome(workspace().replay("last").advance()) == outcome(result)


@pytest.mark.parametrize("how", ["skip", "judge"])
def test_a_waiting_query_can_be_dropped(workspace, arxiv, how):
    runner = workspace(strategy="research", approve_queries=True).start(FLORBIC, VALVE)
    runner.advance()
    if how == "judge":
        runner.steer("judge")
    assert runner.advance(query="" if how == "skip" else None).status == "done"
    assert arxiv.seen == []


def test_a_bundle_replays_on_another_machine_without_full_text(cli, first, model, arxiv, monkeypatch, tmp_path):
    cli("bundle", "export", first.run, "--out", "lean.gz")
    cli("bundle", "export", first.run, "--out", "full.gz", "--full-text")
    assert [
        FILLER.strip() in gzip.decompress((tmp_path / name).read_bytes()).decode() for name in ("lean.gz", "full.gz")
    ] == [False, True]
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "elsewhere"))
    calls = len(model.seen), len(arxiv.seen)
    cli("bundle", "import", "lean.gz")
    again = cli("replay", first.run, "--offline", "--json").json
    assert {name: again[name] for name in outcome(first)} == outcome(first)
    assert "--model" in cli("replay", first.run, "--without", "q1", status=2).err
    assert (len(model.seen), len(arxiv.seen)) == calls
    (tmp_path / "cut.gz").write_bytes((tmp_path / "lean.gz").read_bytes()[:300])
    assert "not a whole" in cli("bundle", "import", "cut.gz", status=2).err
