"""Rendering a model's chat template so that users' text can never become a control token."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import cast

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter
from llama_cpp.llama_types import ChatCompletionRequestMessage, ChatCompletionTool
from pydantic import JsonValue

from ...errors import InputError, one_line
from ..base import Call, Exchange, Json, Request, ToolSpec
from ..calls import PLAIN, CallSyntax, spelled_out

NO_THOUGHTS = "<think>\n\n</think>\n\n"
_MARK = "\x00"  # cleaned text never holds one
_REFUSAL = (TemplateError, TypeError, ValueError)  # what a template raises for a conversation that it cannot write

# To learn how a template writes a call, it is shown this one.
_SAMPLE_TOOL = ToolSpec(
    name="sample_tool",
    description="Serves as a sample.",
    parameters={"type": "object", "properties": {"key": {"type": "string", "description": "A key."}}},
)
_SAMPLE_CALL = Call(id="sample001", name="sample_tool", arguments={"key": "value"}, problem=None)


class ChatTemplate:
    def __init__(self, source: str, bos: str, eos: str, special: Sequence[str]) -> None:
        self._open = Jinja2ChatFormatter(source, eos, bos)
        self._closed = Jinja2ChatFormatter(source, eos, bos, add_generation_prompt=False)
        names = sorted((name for name in special if name.strip() and len(name) > 1), key=len, reverse=True)
        self._special = re.compile("|".join(map(re.escape, names)) or "(?!)")

    @property
    def call_syntax(self) -> CallSyntax:
        return self._own_syntax or PLAIN

    def render(self, request: Request) -> str:
        """The prompt, ready for the assistant's turn, with thinking switched off."""
        prompt = self._render(request, self._open)
        if prompt.rstrip().endswith("<think>"):  # the template has no switch, so the thinking ends before it starts
            return prompt.rstrip().removesuffix("<think>") + NO_THOUGHTS
        return prompt

    def preamble(self, request: Request) -> str:
        """The part of the prompt that comes before the text of the last of `messages`."""
        *earlier, (role, _) = request.messages
        marked = replace(request, messages=(*earlier, (role, _MARK)), exchanges=())
        return self.render(marked).partition(_MARK)[0]

    def histories(self, request: Request) -> list[str]:
        """The conversation as it stood before each of the model's turns, this one included."""
        counts = range(len(request.exchanges) + 1)
        return [self._render(replace(request, exchanges=request.exchanges[:count]), self._closed) for count in counts]

    def defuse(self, text: str) -> str:
        """Break up anything that the tokenizer would read as a control token, such as <|im_end|>."""
        return self._special.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", text)

    def _defuse_json(self, value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return {self.defuse(key): self._defuse_json(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._defuse_json(item) for item in value]
        return self.defuse(value) if isinstance(value, str) else value

    def _render(self, request: Request, formatter: Jinja2ChatFormatter) -> str:
        if not (request.tools and self._own_syntax):
            request = spelled_out(request)
        turns: list[Json] = [{"role": role, "content": text} for role, text in request.messages]
        for exchange in request.exchanges:
            turns += _turns(exchange)
        with suppress(*_REFUSAL):
            return self._format(formatter, turns, request.tools)
        try:
            return self._format(formatter, _without_system_turn(turns), request.tools)
        except _REFUSAL as error:
            raise InputError(
                f"The model's chat template refuses a conversation ({one_line(error, 100)}). Name another --model."
            ) from None

    def _format(self, formatter: Jinja2ChatFormatter, turns: list[Json], tools: Sequence[ToolSpec]) -> str:
        messages = [self._defuse_json(turn) for turn in turns]
        functions = [{"type": "function", "function": self._defuse_json(cast(Json, tool))} for tool in tools]
        return formatter(
            messages=cast(list[ChatCompletionRequestMessage], messages),
            tools=cast(list[ChatCompletionTool], functions) or None,
            enable_thinking=False,
        ).prompt

    @cached_property
    def _own_syntax(self) -> CallSyntax | None:
        """How the template writes a call. None if it shows no tools, or writes their arguments as other than JSON."""
        question: Json = {"role": "user", "content": "Hello."}
        answer: Json = {"role": "assistant", "content": _MARK}
        call, result = _turns(Exchange(text="", calls=[_SAMPLE_CALL], native=None, replies=["The sample's result."]))
        try:
            talking = self._format(self._closed, [question, answer], [_SAMPLE_TOOL])
            calling = self._format(self._closed, [question, call], [_SAMPLE_TOOL])
            answered = self._format(self._open, [question, call, result], [_SAMPLE_TOOL])
        except _REFUSAL:
            return None
        if _SAMPLE_TOOL["description"] not in answered or str(result["content"]) not in answered:
            return None
        before, _, after = talking.partition(_MARK)
        shape = (r"\s*(.+)", _SAMPLE_CALL["name"], "(.+)", re.escape(json.dumps(_SAMPLE_CALL["arguments"])), "(.*)")
        found = re.fullmatch(re.escape(before) + "".join(shape) + re.escape(after), calling, re.DOTALL)
        return CallSyntax(*found.groups()) if found else None


def _turns(exchange: Exchange) -> list[Json]:
    calls = exchange["calls"]
    turn: Json = {"role": "assistant", "content": exchange["text"]}
    if calls:
        turn["tool_calls"] = [
            {"id": call["id"], "type": "function", "function": {"name": call["name"], "arguments": call["arguments"]}}
            for call in calls
        ]
    turns = [turn]
    for call, reply in zip(calls, exchange["replies"], strict=False):
        turns.append({"role": "tool", "tool_call_id": call["id"], "name": call["name"], "content": reply})
    if remarks := exchange["replies"][len(calls) :]:
        turns.append({"role": "user", "content": "\n\n".join(remarks)})
    return turns


def _without_system_turn(turns: list[Json]) -> list[Json]:
    """Some families, such as Gemma, refuse one."""
    if len(turns) < 2 or turns[0]["role"] != "system":
        return turns
    system, first, *rest = turns
    return [first | {"content": f"{system['content']}\n\n{first['content']}"}, *rest]
