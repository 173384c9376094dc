"""Each family of service, through its real LangChain client, against a stand-in that enforces its rules."""

import json
from dataclasses import replace

import pytest
from support import FLORBIC, VALVE
from support.conversations import CASE, HELLO, YES_OR_NO, calling, continued
from support.hosts import HOSTS, Anthropic, Ollama, OpenAI, StrictHost
from tellapart.tools.errors import ModelError
from tellapart.tools.models import server
from tellapart.tools.models.base import Request
from tellapart.tools.models.names import server_name

SCHEMA = {"type": "object", "properties": {"label": {"type": "integer"}}, "required": ["label"]}


def connect(host, **options):
    return server.connect(server_name(host.name), 20_000, 10, 4, options)


def always(host, reply):
    host.reply = lambda *_: reply


@pytest.fixture(params=HOSTS)
def host(request):
    with request.param() as stand_in:
        yield stand_in


@pytest.mark.parametrize("strategy", ["baseline", "agent"])
def test_a_run_reaches_a_verdict(host, workspace, strategy):
    host.vote = json.dumps({"label": 1, "confidence": 9})
    host.plan = ["compare", "question", "search", "read", "answer"]
    result = workspace(model=host.name, strategy=strategy).start(FLORBIC, VALVE).advance()
    assert result.status == "done"
    assert result.verdict == "same"
    assert not result.degraded


@pytest.mark.parametrize("on_text", [None, print], ids=["whole", "streamed"])
def test_a_conversation_with_tools_goes_on_after_a_call(host, on_text):
    model = connect(host)
    always(host, calling("search", query="florbic gate"))
    (first,) = model.complete([CASE], on_text)
    assert [call["arguments"] for call in first.calls] == [{"query": "florbic gate"}]
    assert first.text == ""

    host.reply = lambda messages, _: calling("judge", verdict=messages[-1][1])
    stored = replace(first, native=json.loads(json.dumps(first.native)))
    (second,) = model.complete([continued(CASE, stored, "same")], on_text)
    assert [call["arguments"] for call in second.calls] == [{"verdict": "same"}]


def test_a_conversation_goes_on_without_tools(host):
    model = connect(host)
    always(host, calling("search", query="florbic gate"))
    (first,) = model.complete([CASE])
    always(host, "They are the same.")
    (second,) = model.complete([replace(continued(CASE, first, "Found."), tools=())])
    assert second.text == "They are the same."


def test_a_conversation_goes_on_after_an_empty_turn(host):
    model = connect(host)
    always(host, "")
    (first,) = model.complete([CASE])
    always(host, calling("judge", verdict="same"))
    (second,) = model.complete([continued(CASE, first, "Call a tool.")])
    assert second.calls[0]["name"] == "judge"


def test_thinking_is_neither_the_answer_nor_a_choice(host):
    always(host, "No")
    (reply,) = connect(host).complete([YES_OR_NO])
    assert reply.text == "No"
    assert reply.logprobs is None
    assert not reply.cut_off


def test_only_the_answer_is_streamed(host):
    always(host, "They are the same.")
    pieces = []
    connect(host).complete([replace(CASE, may_talk=True)], pieces.append)
    assert "".join(pieces) == "They are the same."


def test_a_reply_that_was_cut_off_says_so(host):
    always(host, "word " * 20_000)
    (reply,) = connect(host).complete([HELLO])
    assert reply.cut_off


def test_the_model_is_told_of_a_schema(host):
    always(host, '{"label": 1}')
    connect(host).complete([replace(HELLO, schema=SCHEMA)])
    assert "label" in json.dumps(host.seen[-1].body)


def test_nothing_is_refused_twice(host):
    always(host, "Yes")
    model = connect(host)
    for request in (YES_OR_NO, replace(HELLO, schema=SCHEMA), YES_OR_NO, HELLO):
        model.complete([request])
    assert len(host.refusals) == len(set(host.refusals))


def test_a_model_with_a_profile_is_asked_only_for_what_it_supports():
    with OpenAI() as host:
        host.model = "gpt-6-astra"
        always(host, "Yes")
        connect(host).complete([YES_OR_NO, CASE])
    assert host.refusals == []


def test_a_limit_on_log_probabilities_is_met_by_asking_for_fewer():
    with OpenAI() as host:
        connect(host).complete([YES_OR_NO])
    assert [seen.body["top_logprobs"] for seen in host.seen] == [20, 5]


def test_a_model_too_new_for_a_profile_is_learned_from_its_refusals():
    with Anthropic() as host:
        host.model = "claude-of-next-year"
        always(host, calling("judge", verdict="same"))
        model = connect(host)
        (reply,) = model.complete([CASE])
    assert reply.calls[0]["name"] == "judge"
    assert "tool_choice" in model.refused


def test_anthropic_is_asked_to_cache_a_conversation():
    with Anthropic() as host:
        connect(host).complete([CASE])
    assert host.seen[0].body["cache_control"] == {"type": "ephemeral"}


def test_a_model_without_tools_is_told_of_them_in_words():
    with Ollama() as host:
        host.has_tools = False
        always(host, '{"name": "judge", "arguments": {"verdict": "same"}}')
        (reply,) = connect(host).complete([CASE])
    assert reply.calls[0]["arguments"] == {"verdict": "same"}
    assert "Give the verdict." in host.seen[-1].body["messages"][0]["content"]


def test_thinking_with_no_opening_tag_is_not_streamed():
    with Ollama() as host:
        always(host, "Good day.")
        model = connect(host)
        model.complete([HELLO])
        pieces = []
        model.complete([HELLO], pieces.append)
    assert "".join(pieces) == "Good day."


def test_a_prompt_that_ollama_cut_is_not_trusted():
    dense = Request((("user", "pH 7.4, NaCl 0.9%, 25 °C; " * 640),))
    with Ollama() as host, pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"):
        connect(host).complete([dense])


def test_thinking_that_never_ends_has_a_remedy():
    with Anthropic() as host, pytest.raises(ModelError, match="model_options"):
        connect(host, max_tokens=50).complete([HELLO])


def test_the_users_options_replace_add_and_remove_fields():
    with StrictHost() as host:
        connect(host, temperature=0.2, seed=None, chat_template_kwargs=None, max_tokens=99).complete([HELLO])
    (seen,) = host.seen
    assert seen.body["temperature"] == 0.2
    assert seen.body["max_completion_tokens"] == 99
    assert "seed" not in seen.body


def test_the_users_own_field_is_never_dropped():
    with StrictHost() as host, pytest.raises(ModelError, match="'top_k' is unsupported"):
        connect(host, top_k=5).complete([HELLO])
