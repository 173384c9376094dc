"""Killed processes, full disks and damaged files: nothing stored is lost, and nothing hangs.

ROUNDS=10 repeats each test with ten seeds.
"""

import filecmp
import hashlib
import json
import os
import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest
from support import FLORBIC, KETTLE, TELLAPART, VALVE, program, spawn, wait_for
from support.servers import Answer, Server
from tellapart.agent import load_results
from tellapart.tools.models.hub import models_folder
from tellapart.tools.models.weights import model_file

pytestmark = pytest.mark.slow


@pytest.fixture(params=range(int(os.environ.get("ROUNDS", 1))))
def random(request):
    return Random(f"{request.function.__name__} {request.param}")


def kill(process, condition, delay=0.0):
    """kill -9, `delay` seconds after `condition` holds. The process must still be at work by then."""
    wait_for(lambda: condition() or process.poll() is not None)
    time.sleep(delay)
    process.kill()
    process.communicate(timeout=60)
    assert process.returncode == -9


def size(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def assert_sound(*folders):
    for path in (path for folder in folders for path in Path(folder).glob("*.sqlite")):
        with closing(sqlite3.connect(path)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)], path


def export(name, numbers):
    Path(name).write_text("id,abstract\n" + "".join(f"{n},{KETTLE} Model {n}.\n" for n in numbers))
    return name


def science(model):
    """A run that searches, indexes and votes, with no checker to load."""
    return ("judge", FLORBIC, KETTLE, "--model", model.name, "--strategy", "science", "--k", "2", "--json")


def outcome(result):
    return {name: result[name] for name in ("status", "verdict", "p_same", "questions", "steps", "degraded")}


def test_killed_while_importing(cli, home, random):
    cli("patents", "import", export("old.csv", [8_000_001]))
    process = spawn("patents", "import", export("new.csv", range(9_000_000, 9_040_000)))
    written = random.randrange(1, 3_000_000)
    kill(process, lambda: size(home / "patents.sqlite-wal") > written)
    assert_sound(home)
    assert cli("patents", "show", "8000001", "--json").json["abstract"].startswith(KETTLE)
    assert cli("patents", "import", "new.csv", "--json").json["total"] == 40_001


def test_killed_while_indexing(cli, home, model, arxiv, random, monkeypatch, tmp_path):
    arxiv.papers = [paper | {"body": f"Gate {i} of the rig was tested. " * 900} for i, paper in enumerate(arxiv.papers)]
    kill(spawn(*science(model)), (home / "chroma" / "chroma.sqlite3").exists, random.uniform(0, 1))
    assert_sound(home)
    resumed = cli("resume", "last", "--json").json
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "undisturbed"))
    assert outcome(resumed) == outcome(cli(*science(model)).json)


def test_killed_while_judging(cli, home, model, random, monkeypatch, tmp_path):
    command = ("judge", FLORBIC, VALVE, "--model", model.name, "--strategy", "self-talk", "--json")
    calls = random.randrange(1, 16)
    model.fault = lambda _: time.sleep(0.05)
    kill(spawn(*command), lambda: len(model.seen) >= calls, random.uniform(0, 0.08))
    assert_sound(home)
    resumed = cli("resume", "last", "--json").json
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "undisturbed"))
    assert outcome(resumed) == outcome(cli(*command).json)


def test_killed_while_sweeping(cli, home, model, random, monkeypatch, tmp_path):
    command = ("sweep", "examples", "--model", model.name, "--sample", "12", "--strategy", "baseline,questions")
    calls = random.randrange(1, 100)
    kill(spawn(*command, "--out", "killed"), lambda: len(model.seen) >= calls, random.uniform(0, 0.05))
    assert_sound(home, "killed")
    cli(*command, "--out", "killed")
    monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / "undisturbed"))
    cli(*command, "--out", "whole")
    killed, whole = (load_results(name).drop(columns="seconds") for name in ("killed", "whole"))
    assert killed.equals(whole)


def test_killed_while_downloading(random, tmp_path):
    content = random.randbytes(2**25)
    hub = Server()
    sent = []

    def serve(seen):
        if seen.path.startswith("/api/"):
            return Answer(json.dumps({"id": "owner/repo", "siblings": [{"rfilename": "model.gguf"}]}))
        start = int(seen.headers.get("Range", "bytes=0-")[6:-1])
        headers = {"ETag": hashlib.sha256(content).hexdigest(), "X-Repo-Commit": "0" * 40}

        def blocks():
            for at in range(start, len(content), 2**20):
                sent.append(at)
                time.sleep(0.02)
                yield content[at : at + 2**20]

        return Answer(blocks() if seen.method == "GET" else b"", 206 if start else 200, headers, len(content) - start)

    hub.fault = serve
    megabytes = random.randrange(1, 28)
    environment = os.environ | {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": str(tmp_path / "hub")}
    command = ("models", "pull", "hf:owner/repo/model.gguf")
    kill(spawn(*command, env=environment), lambda: len(sent) >= megabytes)
    assert list(tmp_path.rglob("model.gguf")) == []
    printed, errors = spawn(*command, env=environment).communicate(timeout=120)
    assert "is ready (32 MB)" in printed, errors
    assert next(tmp_path.rglob("model.gguf")).read_bytes() == content
    hub.stop()


def test_killed_while_converting_a_model(cli, random, monkeypatch, tmp_path):
    whole = model_file("starter-135m")
    shutil.copytree(models_folder() / "complete", tmp_path / "models" / "complete")
    monkeypatch.setenv("TELLAPART_MODELS", str(tmp_path / "models"))
    partial = (tmp_path / "models" / whole.name).with_suffix(".partial")
    written = random.randrange(10**7)
    process = spawn("models", "pull", "starter-135m", "--offline")
    kill(process, lambda: size(partial) > written or partial.with_suffix(".gguf").exists())
    cli("models", "pull", "starter-135m", "--offline")
    assert filecmp.cmp(model_file("starter-135m"), whole, shallow=False)
    assert not partial.exists()


@pytest.mark.parametrize("work", ["judge", "sweep", "import", "trace"])
def test_a_full_disk_is_explained_and_loses_nothing(cli, home, model, random, work):
    """A limit on the size of files stands in for the disk."""
    arm = ("--model", model.name, "--strategy", "self-talk")
    first = cli("judge", FLORBIC, KETTLE, *arm, "--json").json
    Path("trace.html").write_text("the old page")
    command = {
        "judge": ("judge", FLORBIC, VALVE, *arm),
        "sweep": ("sweep", "examples", "--sample", "4", *arm, "--out", "out"),
        "import": ("patents", "import", export("new.csv", range(9_000_000, 9_005_000))),
        "trace": ("trace", "last", "--html", "trace.html"),
    }[work]
    room = random.randrange(20_000 if work == "trace" else 200_000)
    process = spawn(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    errors = process.communicate(timeout=120)[1]
    assert process.returncode in (1, 2), errors
    assert "Traceback" not in errors
    assert "space" in errors
    assert_sound(home, "out")
    assert Path("trace.html").read_text() == "the old page"
    assert cli("trace", first["run"], "--json").json["result"] == first
    cli(*command)


def test_a_read_only_home_can_be_read_and_explains_why_it_cannot_be_written(cli, home, model, tmp_path):
    arm = ("--model", model.name, "--strategy", "baseline")
    run = json.loads(spawn("judge", FLORBIC, KETTLE, *arm, "--json").communicate()[0])["run"]
    for path in [*home.iterdir(), home]:
        path.chmod(0o555)
    unprivileged = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def try_to(*command):
        return subprocess.run([*unprivileged, TELLAPART, *command], capture_output=True, text=True, timeout=120)

    assert run in try_to("runs").stdout
    assert try_to("trace", run, "--html", "page.html").returncode == 0
    refused = try_to("judge", FLORBIC, VALVE, *arm)
    assert refused.returncode == 1
    assert refused.stdout == ""
    assert "TELLAPART_HOME" in refused.stderr
    home.chmod(0o755)


def test_a_home_that_is_a_file_is_explained(cli, home):
    home.write_text("a file, not a folder")
    assert "TELLAPART_HOME" in cli("judge", FLORBIC, KETTLE, "--strategy", "checker", status=1).err


@pytest.mark.parametrize("how", ["all of it", "some pages"])
def test_a_damaged_cache_index_and_checkpoints_are_rebuilt_and_runs_are_kept(cli, model, home, random, how):
    first = json.loads(spawn(*science(model)).communicate()[0])
    for path in (home / "cache.sqlite", home / "checkpoints.sqlite", *(home / "chroma").rglob("*.*")):
        content = bytearray(path.read_bytes())
        for at in range(0, len(content), 4096):
            if how == "all of it" or (at and random.random() < 0.3):
                content[at : at + 4096] = random.randbytes(len(content[at : at + 4096]))
        path.write_bytes(content)
    assert outcome(cli(*science(model)).json) == outcome(first)
    assert len(cli("runs", "--json").json) == 2


def test_a_server_that_dies_in_a_sweep_costs_no_finished_row(cli, model, random):
    command = ("sweep", "examples", "--model", model.name, "--sample", "8", "--strategy", "baseline", "--out", "out")
    calls = random.randrange(3, 20)
    model.fault = lambda _: Answer("{", length=999) if len(model.seen) > calls else None
    cli(*command, "--concurrency", "1", status=1)
    rows = load_results("out")
    assert (rows["status"] == "done").sum() == calls // 3
    assert rows[rows["status"] == "failed"]["verdict"].isna().all()
    model.fault = None
    model.seen.clear()
    cli(*command)
    assert set(load_results("out")["status"]) == {"done"}
    assert len(model.seen) == 3 * (8 - calls // 3)
