"""What the stand-ins share: refusals, and a scripted turn whose thinking counts against its limit."""

import json
import math
from dataclasses import dataclass

from ..chat import completion, conversation, streamed, text_and_calls, tool_calls
from ..loopback import Answer, Server, json_answer
from ..script import Script

THOUGHTS = "Okay, let's tackle this question. " + "The user wants me to weigh it with care. " * 30


class Refusal(Exception):
    """The service answers HTTP 400 with this message."""


def refuse_unknown(fields, known, message):
    for field in fields:
        if field not in known.split():
            raise Refusal(message.format(field))


@dataclass
class Turn:
    thinking: str
    text: str
    calls: list
    cut_off: bool
    prompt_tokens: int

    @property
    def output_tokens(self):
        return len(self.thinking.split()) + len(self.text.split()) + len(self.calls)


class Host(Server, Script):
    """A word is a token. `refusals` lists the messages with which it has turned requests down."""

    provider = "openai"
    model = ""

    def __init__(self):
        Server.__init__(self)
        Script.__init__(self)
        self.refusals = []

    @property
    def name(self):
        return f"{self.provider}:{self.model}@{self.url}"

    def answer(self, seen):
        return Answer(status=404) if seen.method == "GET" else super().answer(seen)

    def respond(self, seen):
        try:
            return self.accept(seen)
        except Refusal as refusal:
            self.refusals.append(str(refusal))
            return json_answer({"error": {"code": 400, "type": "invalid_request_error", "message": str(refusal)}}, 400)

    def accept(self, seen):
        raise NotImplementedError

    def turn(self, messages, limit, *, thinks, seed=0):
        text, calls = text_and_calls(self.reply(messages, seed))
        prompt_tokens = sum(len(said) // 4 + 4 for _, said in messages)
        thoughts = THOUGHTS.split() if thinks else []
        room = (limit or math.inf) - len(thoughts)
        if len(text.split()) + len(json.dumps(calls).split()) <= room:
            return Turn(" ".join(thoughts), text, calls, False, prompt_tokens)
        return Turn(" ".join(thoughts[:limit]), " ".join(text.split()[: max(room, 0)]), [], True, prompt_tokens)

    def chat_turn(self, body, limit, *, thinks):
        return self.turn(conversation(body["messages"]), limit, thinks=thinks, seed=body.get("seed", 0))


def chat_answer(body, turn, **fields):
    """A turn in the chat completions protocol."""
    usage = {
        "prompt_tokens": turn.prompt_tokens,
        "completion_tokens": turn.output_tokens,
        "total_tokens": turn.prompt_tokens + turn.output_tokens,
    }
    if turn.calls:
        fields |= {"tool_calls": tool_calls(turn.calls, len(body["messages"])), "finish_reason": "tool_calls"}
    if turn.cut_off:
        fields["finish_reason"] = "length"
    send = streamed if body.get("stream") else completion
    return send(turn.text, usage=usage, **fields)


def check_calls_are_answered(messages):
    asked = [call["id"] for message in messages for call in message.get("tool_calls", [])]
    answered = [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    if asked != answered:
        raise Refusal("An assistant message with 'tool_calls' must be followed by tool messages responding to each.")
