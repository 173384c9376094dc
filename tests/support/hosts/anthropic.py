"""Anthropic's Messages API, with a model that always thinks and signs its thinking."""

import json

from ..loopback import event_stream, json_answer
from .base import THOUGHTS, Host, Refusal, refuse_unknown

_FIELDS = "model messages system max_tokens stream tools tool_choice thinking output_config cache_control temperature"
_THINKING = {"type": "thinking", "thinking": THOUGHTS.strip(), "signature": "signed"}


class Anthropic(Host):
    provider = "anthropic"
    model = "claude-sonnet-5"

    def accept(self, seen):
        body = seen.body
        refuse_unknown(body, _FIELDS, "{}: Extra inputs are not permitted")
        if "temperature" in body:
            raise Refusal("`temperature` is deprecated for this model.")
        if body.get("tool_choice", {}).get("type") in ("any", "tool"):
            raise Refusal("Thinking may not be enabled when tool_choice forces tool use.")
        _check_messages(body)
        turn = self.turn(_conversation(body), body["max_tokens"], thinks=True)
        message = _message(turn, len(body["messages"]))
        return event_stream(_events(message), named=True) if body.get("stream") else json_answer(message)


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _check_messages(body):
    unanswered = []
    for message in body["messages"]:
        blocks = _blocks(message["content"])
        if not blocks or any(block.get("text") == "" for block in blocks):
            raise Refusal("messages: text content blocks must be non-empty")
        if unanswered != [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]:
            raise Refusal("`tool_use` ids were found without `tool_result` blocks immediately after.")
        unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if unanswered and "tools" not in body:
            raise Refusal("Requests which include `tool_use` or `tool_result` blocks must define `tools`.")
        if unanswered and blocks[0] != _THINKING:
            raise Refusal("`thinking` blocks in an assistant message cannot be modified or left out.")


def _conversation(body):
    messages = [("system", block["text"]) for block in _blocks(body.get("system", []))]
    for message in body["messages"]:
        blocks = _blocks(message["content"])
        messages += [("tool", block["content"]) for block in blocks if block["type"] == "tool_result"]
        text = "".join(block.get("text", "") for block in blocks)
        if text or message["role"] == "assistant":
            messages.append((message["role"], text))
    return messages


def _message(turn, number):
    content = [_THINKING | {"thinking": turn.thinking}]
    if turn.text:
        content.append({"type": "text", "text": turn.text})
    for position, call in enumerate(turn.calls):
        use = {"type": "tool_use", "id": f"toolu_{number}_{position}", "name": call["name"]}
        content.append(use | {"input": call["arguments"]})
    ending = "tool_use" if turn.calls else "end_turn"
    return {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": Anthropic.model,
        "content": content,
        "stop_reason": "max_tokens" if turn.cut_off else ending,
        "usage": {"input_tokens": turn.prompt_tokens, "output_tokens": turn.output_tokens},
    }


def _events(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        empty, deltas = _in_pieces(block)
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
    yield {"type": "message_stop"}


def _in_pieces(block):
    """The fields with which a block starts, and the deltas that fill them."""
    if block["type"] == "tool_use":
        return {"input": {}}, [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
    fields = [field for field in block if field != "type"]
    return dict.fromkeys(fields, ""), [{"type": f"{field}_delta", field: block[field]} for field in fields]
