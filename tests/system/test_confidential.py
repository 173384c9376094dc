"""What may leave the machine, and what stays on it."""

import json
import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import requests
from support import FLORBIC, KETTLE, NOTES, VALVE
from support.script import call
from support.servers import Answer, Server
from tellapart.graphs.runs.replay import WhatIf
from tellapart.tools.offline import OfflineError, offline

# Installed before ours, so it sees every attempt, even one that the guard then refuses.
WATCHED = """
import atexit, json, sys
attempts = []
sys.addaudithook(lambda event, args: attempts.append(list(args[1][:2] if event == "socket.connect" else args[:2]))
                 if event in ("socket.connect", "socket.getaddrinfo") else None)
atexit.register(lambda: open("attempts.json", "w").write(json.dumps(attempts)))
from tellapart.agent.cli import main
main()
"""


@pytest.fixture
def collector():
    server = Server()
    server.fault = lambda _: Answer("{}")
    yield server
    server.stop()


def watched(*arguments, **variables):
    """Run a command in a process of its own, which notes every connection that is attempted."""
    command = [sys.executable, "-c", WATCHED, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def tracing_to(collector):
    return {"LANGSMITH_TRACING": "true", "LANGSMITH_API_KEY": "x", "LANGSMITH_ENDPOINT": collector.url}


@pytest.mark.slow
def test_offline_attempts_no_connection_but_to_the_named_server(model, collector, tmp_path):
    model.plan = ["search", call("search_scholar", query="florbic"), call("search_corpus", query="florbic"), "read"]
    sources = ["--source", "arxiv,scholar", "--corpus", NOTES]
    variables = tracing_to(collector) | {"HF_ENDPOINT": collector.url}
    watched("judge", FLORBIC, VALVE, "--offline", "--model", model.name, *sources, **variables)
    attempts = {tuple(attempt) for attempt in json.loads((tmp_path / "attempts.json").read_text())}
    assert attempts == {("127.0.0.1", urlsplit(model.url).port)}
    assert collector.seen == []


def test_the_guard_stops_any_library(collector, model):
    with offline([model.url]):
        with pytest.raises(requests.ConnectionError, match="--offline"):
            requests.get(collector.url)
        with pytest.raises(OfflineError), socket.socket(type=socket.SOCK_DGRAM) as datagram:
            datagram.sendto(b"x", ("127.0.0.1", urlsplit(collector.url).port))
        socket.create_connection(("127.0.0.1", urlsplit(model.url).port)).close()
    assert collector.seen == []
    assert requests.get(collector.url).ok


@pytest.mark.slow
@pytest.mark.parametrize("switched_on", [False, True])
def test_langsmith_needs_our_own_switch(collector, model, switched_on):
    options = ["--strategy", "baseline", "--model", model.name, "--set", f"langsmith={switched_on}"]
    watched("judge", KETTLE, KETTLE, *options, **tracing_to(collector))
    assert any("runs" in seen.path for seen in collector.seen) == switched_on


def test_a_model_that_is_not_on_disk_names_models_pull(cli):
    ran = cli("judge", FLORBIC, VALVE, "--offline", "--model", "hf:nobody/nothing/x.gguf", status=1)
    assert "models pull" in ran.err


def test_forget_leaves_no_byte_of_the_text(workspace, fake_model, cli, home):
    made = workspace(model=fake_model.name, corpus=NOTES)
    kept = made.start(FLORBIC, VALVE).advance()
    documents = {"a": {"description": "The xyzzyq gate is ours alone."}}
    secret = made.start(FLORBIC.replace("florbic", "xyzzyq"), VALVE, documents=documents).advance()
    made.influence(secret.run)
    made.chat(secret.run).ask("Why xyzzyq?")
    made.replay(secret.run, WhatIf(without=["q1"])).advance(one_node=True)

    def holders():
        return [path.name for path in home.rglob("*") if path.is_file() and b"xyzzyq" in path.read_bytes()]

    assert holders()
    cli("forget", secret.run)
    assert holders() == []
    assert made.replay(kept.run).advance().cost["model_calls"] == 0


def test_keys_reach_no_log_trace_or_bundle(cli, model, home, monkeypatch, tmp_path):
    monkeypatch.setenv("TELLAPART_API_KEY", key := "plain-secret-value")
    model.fault = lambda _: Answer(json.dumps({"error": {"message": f"Incorrect API key: {key}"}}), 401)
    ran = cli("judge", FLORBIC, VALVE, "--model", model.name, "--json", status=1)
    assert model.seen[0].headers["Authorization"] == f"Bearer {key}"
    cli("trace", "last", "--html", "page.html")
    assert key not in ran.out + ran.err
    assert not any(key.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
