"""Model servers: a real llama-server, and a stand-in for the ways in which servers fail."""

import subprocess
import threading

import pytest
from support import FLORBIC, KETTLE, NOTES, VALVE, answers, free_port, program, wait_for
from support.servers import Answer, ModelServer, completion
from tellapart.graphs.schema.events import Called, of_kind
from tellapart.tools.errors import ModelError
from tellapart.tools.models.base import Request
from tellapart.tools.models.names import server_name
from tellapart.tools.models.server import ChatModel
from tellapart.tools.models.weights import model_file

HELLO = Request((("user", "Hello."),), max_tokens=8)


def connect(server, timeout=10):
    return ChatModel(server_name(server.name), 20_000, timeout, 4)


@pytest.fixture(scope="module")
def llama_server():
    port = free_port()
    options = [
        "-m",
        str(model_file("starter-135m")),
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "-c",
        "8192",
        "-t",
        "1",
    ]
    with subprocess.Popen(
        [program("llama-server"), *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            wait_for(lambda: answers(f"http://127.0.0.1:{port}/health"))
            yield f"openai:small@http://127.0.0.1:{port}"
        finally:
            process.kill()


def test_a_real_server_votes_in_json(workspace, llama_server):
    result = workspace(model=llama_server, strategy="baseline").start(FLORBIC, KETTLE).advance()
    assert (result.status, len(result.judgment["votes"])) == ("done", 3)


def test_roles_run_on_different_models_and_a_real_server_gives_log_odds(workspace, llama_server):
    events = []
    result = (
        workspace(strategy="research", judge_model=llama_server, corpus=NOTES)
        .start(FLORBIC, VALVE, events.append)
        .advance()
    )
    assert (result.judgment["method"], result.calibrated) == ("logodds", False)
    assert {call.role for call in of_kind(events, Called) if call.model == llama_server} == {"judge"}
    assert {call.role for call in of_kind(events, Called) if call.model != llama_server} >= {"questioner", "answerer"}


def test_a_prompt_cut_by_the_server_is_not_trusted(model):
    model.fault = lambda _: completion(
        "yes", usage={"prompt_tokens": 2050, "completion_tokens": 1, "total_tokens": 2051}
    )
    with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
        connect(model).complete([Request((("user", "word " * 8000),))])


def test_an_answer_filed_as_reasoning_is_used_and_an_empty_one_never(model):
    model.fault = lambda _: completion(None, reasoning_content='{"label": 1, "confidence": 7}')
    assert connect(model).complete([HELLO])[0].text == '{"label": 1, "confidence": 7}'
    model.fault = lambda _: completion(None)
    with pytest.raises(ModelError, match="empty reply"):
        connect(model).complete([HELLO])


def test_a_busy_server_is_tried_again(model):
    model.fault = lambda _: Answer("{}", 429, {"Retry-After": "0"}) if len(model.seen) < 3 else completion("fine")
    assert connect(model).complete([HELLO])[0].text == "fine"


@pytest.mark.parametrize(
    "junk", ["<html>Bad gateway</html>", "{}", '{"choices": []}', '{"choices": [{"message": 3}]}', "\x00\x01"]
)
def test_junk_is_a_failure(model, junk):
    model.fault = lambda _: Answer(junk, headers={"Content-Type": "application/json"})
    with pytest.raises(ModelError):
        connect(model).complete([HELLO])


def test_a_stalled_server_is_a_failure(model):
    release = threading.Event()
    model.fault = lambda _: release.wait(60) and None
    with pytest.raises(ModelError, match="timed out"):
        connect(model, timeout=0.3).complete([HELLO])
    release.set()


def test_openais_key_goes_to_no_other_server(model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private-one")
    connect(model).complete([HELLO])
    assert "private" not in str(model.seen[0].headers)


def test_requests_in_flight_are_limited():
    server, lock, flying = ModelServer(), threading.Lock(), [0, 0]
    together = threading.Barrier(4, timeout=30)

    def count(_):
        with lock:
            flying[0] += 1
            flying[1] = max(flying)
        together.wait()
        with lock:
            flying[0] -= 1

    server.fault = count
    connect(server).complete([HELLO] * 12)
    server.stop()
    assert flying[1] == 4
