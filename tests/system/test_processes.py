"""The command line as a process: what it loads, its locale, signals, and several at once on one home."""

import csv
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support import FLORBIC, KETTLE, NOTES, VALVE, spawn, wait_for

pytestmark = pytest.mark.slow


def loaded_by(module):
    code = f"import sys, {module}; print(*sys.modules)"
    return set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split())


def stall(model, words):
    """The server holds back its replies to requests that have these words, until the event is set."""
    release = threading.Event()

    def hold(seen):
        if words in str(seen.body):
            release.wait(120)

    model.fault = hold
    return release


def wait_for_request(model, words):
    wait_for(lambda: any(words in str(seen.body) for seen in model.seen))


@pytest.mark.parametrize(
    ("module", "unneeded"),
    [
        ("cli", {"click"}),
        ("cli.root", {"numpy", "pydantic", "rich"}),
        ("repl", {"numpy", "langgraph", "langchain_core"}),
        ("cli.commands.judge", {"pandas", "torch", "chromadb", "llama_cpp", "openai", "matplotlib", "docx"}),
    ],
)
def test_nothing_is_imported_before_it_is_needed(module, unneeded):
    assert loaded_by(f"tellapart.agent.{module}") & unneeded == set()


def test_an_ascii_locale_loses_no_character(cli):
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    text = "A filter has a film that is 5 µm thick, and a frame that holds the film."
    process = spawn("judge", text, text, "--strategy", "checker", env=os.environ | ascii_locale)
    process.communicate(timeout=120)
    assert "5 µm" in cli("runs", "--json").json[0]["a"]


def test_ctrl_c_leaves_a_run_that_resume_finishes(cli, model):
    release = stall(model, "label")
    process = spawn("judge", FLORBIC, VALVE, "--model", model.name, "--strategy", "self-talk", "--k", "1")
    wait_for_request(model, "label")
    assert "still going" in cli("forget", "last", status=2).err
    process.send_signal(signal.SIGINT)
    assert "tellapart resume" in process.communicate(timeout=60)[1]
    release.set()
    assert cli("resume", "last", "--json").json["steps"] == ["question", "answer", "judge"]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_many_pairs_as_ctrl_c_does(cli, model, how):
    Path("pairs.csv").write_text(f"a,b\n{FLORBIC},{VALVE}\n{FLORBIC},{KETTLE}\n")
    release = stall(model, "spout")
    command = ("judge", "--pairs", "pairs.csv", "--model", model.name, "--strategy", "baseline", "--out", "out.csv")
    process = spawn(*command, preexec_fn=lambda: signal.signal(how, signal.SIG_DFL))
    wait_for_request(model, "spout")
    process.send_signal(how)
    assert "goes on from here" in process.communicate(timeout=60)[1]
    release.set()
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert [row["status"] for row in csv.DictReader(file)] == ["done", "not judged yet"]
    assert cli("runs", "--status", "running", "--json").json == []


def test_the_same_pairs_twice_at_once_both_finish(model):
    Path("pairs.csv").write_text("a,b\n" + "".join(f"{FLORBIC} Size {size}.,{VALVE}\n" for size in range(12)))
    command = ("judge", "--pairs", "pairs.csv", "--model", model.name, "--strategy", "baseline", "--json")
    processes = [spawn(*command), spawn(*command)]
    first, second = (process.communicate(timeout=180)[0] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert first == second


def test_two_processes_share_one_index(cli, model):
    options = ("--model", model.name, "--strategy", "science", "--k", "1", "--corpus", NOTES, "--json")
    processes = [spawn("judge", f"{FLORBIC} Size {size}.", VALVE, *options) for size in range(2)]
    for process in processes:
        result = json.loads(process.communicate(timeout=300)[0])
        assert result["status"] == "done"
        assert not result["degraded"]
