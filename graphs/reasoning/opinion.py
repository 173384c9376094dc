"""The language model's own verdict: asking for it, and verifying its quotes."""

import re
from statistics import fmean

from ...tools.base import fenced
from ...tools.checker.calibration import sigmoid
from ...tools.checker.types import DIFFERING, SIDES, Conclusion, Difference, Side
from ...tools.findings import Judge
from ...tools.models.base import Exchange, Reply, Request
from ...tools.text import QUOTE_WORDS, shorten, squeeze
from ..context.run import RunContext
from ..schema.events import Disagreed
from ..schema.records import Opinion
from ..schema.state import State, shown_questions
from .calls import TURN_TOKENS, exchange_from, name_of, problem_with_arguments, spec_of, with_note
from .exam import skill_of
from .leaning import YES_OR_NO, bounded, leaning
from .points import account_of, conclusion, describe_point, settlements
from .voting import patents_in_view

_TRIES = 3
_GROUNDS = 3  # points


def problem_with_verdict(stated: Judge, run: RunContext) -> str | None:
    """What stands in the way of accepting it, in words for the model."""
    for difference in stated.differences:
        quotes = {"a": difference.a_quote, "b": difference.b_quote}
        if not any(quotes.values()):
            return "A difference needs a quote from at least one patent."
        for side in SIDES:
            if (quote := quotes[side]) and verbatim(quote, run.texts[side]) is None:
                return f"Patent {side.upper()} does not say “{shorten(quote, 12)}”. Copy a few words exactly."
    verdict = run.calibration.verdict(stated.p_same)
    if verdict == "different" and not stated.differences:
        return "You find the inventions different, so name at least one difference, with its quotes."
    if verdict != "undecided" and (verdict == "same") != (stated.relation == "equivalent"):
        return (
            f"The relation {stated.relation} contradicts p_same {stated.p_same:g}. Only equivalent texts are the same."
        )
    return None


def opinion_from(stated: Judge, run: RunContext) -> Opinion:
    def quote(words: str | None, side: Side) -> str | None:
        return verbatim(words, run.texts[side]) if words else None

    differences = [
        Difference(
            axis=one.axis, a_quote=quote(one.a_quote, "a"), b_quote=quote(one.b_quote, "b"), note=squeeze(one.note)
        )
        for one in stated.differences
    ]
    rationale = squeeze(stated.rationale)
    return Opinion(p_same=stated.p_same, relation=stated.relation, rationale=rationale, differences=differences)


def verbatim(quote: str, text: str) -> str | None:
    """The text's own spelling of a quote, which may differ from it in case and spacing only."""
    pattern = r"\s+".join(map(re.escape, quote.strip(' "“”….').split()))
    found = (re.search(pattern, text) or re.search(pattern, text, re.IGNORECASE)) if pattern else None
    return shorten(found[0], QUOTE_WORDS) if found else None


def second_look(opinion: Opinion, state: State, run: RunContext) -> str | None:
    """What to tell a model whose verdict the checker contradicts. One with no say in the verdict is not troubled."""
    now = conclusion(state, run)
    own = run.calibration.verdict(opinion["p_same"])
    if not run.strategy.checker or {own, now["verdict"]} != {"same", "different"}:
        return None
    if not skill_of("judge", run).trust:
        return None
    run.emit(Disagreed(opinion=opinion, checker_p_same=round(now["p_same"], 4)))
    return (
        f"You find the inventions {own}, and the checker finds them {now['verdict']}. {_grounds(now, run)}\n"
        "Either of you may be wrong. Check that against the patents, then call judge again."
    )


def ask_for_opinion(state: State, run: RunContext) -> Opinion | None:
    """From a judge that did not lead the work, and is shown only what stands now. None if it gives no valid one."""
    opening = with_note(run.models.prompts.render("verdict", **run.texts), dossier(state, run))
    tools = (spec_of(Judge, reasoned=False, pointed=False),)
    exchanges: list[Exchange] = []
    opinion = None
    for _ in range(_TRIES):
        request = Request(opening, TURN_TOKENS, tools=tools, exchanges=tuple(exchanges))
        reply = run.models.ask_one("judge", "verdict", request)
        objection = _problem_with_reply(reply, run)
        if objection is None:
            had_one = opinion is not None
            opinion = opinion_from(Judge.model_validate(reply.calls[0]["arguments"]), run)
            objection = None if had_one or state["looked_again"] else second_look(opinion, state, run)
        if objection is None:
            break
        exchanges.append(exchange_from(reply, [objection] * max(len(reply.calls), 1)))
    return opinion


def lean_on_whole(state: State, run: RunContext) -> Opinion | None:
    """Yes or no, over both orders and both framings, so that position and a liking for "yes" cancel."""
    cases = [(order, framing) for order in (SIDES, SIDES[::-1]) for framing in ("same", "different")]
    prompts = [
        run.models.prompts.render("judge", patents=patents_in_view(state, order), framing=framing)
        for order, framing in cases
    ]
    replies = run.models.ask("judge", "judge", [Request(prompt, options=YES_OR_NO) for prompt in prompts])
    if not all(reply.logprobs for reply in replies):
        return None
    signs = [1 if framing == "same" else -1 for _, framing in cases]
    log_odds = bounded(fmean(sign * leaning(reply) for sign, reply in zip(signs, replies, strict=True)))
    return bare_opinion(sigmoid(log_odds))


def bare_opinion(p_same: float) -> Opinion:
    return Opinion(p_same=round(p_same, 4), relation=None, rationale="", differences=[])


def dossier(state: State, run: RunContext) -> str:
    """The points as they stand, and what has been learned about them."""
    lines = [account_of(state, run)]
    for question in shown_questions(state):
        if question["answer"]:
            source = {"user": "the user", "literature": "the literature"}.get(question["basis"] or "", "a model")
            lines.append(f"{question['text']} Answered from {source}: {fenced(question['answer'])}")
    lines += [
        f"On {one['id']}: {fenced(one['note'])}" for one in settlements(state) if one["note"] and not one["question"]
    ]
    return "\n".join(lines)


def _problem_with_reply(reply: Reply, run: RunContext) -> str | None:
    if not reply.calls or reply.calls[0]["name"] != name_of(Judge):
        return "Reply by calling judge."
    call = reply.calls[0]
    return problem_with_arguments(Judge, call) or problem_with_verdict(Judge.model_validate(call["arguments"]), run)


def _grounds(now: Conclusion, run: RunContext) -> str:
    weakest = sorted(now["points"], key=lambda point: point["p_same"])[:_GROUNDS]
    if now["verdict"] == "different":
        lines = [describe_point(point, run) for point in weakest if point["finding"] in DIFFERING]
        return "\n".join(["It holds that they differ here:", *lines])
    return (
        "It finds that each text says what the other does, so see whether your differences are made up for elsewhere."
    )
