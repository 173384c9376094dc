"""Steering, resuming, replaying and carrying runs elsewhere, with either kind of model."""

import gzip
import shutil

import pytest
from support import FLORBIC, ROOT, VALVE
from support.servers import FILLER, Answer
from tellapart.graphs.runs.replay import WhatIf
from tellapart.graphs.schema import events as ev
from tellapart.graphs.schema.result import CUT_SHORT
from tellapart.tools.errors import InputError

PROMPTS = ROOT / "graphs" / "prompts"
RESEARCH = ["question", "search", "read", "answer"]
either_kind = pytest.mark.parametrize("planning", ["points", "tools"])


def outcome(result):
    return result.model_dump(exclude={"run", "cost"})


@pytest.fixture
def planning():
    return "points"


@pytest.fixture
def made(workspace, fake_model, planning):
    fake_model.plan = RESEARCH
    return workspace(planning=planning)


@pytest.fixture
def first(made):
    return made.start(FLORBIC, VALVE).advance()


@either_kind
def test_a_replay_is_the_same_with_no_call(made, first, fake_model, arxiv):
    fake_model.seen.clear()
    arxiv.seen.clear()
    made.resources.cache.db.rows("UPDATE entries SET created = created - 1e7")  # however old the searches are
    assert outcome(made.replay(first.run).advance()) == outcome(first)
    assert fake_model.seen == []
    assert arxiv.seen == []


def test_a_live_run_repeats_offline(made, first, arxiv):
    arxiv.seen.clear()
    assert outcome(made.replace(offline=True).start(FLORBIC, VALVE).advance()) == outcome(first)
    assert arxiv.seen == []


def test_a_replay_keeps_the_failure_that_its_original_met(made, arxiv):
    arxiv.fault = lambda _: Answer("<html>")
    degraded = made.start(FLORBIC, VALVE).advance()
    arxiv.fault = None
    assert not made.start(FLORBIC, VALVE).advance().degraded
    assert outcome(made.replay(degraded.run).advance()) == outcome(degraded)


def test_a_replay_stops_where_the_clock_stopped_its_original(made):
    stopped = made.replace(max_seconds=0).start(FLORBIC, VALVE).advance()
    assert stopped.steps == ["judge"]
    assert made.replay(stopped.run).advance().steps == ["judge"]


def test_a_what_if_says_that_its_original_was_cut_short(made, first):
    what_if = WhatIf(answers={"d1": "differs"})
    cut = made.replace(max_steps=1).start(FLORBIC, VALVE).advance()
    assert cut.status == "truncated"
    for _ in range(2):
        cut = made.replay(cut.run, what_if).advance()
        assert cut.status == "truncated"
        assert cut.warnings.count(CUT_SHORT) == 1
    assert CUT_SHORT not in made.replay(first.run, what_if).advance().warnings


def test_without_its_answer_a_point_is_open_again(made, first):
    without = made.replay(first.run, WhatIf(without=["q1"])).advance()
    assert without.questions == []
    assert without.p_same < first.p_same
    assert without.cost["model_calls"] == 0


@pytest.mark.parametrize("planning", ["tools"])
def test_a_judge_never_sees_the_evidence_that_was_left_out(made, first, fake_model):
    made.replay(first.run, WhatIf(without=["q1"])).advance()
    assert "It is a one-way check valve" not in str(fake_model.seen[-1])


def test_a_users_answer_settles_its_point_again(made, first, fake_model):
    fake_model.words["point"] = "no"
    edited = made.replay(first.run, WhatIf(answers={"q1": "A florbic gate is a sand filter."})).advance()
    assert edited.questions[0]["basis"] == "user"
    assert edited.verdict == "different"
    assert outcome(made.replay(edited.run).advance()) == outcome(edited)


@either_kind
def test_a_users_ruling_on_a_point_is_final(made, first):
    ruled = made.replay(first.run, WhatIf(answers={"d1": "differs"})).advance()
    assert first.verdict == "same"
    assert ruled.verdict == "different"
    assert ruled.points[0]["settled_by"] == "user"


@pytest.mark.parametrize(
    ("what_if", "remedy"), [(WhatIf(without=["q9"]), "q1, p1"), (WhatIf(answers={"d1": "perhaps"}), "same, differs")]
)
def test_a_change_that_cannot_be_made_is_refused(made, first, what_if, remedy):
    with pytest.raises(InputError, match=remedy):
        made.replay(first.run, what_if)


@pytest.mark.parametrize("planning", ["tools"])
def test_a_replay_with_another_judge_keeps_the_other_calls(made, first, model):
    events = []
    made.replay(first.run, WhatIf(changes={"judge_model": model.name}), events.append).advance()
    assert {call.model for call in ev.of_kind(events, ev.Called) if not call.cached} == {model.name}


def test_influence_finds_the_evidence_that_mattered(made, first):
    shifts = {item.evidence: item.shift for item in made.influence(first.run)}
    assert shifts.keys() == {"q1", "p1", "p2"}
    assert shifts["q1"] > 0.2
    assert shifts["p1"] > shifts["p2"]
    assert len(made.store.find()) == 1


@either_kind
@pytest.mark.parametrize("stop_at", [ev.Decided, ev.Searched, ev.Judged])
def test_an_interrupted_run_resumes_with_no_event_twice(made, first, stop_at):
    def interrupt(event):
        if isinstance(event, stop_at):
            raise KeyboardInterrupt

    def kinds(run):
        return [event.kind for event in made.events(run) if event.kind != "measured"]

    with pytest.raises(KeyboardInterrupt):
        made.start(FLORBIC, VALVE, interrupt).advance()
    assert made.store.find()[0]["status"] == "paused"
    assert outcome(made.reopen("last").advance()) == outcome(first)
    assert kinds("last") == kinds(first.run)


@either_kind
def test_steers_survive_a_restart_and_are_replayed(workspace, made):
    runner = made.start(FLORBIC, VALVE)
    while not runner.state["settlements"]:
        assert runner.advance(one_node=True) is None
    runner.steer("reject", "p1")
    runner.steer("ask", text="What is an emitter?")
    runner.steer("judge")

    result = workspace().reopen("last").advance()
    assert result.questions[1]["text"] == "What is an emitter?"
    assert result.questions[1]["answer"] is not None
    assert "p1" not in [citation["passage"] for citation in result.questions[0]["citations"]]
    assert ev.of_kind(made.events("last"), ev.Decided)[-1].chooser == "user"
    assert outcome(made.replay("last").advance()) == outcome(result)


@either_kind
def test_nothing_is_sent_before_it_is_approved(made, arxiv):
    assert made.replace(approve_queries=True).start(FLORBIC, VALVE).advance() is None
    runner = made.reopen("last")
    assert runner.waiting_query == {"query": "florbic gate", "source": "arxiv"}
    assert arxiv.seen == []
    result = runner.advance(query="soil moisture")
    assert {"florbic" in query for query in arxiv.queries} == {False}
    assert outcome(made.replay("last").advance()) == outcome(result)


@pytest.mark.parametrize("how", ["skip", "judge"])
def test_a_waiting_query_can_be_dropped(made, arxiv, how):
    runner = made.replace(approve_queries=True).start(FLORBIC, VALVE)
    runner.advance()
    if how == "judge":
        runner.steer("judge")
    assert runner.advance(query="" if how == "skip" else None).status == "done"
    assert arxiv.seen == []


def test_an_offline_run_stays_offline_when_resumed_or_replayed(made, arxiv):
    made.replace(offline=True).start(FLORBIC, VALVE).advance(one_node=True)
    made.reopen("last").advance()
    made.replay("last", WhatIf(changes={"seed": 5})).advance()
    made.replay("last", WhatIf(question="What is an emitter?")).advance()
    with pytest.raises(InputError, match="offline"):
        made.replay("last", WhatIf(changes={"offline": False}))
    assert arxiv.seen == []


def test_a_bundle_replays_on_another_machine_without_full_text(cli, workspace, model, arxiv, monkeypatch, tmp_path):
    model.plan = RESEARCH
    first = workspace(model=model.name).start(FLORBIC, VALVE).advance()
    cli("bundle", "export", first.run, "--out", "lean.gz")
    cli("bundle", "export", first.run, "--out", "full.gz", "--full-text")
    assert FILLER.strip() not in gzip.decompress((tmp_path / "lean.gz").read_bytes()).decode()
    assert FILLER.strip() in gzip.decompress((tmp_path / "full.gz").read_bytes()).decode()

    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "elsewhere"))
    model.seen.clear()
    arxiv.seen.clear()
    cli("bundle", "import", "lean.gz")
    again = cli("replay", first.run, "--offline", "--json").json
    assert {name: again[name] for name in outcome(first)} == outcome(first)
    assert "--model" in cli("replay", first.run, "--without", "q1", status=2).err
    assert model.seen == []
    assert arxiv.seen == []


@either_kind
def test_a_bundle_names_no_folder_and_still_replays(cli, fake_model, planning, monkeypatch, tmp_path):
    folder = tmp_path / "Acme Müller merger"
    (folder / "notes").mkdir(parents=True)
    (folder / "prompts").mkdir()
    (folder / "prompts" / "wonder.txt").write_text((PROMPTS / "wonder.txt").read_text())
    (folder / "notes" / "gate.md").write_text("# Gates\n\nA florbic gate is a one-way check valve.")
    (folder / "notes" / "broken.docx").write_text("not a document")
    (folder / "a.txt").write_text(FLORBIC)
    shutil.copy(fake_model.name, folder)
    fake_model.plan = RESEARCH
    fake_model.search_tool = "search_corpus"
    options = ["--planning", planning, "--source", "none", "--no-rule", "--json", "--model", folder / fake_model.name]
    options += ["--corpus", folder / "notes", "--prompts", folder / "prompts"]
    pairs = [(FLORBIC.replace("solar", "wind"), VALVE.replace("solar", "wind")), (folder / "a.txt", VALVE)]
    runs = [cli("judge", *pair, *options).json for pair in pairs]
    assert "broken.docx" in str(runs[0]["warnings"])
    assert "recall" in runs[1]["steps"]
    cli("bundle", "export", *(run["run"] for run in runs), "--out", "runs.gz")
    written = gzip.decompress((tmp_path / "runs.gz").read_bytes()).decode()
    assert "Acme" not in written
    assert tmp_path.name not in written

    folder.rename("moved")
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "elsewhere"))
    fake_model.seen.clear()
    cli("bundle", "import", "runs.gz")
    for run in runs:
        again = cli("replay", run["run"], "--json").json
        for name in ("status", "p_same", "steps", "questions", "points"):
            assert again[name] == run[name]
    assert fake_model.seen == []
    own_copies = ["--corpus", "moved/notes", "--model", f"moved/{fake_model.name}"]
    assert cli("replay", runs[0]["run"], "--without", "p1", *own_copies, "--json").json["status"] == "done"


def test_a_bundles_server_must_be_named_exactly(cli, workspace, model, monkeypatch, tmp_path):
    run = workspace(planner=model.name).start(FLORBIC, VALVE).advance().run
    cli("bundle", "export", run, "--out", "run.gz")
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "elsewhere"))
    cli("bundle", "import", "run.gz")
    assert "Name that yourself" in cli("replay", run, "--model", f"{model.name}/other", status=2).err
    cli("replay", run, "--model", model.name)


def test_a_bundle_that_is_cut_short_is_refused(cli, first, tmp_path):
    cli("bundle", "export", first.run, "--out", "whole.gz")
    (tmp_path / "cut.gz").write_bytes((tmp_path / "whole.gz").read_bytes()[:300])
    assert "not a whole" in cli("bundle", "import", "cut.gz", status=2).err
