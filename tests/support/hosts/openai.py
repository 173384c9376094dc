"""OpenAI's reasoning models, on the chat completions route and on the responses route."""

from ..chat import tool_calls
from ..loopback import event_stream, json_answer
from .base import Host, Refusal, chat_answer, check_calls_are_answered, refuse_unknown

_EFFORTS = {"gpt-5.5": ("none", "low", "medium", "high"), "gpt-6-astra": ("low", "medium", "high")}
_SHARED = "model stream temperature top_logprobs tools tool_choice store"
_CHAT = f"{_SHARED} messages max_completion_tokens reasoning_effort logprobs seed response_format stream_options"
_RESPONSES = f"{_SHARED} input max_output_tokens reasoning include text"
_SEALED = "sealed-thoughts"


class OpenAI(Host):
    model = "gpt-5.5"

    def accept(self, seen):
        return self._respond(seen.body) if seen.path == "/v1/responses" else self._chat(seen.body)

    def _reasons(self, body, effort):
        if effort not in _EFFORTS[body["model"]]:
            raise Refusal(f"Unsupported value: 'reasoning_effort' does not support '{effort}' with this model.")
        for field in ("temperature", "logprobs"):
            if effort != "none" and field in body:
                raise Refusal(f"Unsupported parameter: '{field}' is not supported with this model.")
        return effort != "none"

    def _chat(self, body):
        if "max_tokens" in body:
            raise Refusal("Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        refuse_unknown(body, _CHAT, "Unknown parameter: '{}'.")
        reasons = self._reasons(body, body.get("reasoning_effort", "medium"))
        if body.get("top_logprobs", 0) > 5:
            raise Refusal("Invalid value for 'top_logprobs': must be less than or equal to 5.")
        if reasons and "tools" in body:
            raise Refusal("Function tools with reasoning_effort are not supported in /v1/chat/completions.")
        check_calls_are_answered(body["messages"])
        return chat_answer(body, self.chat_turn(body, body.get("max_completion_tokens"), thinks=reasons))

    def _respond(self, body):
        refuse_unknown(body, _RESPONSES, "Unknown parameter: '{}'.")
        reasons = self._reasons(body, body.get("reasoning", {}).get("effort", "medium"))
        _check_reasoning_came_back(body["input"])
        turn = self.turn(_conversation(body["input"]), body.get("max_output_tokens"), thinks=reasons)
        response = _response(turn, len(body["input"]), sealed="reasoning.encrypted_content" in body.get("include", []))
        return event_stream(_events(response), named=True) if body.get("stream") else json_answer(response)


def _check_reasoning_came_back(items):
    thoughts = {item["id"]: item.get("encrypted_content") for item in items if item.get("type") == "reasoning"}
    for item in items:
        if item.get("type") == "function_call" and "id" in item:
            number = item["id"].split("_")[1]
            if thoughts.get(f"rs_{number}") != _SEALED:
                raise Refusal(f"Item '{item['id']}' was provided without its required 'reasoning' item.")


def _conversation(items):
    messages = []
    for item in items:
        if item.get("type") == "function_call_output":
            messages.append(("tool", item["output"]))
        elif item.get("type") == "function_call" and messages[-1][0] != "assistant":
            messages.append(("assistant", ""))
        elif "role" in item:
            content = item["content"]
            messages.append((item["role"], content if isinstance(content, str) else content[0]["text"]))
    return messages


def _response(turn, number, *, sealed):
    output = [
        {"type": "reasoning", "id": f"rs_{number}", "summary": [], "encrypted_content": _SEALED if sealed else None}
    ]
    if turn.text:
        content = [{"type": "output_text", "text": turn.text, "annotations": []}]
        output.append({"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content})
    for position, call in enumerate(tool_calls(turn.calls, number)):
        output.append(
            {"type": "function_call", "id": f"fc_{number}_{position}", "call_id": call["id"], **call["function"]}
        )
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": 0,
        "model": OpenAI.model,
        "status": "incomplete" if turn.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if turn.cut_off else None,
        "output": output,
        "usage": {"input_tokens": turn.prompt_tokens, "output_tokens": turn.output_tokens},
    }


def _events(response):
    yield {"type": "response.created", "response": response | {"output": [], "status": "in_progress"}}
    for index, item in enumerate(response["output"]):
        place = {"output_index": index, "item_id": item["id"]}
        begun = item | {"arguments": ""} if item["type"] == "function_call" else item
        yield {"type": "response.output_item.added", "item": begun, **place}
        if item["type"] == "message":
            yield {
                "type": "response.output_text.delta",
                "delta": item["content"][0]["text"],
                "content_index": 0,
                **place,
            }
        if item["type"] == "function_call":
            yield {"type": "response.function_call_arguments.delta", "delta": item["arguments"], **place}
        yield {"type": "response.output_item.done", "item": item, **place}
    yield {"type": f"response.{response['status']}", "response": response}
