from pathlib import Path

import pandas as pd
import pytest
from support import FLORBIC, KETTLE, VALVE
from support.servers import Answer
from tellapart.agent import load_results
from tellapart.evals.datasets.pairs import BUNDLED, load_pairs
from tellapart.evals.sweeps import run
from tellapart.evals.sweeps.store import SweepStore


def test_cells_share_their_calls_and_unread_settings_make_no_cell(sweep, fake_model):
    sweep("--sample", "1", "--strategy", "baseline,questions,self-talk", "--k", "1,2", "--framing", "same,different")
    assert load_results("out")["cell"].nunique() == 10
    requests = [repr(request) for request in fake_model.seen]
    assert len(requests) == len(set(requests))


def test_labels_and_ids_never_reach_a_run(sweep):
    sweep("--sample", "4", "--strategy", "baseline")
    stored = b"".join(path.read_bytes() for path in Path("out").glob("runs.sqlite*"))
    assert b"Patent 1" in stored
    assert not [name for name in load_results("out")["id"] if name.encode() in stored]


def test_bad_input_is_not_retried_and_does_not_stop_the_sweep(sweep, write_lines, monkeypatch):
    monkeypatch.setattr(run, "_GIVE_UP_AFTER", 2)
    pairs = [{"a": f"{KETTLE} It holds {i} cups.", "b": "-" if i < 3 else FLORBIC, "label": 0} for i in range(5)]
    ran = sweep("--strategy", "baseline", "--json", pairs=write_lines("pairs.jsonl", pairs), status=1)
    assert ran.json["counts"][0]["failed"] == 3
    assert ran.json["scores"][0]["n"] == 2
    assert "Text B is empty" in ran.json["audit"][-1]
    assert {row["attempts"] for row in SweepStore(Path("out")).db.rows("SELECT attempts FROM rows")} == {1}


def test_a_model_that_always_fails_stops_the_sweep(cli, model, monkeypatch):
    monkeypatch.setattr(run, "_GIVE_UP_AFTER", 2)
    model.fault = lambda _: Answer("{}", 400)
    options = ("--model", model.name, "--strategy", "baseline", "--concurrency", "1")
    assert "2 pairs in a row failed" in cli("sweep", "examples", *options, "--out", "out", status=1).err


def test_a_column_of_numbers_stands_for_the_imported_patents(cli, sweep, fake_model, write_lines):
    pd.DataFrame({"id": ["US9000001", "US9000002"], "abstract": [FLORBIC, KETTLE]}).to_csv("patents.csv", index=False)
    cli("patents", "import", "patents.csv")
    sweep(
        "--strategy", "baseline", pairs=write_lines("known.jsonl", [{"a": "US9000001", "b": "US9000002", "label": 0}])
    )
    assert KETTLE in fake_model.seen[0].messages[-1][1]

    unknown = write_lines("unknown.jsonl", [{"id": "odd", "a": "US9000001", "b": "US9000003", "label": 0}])
    assert "pair odd" in sweep("--strategy", "baseline", pairs=unknown, out="other", status=2).err


def test_a_sweep_never_writes_over_its_input(sweep):
    pd.DataFrame({"a": [FLORBIC], "b": [VALVE], "label": ["same"]}).to_csv("results.csv")
    before = Path("results.csv").read_text()
    assert "another folder" in sweep("--strategy", "baseline", pairs="results.csv", out=".", status=2).err
    assert Path("results.csv").read_text() == before


@pytest.mark.slow
def test_failed_and_degraded_rows_are_counted_apart_and_retried(cli, model, arxiv, rows_of):
    victim = load_pairs(BUNDLED["examples"], 1)[0]
    model.fault = lambda seen: Answer("{}", 400) if victim.a in str(seen.body) and victim.b in str(seen.body) else None
    arxiv.fault = lambda _: Answer("<html>")
    command = ("sweep", "examples", "--model", model.name, "--sample", "3", "--strategy", "baseline,science")
    command += ("--k", "1", "--out", "out", "--json")
    report = cli(*command, status=1).json
    assert [line["failed"] for line in report["counts"]] == [1, 1]
    assert [line["degraded"] for line in report["counts"]] == [0, 2]
    assert [line["n"] for line in report["scores"][:2]] == [2, 0]
    assert rows_of("out").query("status == 'failed'")["verdict"].isna().all()

    model.fault = None
    arxiv.fault = None
    assert [line["n"] for line in cli(*command).json["scores"][:2]] == [3, 3]


@pytest.mark.slow
def test_a_bundled_sweep_repeats_offline_on_another_machine(cli, sweep, fake_model, arxiv, rows_of, monkeypatch):
    options = ("--sample", "2", "--strategy", "science,placebo,research", "--k", "1")
    sweep(*options)
    cli("bundle", "export", "--sweep", "out", "--out", "sweep.gz")
    monkeypatch.setenv("TELLAPART_HOME", str(Path("another").absolute()))
    fake_model.seen.clear()
    arxiv.seen.clear()
    cli("bundle", "import", "sweep.gz")
    sweep(*options, "--offline", out="again")
    pd.testing.assert_frame_equal(rows_of("again"), rows_of("out"))
    assert fake_model.seen == []
    assert arxiv.seen == []
