import json
import signal
import subprocess
import sys
import threading
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from support.servers import Answer
from support import FLORBIC, KETTLE, NOTES, free_port, spawn, wait_for
from tellapart.agent import load_results
from tellapart.evals.datasets.pairs import BUNDLED, load_pairs


def rows_of(folder):
    return pd.read_csv(Path(folder, "results.csv")).drop(columns="seconds")


@pytest.fixture
def sweep(cli, model):
    return lambda *options, status=0: cli(
        "sweep", "examples", "--model", model.name, "--out", "out", *options, status=status
    )


def test_samples_are_stratified_seeded_and_nested():
    small, large, other = (load_pairs(BUNDLED["examples"], size, seed) for size, seed in ((8, 0), (20, 0), (8, 1)))
    assert set(Counter(pair.kind for pair in large).values()) == {5}
    assert small == large[:8] != other


@pytest.mark.parametrize("form", ["csv", "parquet", "jsonl"])
def test_every_format_gives_the_same_sample(form):
    frame, path = pd.read_json(BUNDLED["examples"], lines=True), Path(f"pairs.{form}")
    {"parquet": frame.to_parquet, "jsonl": lambda p: frame.to_json(p, orient="records", lines=True)}.get(
        form, frame.to_csv
    )(path)
    assert load_pairs(path, 4) == load_pairs(BUNDLED["examples"], 4)


def test_cells_share_their_calls_and_unread_settings_make_no_cell(sweep, model):
    sweep("--sample", "2", "--strategy", "baseline,questions,self-talk", "--k", "1,2", "--framing", "same,different")
    rows = load_results("out")
    assert (len(rows), rows["cell"].nunique()) == (20, 10)
    assert {"id", "strategy", "label", "status", "verdict", "p_same"} <= set(rows_of("out").columns)
    bodies = [json.dumps(seen.body) for seen in model.seen]
    assert len(bodies) == len(set(bodies))


def test_labels_and_ids_never_reach_a_run(sweep):
    sweep("--sample", "4", "--strategy", "baseline")
    stored = b"".join(path.read_bytes() for path in Path("out").glob("runs.sqlite*"))
    assert b"Patent 1" in stored
    assert not any(name.encode() in stored for name in load_results("out")["id"])


def test_a_sweep_is_extended_but_never_changed(sweep, model, cli):
    sweep("--sample", "2", "--strategy", "baseline")
    before = rows_of("out")
    sweep("--sample", "4", "--strategy", "baseline,cot", "--temperature", "0.7,0.2")
    assert (len(rows_of("out")), set(before["run"]) <= set(rows_of("out")["run"])) == (16, True)
    assert "temperature (was 0.2, 0.7, now 1.0)" in sweep("--strategy", "baseline", "--temperature", "1", status=2).err
    assert "seed" in sweep("--strategy", "baseline", "--seed", "1", status=2).err
    assert (
        "model (was"
        in cli("sweep", "examples", "--strategy", "baseline", "--model", "starter-135m", "--out", "out", status=2).err
    )
    assert (
        "the data"
        in cli("sweep", "evidence", "--strategy", "baseline", "--model", model.name, "--out", "out", status=2).err
    )


def test_a_changed_prompt_is_refused(sweep, tmp_path):
    for text, status in (("One {{ patents }}", 0), ("Two {{ patents }}", 2)):
        (tmp_path / "vote.txt").write_text(text)
        ran = sweep("--sample", "1", "--strategy", "baseline", "--prompts", tmp_path, status=status)
    assert "the prompts in" in ran.err


def test_a_toml_file_describes_a_sweep_and_a_dry_run_calls_nothing(cli, model):
    Path("plan.toml").write_text(
        f'pairs = "examples"\nsample = 3\nmodel = "{model.name}"\nstrategy = ["baseline", '
        f'"self-talk"]\nk = 2\norder = ["ab", "ba"]'
    )
    estimate = cli("sweep", "plan.toml", "--dry-run", "--json").json
    assert (estimate["pairs"], estimate["cells"], model.seen) == (3, 4, [])
    cli("sweep", "plan.toml", "--out", "out")
    assert estimate["calls"] == pytest.approx(len(model.seen), rel=0.2)


def test_unlabelled_pairs_need_a_label_and_the_audit_says_what_that_means(cli, model):
    pd.DataFrame({"a": [FLORBIC, KETTLE], "b": [KETTLE, KETTLE]}).to_csv("theirs.csv")
    command = ("sweep", "theirs.csv", "--model", model.name, "--strategy", "baseline", "--out", "out", "--json")
    assert "--label different" in cli(*command, status=2).err
    report = cli(*command, "--label", "different").json
    assert {line["cell"]: line["accuracy"] for line in report["scores"]}["always-different"] == 1
    assert ("one class only" in report["audit"][0], "Identical texts" in report["audit"][1]) == (True, True)


def test_failed_and_degraded_rows_are_counted_apart_and_retried(sweep, model, arxiv):
    victim = load_pairs(BUNDLED["examples"], 1)[0]
    model.fault = lambda seen: Answer("{}", 400) if victim.a in str(seen.body) and victim.b in str(seen.body) else None
    arxiv.fault = lambda _: Answer("<html>")
    options = ("--sample", "3", "--strategy", "baseline,science", "--k", "1", "--json")
    report = sweep(*options, status=1).json
    assert [(line["failed"], line["degraded"]) for line in report["counts"]] == [(1, 0), (1, 2)]
    assert [line["n"] for line in report["scores"][:2]] == [2, 0]
    assert rows_of("out").query("status == 'failed'")["verdict"].isna().all()
    model.fault = arxiv.fault = None
    assert [line["n"] for line in sweep(*options).json["scores"][:2]] == [3, 3]


def test_killed_three_times_a_sweep_gives_the_same_rows(cli, model, monkeypatch, tmp_path):
    options = [
        "--model",
        model.name,
        "--sample",
        "12",
        "--strategy",
        "baseline,self-talk,cot",
        "--k",
        "1",
        "--concurrency",
        "3",
    ]
    for how, calls in ((signal.SIGKILL, 20), (signal.SIGINT, 70), (signal.SIGKILL, 130)):
        release = threading.Event()
        model.fault = lambda _, calls=calls, release=release: len(model.seen) > calls and release.wait(60) and None
        process = spawn("sweep", "examples", *options, "--out", "killed")
        wait_for(lambda calls=calls: len(model.seen) > calls)
        process.send_signal(how)
        process.communicate(timeout=60)
        release.set()
    cli("sweep", "examples", *options, "--out", "killed")
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "another"))
    cli("sweep", "examples", *options, "--out", "whole")
    assert len(rows_of("whole")) == 36
    pd.testing.assert_frame_equal(rows_of("killed"), rows_of("whole"))


def test_worker_processes_give_the_same_rows(cli, sweep, model):
    sweep("--sample", "4", "--strategy", "baseline", "--workers", "2")
    cli("sweep", "examples", "--model", model.name, "--sample", "4", "--strategy", "baseline", "--out", "whole")
    pd.testing.assert_frame_equal(rows_of("out"), rows_of("whole"))


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each with a home of its own. Their literature is a closed port."""
    import os

    address, dask = f"tcp://127.0.0.1:{free_port()}", str(Path(sys.executable).with_name("dask"))
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    commands = [
        ["scheduler", "--port", address.rpartition(":")[2]],
        *[["worker", address, "--nthreads", "1", "--no-nanny", "--memory-limit", "0"]] * 2,
    ]
    with ExitStack() as stack:
        processes = []
        for i, command in enumerate(commands):
            environment = os.environ | {"TELLAPART_HOME": str(tmp_path / f"worker{i}")}
            processes.append(
                stack.enter_context(
                    subprocess.Popen([dask, *command, *quiet], env=environment, stderr=subprocess.DEVNULL)
                )
            )
            stack.callback(processes[-1].kill)
        from distributed import Client

        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(cli, cluster, model, arxiv, monkeypatch, tmp_path):
    address, workers = cluster
    options = [
        "--model",
        model.name,
        "--sample",
        "8",
        "--strategy",
        "baseline,science,placebo",
        "--k",
        "1",
        "--corpus",
        NOTES,
    ]
    model.fault = lambda _: workers[0].kill() if len(model.seen) == 45 else None
    monkeypatch.setenv("TELLAPART_SOURCE_INTERVAL", "0.05")
    cli("sweep", "examples", *options, "--out", "spread", "--scheduler", address)
    assert workers[0].poll() is not None
    assert min(later.at - earlier.at for earlier, later in pairwise(arxiv.seen)) >= 0.045
    calls = len(model.seen)
    assert cli("replay", rows_of("spread")["run"][1], "--sweep", "spread", "--json").json["cost"]["model_calls"] == 0
    assert len(model.seen) == calls

    Path("p.csv").write_text("id,abstract\n" + "".join(f"{9_000_000 + i},Pump number {i}.\n" for i in range(300)))
    cli("patents", "import", "p.csv")
    assert "300 more" in cli("patents", "embed", "--scheduler", address).out

    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "another"))
    cli("sweep", "examples", *options, "--out", "whole")
    pd.testing.assert_frame_equal(rows_of("spread"), rows_of("whole"))


def test_a_bundled_sweep_repeats_offline_on_another_machine(cli, sweep, model, arxiv, monkeypatch, tmp_path):
    options = ("--sample", "2", "--strategy", "science,placebo,research", "--k", "1")
    sweep(*options)
    cli("bundle", "export", "--sweep", "out", "--out", "sweep.gz")
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "another"))
    calls = len(model.seen), len(arxiv.seen)
    cli("bundle", "import", "sweep.gz")
    cli("sweep", "examples", "--model", model.name, *options, "--offline", "--out", "again")
    pd.testing.assert_frame_equal(rows_of("again"), rows_of("out"))
    assert (len(model.seen), len(arxiv.seen)) == calls


def test_a_report_calls_no_model_and_its_wrong_pairs_open_their_traces(cli, sweep, model, browse, tmp_path):
    sweep("--sample", "8", "--strategy", "baseline,cot", "--framing", "same,different", "--order", "ab,ba")
    cli("sweep", "examples", "--sample", "8", "--strategy", "questions", "--model", model.name, "--out", "second")
    model.stop()
    assert "always-different" in cli("report", "out", "second", "--html", "report.html", "--export", "tables").out
    report = cli("report", "out", "second", "--json").json
    assert report["comparisons"][-1]["cell"] == "second/questions"
    assert all(line["joint_correct"] is not None for line in report["paper"][:16])
    assert all(line["order_flips"] is not None for line in report["biases"][:8])
    assert len(pd.read_parquet("tables/rows.parquet")) == 72
    assert r"\toprule" in Path("tables/scores.tex").read_text() == cli("report", "out", "second", "--latex").out[:-1]
    page = browse(tmp_path / "report.html")
    page.click("details summary")
    page.click("button[data-trace]")
    trace = page.frame_locator("iframe")
    trace.locator('.node[data-id="verdict"]').click()
    assert "vote" in trace.locator("#details").inner_text()
