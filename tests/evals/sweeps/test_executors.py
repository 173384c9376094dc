"""However a sweep is run or interrupted, its rows are the same."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from distributed import Client
from support import NOTES, free_port, spawn, wait_for

pytestmark = pytest.mark.slow


def interrupt(command, model, after_calls, how):
    release = threading.Event()

    def hold_up(_):
        if len(model.seen) > after_calls:
            release.wait(60)

    model.fault = hold_up
    process = spawn(*command)
    wait_for(lambda: len(model.seen) > after_calls)
    process.send_signal(how)
    process.communicate(timeout=60)
    release.set()


def test_killed_and_interrupted_a_sweep_gives_the_same_rows(cli, model, rows_of, monkeypatch, tmp_path):
    command = ["sweep", "examples", "--model", model.name, "--sample", "8", "--strategy", "baseline,self-talk,cot"]
    command += ["--k", "1", "--concurrency", "3"]
    interrupt([*command, "--out", "killed"], model, 20, signal.SIGKILL)
    interrupt([*command, "--out", "killed"], model, 70, signal.SIGINT)
    cli(*command, "--out", "killed")
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "another"))
    cli(*command, "--out", "whole")
    assert len(rows_of("whole")) == 24
    pd.testing.assert_frame_equal(rows_of("killed"), rows_of("whole"))


def test_worker_processes_give_the_same_rows(cli, model, rows_of):
    command = ("sweep", "examples", "--model", model.name, "--sample", "4", "--strategy", "baseline")
    cli(*command, "--out", "spread", "--workers", "2")
    cli(*command, "--out", "whole")
    pd.testing.assert_frame_equal(rows_of("spread"), rows_of("whole"))


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and two workers on loopback, each with a home of its own."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    dask = Path(sys.executable).with_name("dask")
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(name, *arguments):
            environment = os.environ | {"TELLAPART_HOME": str(tmp_path / name)}
            process = subprocess.Popen([dask, *arguments, *quiet], env=environment, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "scheduler", "--port", str(port))
        options = ("--nthreads", "1", "--no-nanny", "--memory-limit", "0")
        workers = [start(name, "worker", address, *options) for name in ("first", "second")]
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_cluster_that_loses_a_worker_gives_the_same_rows(cli, cluster, model, arxiv, rows_of, monkeypatch, tmp_path):
    address, workers = cluster
    command = ["sweep", "examples", "--model", model.name, "--sample", "4", "--strategy", "baseline,science,placebo"]
    command += ["--k", "1", "--corpus", NOTES]
    model.fault = lambda _: workers[0].kill() if len(model.seen) == 25 else None
    monkeypatch.setenv("TELLAPART_SOURCE_INTERVAL", "0.05")
    cli(*command, "--out", "spread", "--scheduler", address)
    assert workers[0].poll() is not None
    assert min(later.at - earlier.at for earlier, later in pairwise(arxiv.seen)) >= 0.045

    replayed = cli("replay", rows_of("spread")["run"][1], "--sweep", "spread", "--json").json
    assert replayed["cost"]["model_calls"] == 0

    Path("p.csv").write_text("id,abstract\n" + "".join(f"{9_000_000 + i},Pump number {i}.\n" for i in range(300)))
    cli("patents", "import", "p.csv")
    assert "300 more" in cli("patents", "embed", "--scheduler", address).out

    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "another"))
    cli(*command, "--out", "whole")
    pd.testing.assert_frame_equal(rows_of("spread"), rows_of("whole"))
