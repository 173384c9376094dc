"""A model that sees the whole case and calls tools with its own arguments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...tools.errors import PromptTooLong
from ...tools.models.base import Call, Exchange, Request
from ...tools.text import shorten, squeeze
from ..context.run import RunContext
from ..context.strategy import Decision
from ..reasoning.calls import TURN_TOKENS, exchange_from, with_note
from ..reasoning.points import account_of
from ..schema.records import NOT_DONE, Action, Conversation, Report
from ..schema.state import State
from .budgets import what_is_left
from .experience import lessons_for
from .guards import problem_with
from .offers import Offer

_REASON_WORDS = 60


def next_call(
    state: State, run: RunContext, prompt: str, offered: Mapping[str, Offer], *, may_talk: bool = False
) -> Decision:
    """The next call of the model's latest turn; or, once each has its reply, the first of a new turn."""
    conversation = state["conversation"]
    news = state["reports"][conversation["heard"] if conversation else 0 :]
    answered = sum(report["is_reply"] for report in news)
    if conversation is None or answered >= len(conversation["exchanges"][-1]["calls"]):
        told = _opened(prompt, news, state, run) if conversation is None else _told(conversation, news, state, run)
        try:
            conversation = _with_next_turn(told, offered, run, may_talk)
        except PromptTooLong:
            return Decision("judge", "budget", reason="the model's context is full")
        answered = 0

    *earlier, turn = conversation["exchanges"]
    if turn["calls"]:
        made = _carried_out(earlier) + turn["calls"][:answered]
        call = turn["calls"][answered]
        decision = _decision(call, turn, offered, problem_with(call, offered, made, state, run))
    elif may_talk and turn["text"]:
        decision = Decision("reply", "model")
    else:
        decision = Decision("invalid", "model", problem=f"Reply by calling one of the tools: {', '.join(offered)}.")
    return replace(decision, conversation=conversation)


def _carried_out(exchanges: Sequence[Exchange]) -> list[Call]:
    return [
        call
        for exchange in exchanges
        for call, reply in zip(exchange["calls"], exchange["replies"], strict=False)
        if not reply.startswith(NOT_DONE)
    ]


def _decision(call: Call, turn: Exchange, offered: Mapping[str, Offer], problem: str | None) -> Decision:
    arguments = call["arguments"]
    said = arguments.get("reason") or arguments.get("rationale") or turn["text"]
    reason = shorten(squeeze(str(said)), _REASON_WORDS)
    if problem:
        return Decision("invalid", "model", reason=reason, call=call, problem=problem)
    action: Action = offered[call["name"]].action
    if action == "question" and arguments.get("replaces"):
        action = "refine"
    point = str(arguments["point"]) if arguments.get("point") else None
    return Decision(action, "model", reason=reason, point=point, call=call)


def _opened(prompt: str, news: list[Report], state: State, run: RunContext) -> Conversation:
    notes = [report["text"] for report in news]
    if not run.strategy.checker:  # so nothing has listed the points yet
        notes.insert(0, account_of(state, run))
    case = run.models.prompts.render(prompt, **run.texts, lessons=lessons_for(run))
    opening = with_note(case, "\n\n".join([*notes, what_is_left(state, run)]))
    return Conversation(opening=list(opening), exchanges=[], heard=len(state["reports"]))


def _told(conversation: Conversation, news: list[Report], state: State, run: RunContext) -> Conversation:
    """Each call gets its reply. Other news, and the budget, follow the last one."""
    replies = [report["text"] for report in news if report["is_reply"]] or [""]
    notes = [report["text"] for report in news if not report["is_reply"]]
    replies[-1] = "\n\n".join([replies[-1], *notes, what_is_left(state, run)]).strip()
    *earlier, turn = conversation["exchanges"]
    return {**conversation, "exchanges": [*earlier, {**turn, "replies": replies}], "heard": len(state["reports"])}


def _with_next_turn(
    conversation: Conversation, offered: Mapping[str, Offer], run: RunContext, may_talk: bool
) -> Conversation:
    request = Request(
        messages=tuple((speaker, text) for speaker, text in conversation["opening"]),
        max_tokens=TURN_TOKENS,
        tools=tuple(offer.spec for offer in offered.values()),
        exchanges=tuple(conversation["exchanges"]),
        may_talk=may_talk,
    )
    reply = run.models.ask_one("planner", "decide", request, on_text=run.on_text if may_talk else None)
    return {**conversation, "exchanges": [*conversation["exchanges"], exchange_from(reply, [])]}
