"""What may leave the machine, and what stays on it."""

import json
import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import requests
from support.servers import Answer, Server, completion
from support import FLORBIC, KETTLE, NOTES, VALVE
from tellapart.graphs.schema import events as ev
from tellapart.tools.errors import InputError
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


def test_offline_attempts_no_connection_but_to_the_named_server(model, collector, tmp_path):
    tracing = {
        "LANGSMITH_TRACING": "true",
        "LANGSMITH_API_KEY": "x",
        "LANGSMITH_ENDPOINT": collector.url,
        "HF_ENDPOINT": collector.url,
    }
    options = [
        "--offline",
        "--strategy",
        "research",
        "--source",
        "arxiv,scholar",
        "--corpus",
        NOTES,
        "--model",
        model.name,
    ]
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, "judge", FLORBIC, VALVE, *options],
        env=os.environ | tracing,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert {tuple(attempt) for attempt in json.loads((tmp_path / "attempts.json").read_text())} == {
        ("127.0.0.1", urlsplit(model.url).port)
    }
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


@pytest.mark.parametrize("switched_on", [False, True])
def test_langsmith_needs_our_own_switch(collector, model, switched_on):
    variables = {"LANGSMITH_TRACING": "true", "LANGSMITH_API_KEY": "x", "LANGSMITH_ENDPOINT": collector.url}
    command = [
        "judge",
        KETTLE,
        KETTLE,
        "--strategy",
        "baseline",
        "--model",
        model.name,
        "--set",
        f"langsmith={switched_on}",
    ]
    subprocess.run(
        [sys.executable, "-c", WATCHED, *command], env=os.environ | variables, capture_output=True, check=True
    )
    assert any("runs" in seen.path for seen in collector.seen) == switched_on


def test_a_model_that_is_not_on_disk_names_models_pull(cli):
    assert (
        "models pull" in cli("judge", FLORBIC, VALVE, "--offline", "--model", "hf:nobody/nothing/x.gguf", status=1).err
    )


def test_a_query_never_carries_a_sentence_and_is_logged(workspace, model, arxiv):
    secret = "Florbic gates stop backflow."
    model.fault = lambda seen: completion(secret) if "search query" in seen.body["messages"][0]["content"] else None
    workspace(strategy="research").start(f"{secret} {KETTLE}", VALVE, (events := []).append).advance()
    assert ev.of_kind(events, ev.Searched)[0].sent == arxiv.queries != []
    assert not any("backflow" in query for query in arxiv.queries)


def test_an_offline_run_stays_offline_when_resumed_or_replayed(workspace, arxiv):
    workspace(strategy="research", offline=True).start(FLORBIC, VALVE).advance(one_node=True)
    workspace().reopen("last").advance()
    workspace().replay("last", changes={"seed": 5}).advance()
    workspace().replay("last", question="What is an emitter?").advance()
    with pytest.raises(InputError, match="offline"):
        workspace().replay("last", changes={"offline": False})
    assert arxiv.seen == []


def test_forget_leaves_no_byte_of_the_text(workspace, cli, home):
    made = workspace(strategy="research", corpus=NOTES)
    kept = made.start(FLORBIC, VALVE).advance()
    secret = made.start(FLORBIC.replace("florbic", "xyzzyq"), VALVE).advance()
    made.influence(secret.run)
    made.follow_up(secret.run, "Why xyzzyq?")
    made.replay(secret.run, ["q1"]).advance(one_node=True)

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
