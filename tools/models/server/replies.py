"""Reading a provider's message: its answer, thinking, calls and log-probabilities, and whether it is whole."""

import math
from collections.abc import Sequence

from langchain_core.messages import AIMessage

from ...text import clean, words
from ..base import FAIR_SHARE, Call, Reply, Request
from ..calls import CUT_OFF, bad_call, checked_call, new_call_id, read_call, read_plain
from ..thinking import split_thinking
from .compatible import THINKING_FIELDS
from .prompts import most_tokens

_WHY_IT_ENDED = ("normalized_finish_reason", "finish_reason", "stop_reason", "stopReason", "done_reason", "status")
_OUT_OF_ROOM = {"length", "max_tokens", "model_length", "model_context_window_exceeded", "incomplete"}
_LOWEST_LOGPROB = -30.0


def to_reply(message: AIMessage, request: Request) -> Reply:
    inline_thinking, text = split_thinking(clean(message.text))
    thinking = "\n".join(filter(None, [_filed_thinking(message), inline_thinking]))
    cut_off = any(str(message.response_metadata.get(key)).lower() in _OUT_OF_ROOM for key in _WHY_IT_ENDED)
    calls = _calls(message, request, cut_off)
    if request.tools and not calls:  # a model that was only told of the tools, or a server that missed the call
        text, calls = read_plain(text, new_call_id(request))
    sound = not message.invalid_tool_calls and bool(text or calls)  # a server may refuse to be shown any other
    usage = message.usage_metadata or {}
    return Reply(
        text=text,
        prompt_tokens=usage.get("input_tokens") or most_tokens(request),
        output_tokens=usage.get("output_tokens") or len(message.text.split()),
        logprobs=None if thinking else _option_logprobs(message, request.options),
        cut_off=cut_off,
        calls=calls,
        thinking=thinking,
        native=message.model_dump(mode="json") if request.tools and sound else None,
    )


def _filed_thinking(message: AIMessage) -> str:
    """Thinking that came apart from the text: in a field of its own, or in blocks."""
    for field in THINKING_FIELDS:
        if isinstance(thinking := message.additional_kwargs.get(field), str):
            return clean(thinking).strip()
    blocks = [block.get("reasoning", "") for block in message.content_blocks if block["type"] == "reasoning"]
    return clean("\n".join(blocks)).strip()


def _calls(message: AIMessage, request: Request, cut_off: bool) -> list[Call]:
    calls = [checked_call(c["id"] or "", c["name"], c["args"]) for c in message.tool_calls]
    for invalid in message.invalid_tool_calls:
        calls.append(read_call(invalid["id"] or "", invalid["name"] or "unnamed", str(invalid["args"])))
    if cut_off and calls:  # half of a call can pass for a whole one
        calls[-1] = bad_call(calls[-1]["id"], calls[-1]["name"], CUT_OFF)
    for position, call in enumerate(calls):
        call["id"] = call["id"] or new_call_id(request, position)
    return calls


def _option_logprobs(message: AIMessage, options: Sequence[str]) -> dict[str, float] | None:
    """Read the first token that is a word. An option outside the top list gets the list's lowest value."""
    positions = (message.response_metadata.get("logprobs") or {}).get("content") or []
    top = next((position.get("top_logprobs") for position in positions if words(position["token"])), None)
    if not top:
        return None
    shares = dict.fromkeys(options, 0.0)
    for entry in top:
        if option := _option_begun_by(entry["token"], options):
            shares[option] += math.exp(entry["logprob"])
    if sum(shares.values()) < FAIR_SHARE:
        return None
    lowest = max(min(entry["logprob"] for entry in top), _LOWEST_LOGPROB)
    return {option: math.log(share) if share else lowest for option, share in shares.items()}


def _option_begun_by(token: str, options: Sequence[str]) -> str | None:
    start = "".join(words(token))
    matches = [option for option in options if start and option.startswith(start)]
    if len(matches) == 1 and (len(start) > 1 or start == matches[0]):
        return matches[0]
    return None
