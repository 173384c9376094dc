"""A request as LangChain's messages, and its size."""

import json
import re
from dataclasses import replace

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage, convert_to_messages

from ..base import Exchange, Request

# No common tokenizer joins two of these pieces into one token.
_PIECE = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d]{1,8}|\d{1,3}|[^\w\s]+")


def to_messages(request: Request) -> list[BaseMessage]:
    messages = convert_to_messages(request.messages)
    for exchange in request.exchanges:
        calls = exchange["calls"]
        messages.append(_turn(exchange))
        for call, reply in zip(calls, exchange["replies"], strict=False):
            messages.append(ToolMessage(reply, tool_call_id=call["id"], name=call["name"]))
        if remarks := exchange["replies"][len(calls) :]:
            messages.append(HumanMessage("\n\n".join(remarks)))
    return messages


def with_schema_in_words(request: Request) -> Request:
    """For a server that cannot enforce a schema."""
    *earlier, (role, text) = request.messages
    told = f"{text}\n\nReply with JSON only, to this schema: {json.dumps(request.schema)}"
    return replace(request, messages=(*earlier, (role, told)))


def most_tokens(request: Request) -> int:
    """An estimate on the safe side: a server's tokenizer is unknown to us."""
    calls = [call for exchange in request.exchanges for call in exchange["calls"]]
    structures = [json.dumps(part, ensure_ascii=False) for part in (*request.tools, *calls)]
    return sum(len(text.encode()) * 2 // 7 + 6 for text in (*_texts(request), *structures))


def fewest_tokens(request: Request) -> int:
    return sum(len(_PIECE.findall(text)) for text in _texts(request))


def _texts(request: Request) -> list[str]:
    texts = [text for _, text in request.messages]
    for exchange in request.exchanges:
        texts += [exchange["text"], *exchange["replies"]]
    return texts


def _turn(exchange: Exchange) -> AIMessage:
    """The provider's own message where there is one, since its thinking may be signed."""
    calls = [ToolCall(name=call["name"], args=call["arguments"], id=call["id"]) for call in exchange["calls"]]
    if exchange["native"]:
        native = AIMessage.model_validate(exchange["native"])
        if [call["id"] for call in native.tool_calls] == [call["id"] for call in calls]:
            return native
    return AIMessage(exchange["text"] or ("" if calls else "(No reply.)"), tool_calls=calls)
