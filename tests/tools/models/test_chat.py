"""Model servers: the ways in which they reply and fail, and a user's own chat model."""

import signal
import threading
import time
from dataclasses import replace

import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_openai import ChatOpenAI
from support.conversations import CASE, HELLO, YES_OR_NO, calling, continued
from support.servers import Answer, completion, tool_calls
from tellapart.tools.errors import InputError, ModelError
from tellapart.tools.models import server
from tellapart.tools.models.names import server_name
from tellapart.tools.models.pool import model_fingerprint
from tellapart.tools.storage.fingerprints import agree


def connect(name, timeout=10, **options):
    return server.connect(server_name(name), 20_000, timeout, 4, options)


def ask(model, request=HELLO, **options):
    return connect(model.name, **options).complete([request])[0]


def first_token(**logprobs):
    top = [{"token": token, "logprob": logprob} for token, logprob in logprobs.items()]
    return {"content": [top[0] | {"top_logprobs": top}]}


def test_options_get_their_log_probabilities(model):
    model.fault = lambda _: completion("Yes", logprobs=first_token(Yes=-0.25, no=-2.0))
    assert ask(model, YES_OR_NO).logprobs == pytest.approx({"yes": -0.25, "no": -2.0})


def test_options_that_hold_almost_no_probability_are_no_judgment(model):
    model.fault = lambda _: completion("Okay", logprobs=first_token(Okay=0.0, yes=-19.0, no=-22.0))
    assert ask(model, YES_OR_NO).logprobs is None


@pytest.mark.parametrize("arguments", ['{"query": "florbic', "[1, 2]", "florbic gate"])
def test_malformed_arguments_are_a_problem_and_are_not_sent_back(model, arguments):
    model.reply = lambda *_: {"calls": [{"name": "search", "arguments": arguments}]}
    reply = ask(model, CASE)
    assert "JSON" in reply.calls[0]["problem"]
    ask(model, continued(CASE, reply, "Try again."))
    assert model.seen[-1].body["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"


def test_half_a_call_never_passes_for_a_whole_one(model):
    calls = tool_calls(calling("search", query="flor")["calls"])
    model.fault = lambda _: completion(None, tool_calls=calls, finish_reason="length")
    assert "cut off" in ask(model, CASE).calls[0]["problem"]


def test_a_model_that_talks_when_it_must_call_is_held_to_a_schema(model):
    call = '{\n  "name": "judge",\n  "arguments": {"verdict": "same"}\n}'
    model.fault = lambda seen: completion(call if "response_format" in seen.body else "Let me see.")
    assert ask(model, CASE).calls[0]["arguments"] == {"verdict": "same"}
    assert ask(model, replace(CASE, may_talk=True)).text == "Let me see."


@pytest.mark.parametrize(("tokens_read_with_tools", "refused"), [(400, {"tools"}), (1200, set())])
def test_a_chat_template_that_drops_the_tools_counts_as_refusing_them(model, tokens_read_with_tools, refused):
    def reply(seen):
        read = tokens_read_with_tools if "tools" in seen.body else 1000
        usage = {"prompt_tokens": read, "completion_tokens": 9, "total_tokens": read + 9}
        return completion("Let me see.", usage=usage)

    model.fault = reply
    served = connect(model.name)
    served.complete([CASE])
    assert served.refused == refused
    served.complete([replace(CASE, may_talk=True)])
    assert ("You have these tools" in str(model.seen[-1].body["messages"])) == bool(refused)


def test_thinking_goes_back_with_its_call_under_the_same_name(model):
    calls = tool_calls(calling("search", query="gate")["calls"])
    model.fault = lambda _: completion(None, tool_calls=calls, reasoning_content="Hmm.")
    reply = ask(model, CASE)
    assert reply.thinking == "Hmm."
    ask(model, continued(CASE, reply, "Found."))
    assert model.seen[-1].body["messages"][2]["reasoning_content"] == "Hmm."


def test_an_answer_filed_as_reasoning_is_used(model):
    model.fault = lambda _: completion(None, reasoning_content="Good day.")
    assert ask(model).text == "Good day."


def test_an_empty_reply_is_a_failure(model):
    model.fault = lambda _: completion(None)
    with pytest.raises(ModelError, match="empty reply"):
        ask(model)


def test_a_busy_server_is_tried_again(model):
    busy = Answer("{}", 429, {"Retry-After-Ms": "1"})
    model.fault = lambda _: busy if len(model.seen) < 3 else completion("Fine.")
    assert ask(model).text == "Fine."


@pytest.mark.parametrize(
    "junk", ["<html>Bad gateway</html>", "{}", '{"choices": []}', '{"choices": [{"message": 3}]}', "\x00\x01"]
)
def test_junk_is_a_failure(model, junk):
    model.fault = lambda _: Answer(junk, headers={"Content-Type": "application/json"})
    with pytest.raises(ModelError):
        ask(model)


@pytest.mark.parametrize(("status", "remedy"), [(401, "Check its key"), (404, "model's name"), (429, "quota")])
def test_each_failure_has_its_own_remedy(model, status, remedy):
    model.fault = lambda _: Answer("{}", status)
    with pytest.raises(ModelError, match=remedy):
        ask(model, max_retries=0)


@pytest.fixture
def stalled(model):
    release = threading.Event()

    def stall(_):
        release.wait(60)

    model.fault = stall
    yield model
    release.set()


def test_a_stalled_server_is_a_failure(stalled):
    with pytest.raises(ModelError, match="timed out"):
        ask(stalled, timeout=0.2, max_retries=0)


def test_ctrl_c_does_not_wait_for_a_stalled_server(stalled):
    client = connect(stalled.name, timeout=30)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        client.complete([HELLO] * 2)
    assert time.monotonic() - began < 10


def test_requests_in_flight_are_limited(model):
    flying = []
    counts = []
    together = threading.Barrier(4, timeout=30)

    def count(seen):
        flying.append(seen)
        counts.append(len(flying))
        together.wait()
        flying.pop()

    model.fault = count
    connect(model.name).complete([HELLO] * 12)
    assert max(counts) == 4


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_providers_key_goes_to_no_other_server(model, monkeypatch, provider):
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "sk-private-one")
    model.fault = lambda _: Answer("{}", 401)
    with pytest.raises(ModelError):
        connect(f"{provider}:any@{model.url}").complete([HELLO])
    assert "private" not in str(model.seen[0].headers)


def test_a_missing_provider_package_is_named():
    with pytest.raises(InputError, match="pip install langchain-cohere"):
        connect("cohere:command-a")


def test_another_model_behind_the_same_name_has_another_fingerprint(model, monkeypatch, tmp_path):
    monkeypatch.setenv("TELLAPART_MODELS", str(tmp_path))
    unlisted = model_fingerprint(model.name, offline=False)
    model.listed = {"id": "one.gguf", "created": 1}
    one = model_fingerprint(model.name, offline=False)
    model.listed = {"id": "one.gguf", "created": 2}
    assert model_fingerprint(model.name, offline=False) == one
    model.listed = {"id": "other.gguf"}
    other = model_fingerprint(model.name, offline=False)
    assert not agree(one, other)
    assert agree(unlisted, other)
    model.stop()
    assert model_fingerprint(model.name, offline=False) == other


class Parrot(BaseChatModel):
    """A user's own model, with no notion of tools."""

    says: str

    @property
    def _llm_type(self):
        return "parrot"

    def _generate(self, messages, stop=None, run_manager=None):
        return ChatResult(generations=[ChatGeneration(message=AIMessage(self.says))])


def test_a_users_own_model_can_call_tools_in_words():
    parrot = Parrot(says='I am sure. {"name": "judge", "arguments": {"verdict": "same"}}')
    (reply,) = server.wrap(parrot, 8192, 1).complete([CASE])
    assert reply.text == "I am sure."
    assert reply.calls[0]["arguments"] == {"verdict": "same"}


def test_a_users_own_settings_are_kept(model):
    own = ChatOpenAI(model="any", base_url=f"{model.url}/v1", api_key="unused", temperature=0.3)
    server.wrap(own, 8192, 1).complete([replace(HELLO, temperature=1.0, seed=7)])
    assert model.seen[0].body["temperature"] == 0.3
    assert model.seen[0].body["seed"] == 7


def test_a_users_own_model_is_known_by_its_settings_and_not_by_its_key():
    def identity(**settings):
        return server.identity(ChatOpenAI(**{"model": "any", "api_key": "sk-one", **settings}))

    assert identity() == identity(api_key="sk-two", timeout=5)
    assert identity() != identity(temperature=0.3)
    assert identity() != identity(base_url="http://127.0.0.1:9/v1")
    assert identity().startswith("ChatOpenAI:any#")
