"""The scripted model behind OpenAI's chat completions protocol, as a lenient server speaks it."""

import json
import re

from .loopback import Answer, Server, event_stream, json_answer
from .script import Script


def completion(content, *, usage=None, finish_reason="stop", logprobs=None, **fields):
    """`fields` are further fields of the message, such as tool_calls."""
    message = {"role": "assistant", "content": content, **fields}
    choice = {"index": 0, "finish_reason": finish_reason, "message": message, "logprobs": logprobs}
    return json_answer({"choices": [choice], "usage": usage})


def streamed(content, *, usage=None, finish_reason="stop", logprobs=None, tool_calls=(), **fields):
    """The same, a word at a time."""
    deltas = [{"role": "assistant", **fields}]
    deltas += [{"content": word} for word in re.findall(r"\s*\S+", content or "")]
    deltas += [{"tool_calls": [{"index": index, **call}]} for index, call in enumerate(tool_calls)]
    choices = [{"index": 0, "delta": delta} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": finish_reason, "logprobs": logprobs})
    return event_stream([*({"choices": [choice]} for choice in choices), {"choices": [], "usage": usage}])


def tool_calls(calls, turn=0):
    """Arguments that are text are sent as they are, so that they can be malformed."""
    sent = []
    for position, call in enumerate(calls):
        arguments = call["arguments"] if isinstance(call["arguments"], str) else json.dumps(call["arguments"])
        function = {"name": call["name"], "arguments": arguments}
        sent.append({"id": f"call_{turn}_{position}", "type": "function", "function": function})
    return sent


def text_and_calls(reply):
    """A script replies with text, or with a dict: "calls", a list of {"name", "arguments"}, and perhaps "text"."""
    if isinstance(reply, dict):
        return reply.get("text", ""), reply.get("calls", [])
    return reply, []


def conversation(messages):
    """As a script reads it: (role, text) for each message. A tool's result has the role "tool"."""
    return [(message["role"], message.get("content") or "") for message in messages]


class ModelServer(Server, Script):
    """`listed` is what it says of its model when asked. That question is not among those `seen`."""

    def __init__(self):
        Server.__init__(self)
        Script.__init__(self)
        self.name = f"openai:scripted@{self.url}"
        self.listed = None

    def answer(self, seen):
        if seen.path.endswith("/models"):
            return json_answer({"data": [self.listed]}) if self.listed else Answer(status=404)
        return super().answer(seen)

    def respond(self, seen):
        messages = seen.body["messages"]
        text, calls = text_and_calls(self.reply(conversation(messages), seen.body.get("seed", 0)))
        send = streamed if seen.body.get("stream") else completion
        if calls:
            return send(text or None, tool_calls=tool_calls(calls, len(messages)), finish_reason="tool_calls")
        return send(text)
