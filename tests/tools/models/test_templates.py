"""Real chat templates, from llama.cpp's source."""

import pytest
from support.conversations import CASE, HELLO, continued
from support.tiny_models import llama_sample
from tellapart.tools.models.base import Call, Reply
from tellapart.tools.models.calls import PLAIN, CallSyntax
from tellapart.tools.models.llama.template import ChatTemplate

SYNTAXES = {
    "Qwen-Qwen3-0.6B": CallSyntax('<tool_call>\n{"name": "', '", "arguments": ', "}\n</tool_call>"),
    "meta-llama-Llama-3.1-8B-Instruct": CallSyntax('{"name": "', '", "parameters": ', "}"),
    "mistralai-Ministral-3-14B-Reasoning-2512": CallSyntax("[TOOL_CALLS]", "[ARGS]", ""),
    "google-gemma-2-2b-it": PLAIN,  # it has neither tools nor a system turn
    "Qwen3.5-4B": PLAIN,  # its arguments are not JSON
}


def template(name):
    return ChatTemplate(llama_sample(f"{name}.jinja").read_text(encoding="utf-8"), "<s>", "</s>", [])


@pytest.mark.parametrize("name", SYNTAXES)
def test_the_form_of_a_call_is_read_off_the_template(name):
    assert template(name).call_syntax == SYNTAXES[name]


@pytest.mark.parametrize("name", SYNTAXES)
def test_the_prompt_holds_the_tools_the_call_and_its_result(name):
    call = Call(id="call00000", name="search", arguments={"query": "florbic"}, problem=None)
    prompt = template(name).render(continued(CASE, Reply("", 0, 0, calls=[call]), "It is a valve."))
    assert "Give the verdict." in prompt
    assert SYNTAXES[name].write(call) in prompt
    assert "It is a valve." in prompt


@pytest.mark.parametrize("name", ["Qwen-Qwen3-0.6B", "deepseek-ai-DeepSeek-R1-Distill-Llama-8B", "Qwen-QwQ-32B"])
def test_thinking_is_over_before_the_reply_starts(name):
    assert template(name).render(HELLO).rstrip().endswith("</think>")
