"""A real llama-server, with a real model."""

import subprocess
from dataclasses import replace

import pytest
from support import FLORBIC, KETTLE, answers, free_port, program, wait_for
from support.conversations import CASE, JUDGE, YES_OR_NO, continued
from support.tiny_models import llama_sample
from tellapart.tools.models import server
from tellapart.tools.models.names import server_name
from tellapart.tools.models.pool import model_fingerprint
from tellapart.tools.models.weights import model_file

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def name():
    """SmolLM2's own template has no tools. Qwen2.5's has them, and the same control tokens."""
    port = free_port()
    command = [program("llama-server"), "--model", model_file("starter-135m"), "--ctx-size", "8192", "--threads", "1"]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    command += ["--jinja", "--chat-template-file", llama_sample("Qwen-Qwen2.5-7B-Instruct.jinja")]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: answers(f"http://127.0.0.1:{port}/health"))
            yield f"openai:small@http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def served(name):
    return server.connect(server_name(name), 8192, 120, 2)


def test_it_calls_a_tool_and_takes_the_result(served):
    request = replace(CASE, tools=(JUDGE,), max_tokens=64)
    (first,) = served.complete([request])
    assert first.calls[0]["arguments"]["verdict"] in ("same", "different")
    (second,) = served.complete([continued(request, first, "Think again.")])
    assert second.calls[0]["name"] == "judge"
    assert served.refused == set()


def test_a_long_limit_on_one_argument_does_not_free_the_others_from_the_grammar(served):
    arguments = {"code": {"enum": ["zq7", "xk4"]}, "note": {"type": "string", "maxLength": 5000}}
    tool = {**JUDGE, "parameters": {"type": "object", "properties": arguments, "required": ["code"]}}
    (reply,) = served.complete([replace(CASE, tools=(tool,), max_tokens=200)])
    assert reply.calls[0]["arguments"]["code"] in ("zq7", "xk4")


def test_it_gives_log_probabilities(served):
    (reply,) = served.complete([YES_OR_NO])
    assert reply.logprobs.keys() == {"yes", "no"}


def test_it_says_which_model_it_serves(name):
    fingerprint = model_fingerprint(name, offline=False)
    assert " serving " in fingerprint
    assert model_fingerprint(name, offline=False) == fingerprint


def test_it_votes_in_json(workspace, name):
    result = workspace(model=name, strategy="baseline").start(FLORBIC, KETTLE).advance()
    assert result.status == "done"
    assert len(result.judgment["votes"]) == 3
