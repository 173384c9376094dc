"""judge: the probability that the two texts describe the same invention."""

import math
from dataclasses import replace
from statistics import fmean
from typing import Any

from ...tools.errors import ModelError
from ...tools.models.base import Request
from ...tools.text import shorten
from ...tools.checker.calibration import ModelWeight, sigmoid
from ..schema.events import Judged
from ...tools.checker.types import SIDES, Coverage, Side
from ..schema.records import Comparison, Judgment
from ..context.run import RunContext
from ..schema.state import State, Update, shown_questions
from ..reasoning.voting import SAMPLES, SCHEMA, read_vote, tally
from .compare import comparison_now
from .decide import identical

IDENTICAL = (
    "The two texts are identical. Continuations share their abstract, so two different patents can read the same: "
    "compare their claims to tell them apart."
)
MODEL_LIMIT = 6.0  # no model's log-odds count for more than this


def judge(state: State, run: RunContext) -> Update:
    comparison = state["comparison"]
    if identical(state):
        run.warn(IDENTICAL)
    if identical(state) and not run.strategy.paper:
        judgment = _judgment(1.0, "same", "identical")
    else:
        if run.strategy.checker and run.is_stale(state):
            comparison = comparison_now(state, run)
        judgment = _with_checker(comparison, state, run) if comparison else _model_alone(state, run)
    run.emit(Judged(judgment=judgment))
    return {"judgment": judgment, "comparison": comparison, "steps": [*state["steps"], "judge"], "next": "explain"}


def coverage_of(state: State) -> Coverage | None:
    if state["comparison"]:
        return state["comparison"]["coverage"]
    return Coverage(a_in_b=1.0, b_in_a=1.0) if identical(state) else None


def trust_in_judge(run: RunContext) -> ModelWeight | None:
    name, models = run.settings.model_for("judge"), run.calibration.models
    return models.get(run.started.pins.get(name, "")) or models.get(name)


def _with_checker(comparison: Comparison, state: State, run: RunContext) -> Judgment:
    """A model that was measured to add nothing is not asked. One never measured counts equally with the checker."""
    checker, trust = comparison["log_odds"], trust_in_judge(run)
    if not run.strategy.judging or (trust and trust.weight == 0 and not run.settings.judging):
        log_odds = checker
        judgment: Judgment = {**_judgment(0.5, "undecided", "checker"), "calibrated": True}
    else:
        judgment = _model_alone(state, run)
        model = judgment["model_log_odds"] or 0.0
        if trust and judgment["method"] == "logodds":
            log_odds = checker + trust.weight * model + trust.intercept
            judgment = {**judgment, "model_weight": trust.weight, "calibrated": True}
        else:
            log_odds = (checker + model) / 2
            judgment["model_weight"] = 0.5
    p_same = round(sigmoid(log_odds), 4)
    return {
        **judgment,
        "p_same": p_same,
        "verdict": run.calibration.verdict(p_same),
        "checker_log_odds": checker,
        "calibrated": judgment["calibrated"] and comparison["calibrated"],
    }


def _model_alone(state: State, run: RunContext) -> Judgment:
    if run.strategy.judging == "logodds" and (log_odds := judges_log_odds(state, run)) is not None:
        p_same = round(sigmoid(log_odds), 4)
        return {
            **_judgment(p_same, run.calibration.verdict(p_same), "logodds"),
            "model_log_odds": log_odds,
            "model_weight": 1.0,
        }
    return _vote(state, run)


def judges_log_odds(state: State, run: RunContext) -> float | None:
    """Over both orders and both framings, so that position and a liking for "yes" cancel. None without logprobs."""
    cases = [(order, framing) for order in (SIDES, SIDES[::-1]) for framing in ("same", "different")]
    requests = [
        Request(run.prompts.render("judge", patents=_patents(state, order), framing=framing), options=("yes", "no"))
        for order, framing in cases
    ]
    scores = [reply.logprobs for reply in run.ask("judge", "judge", requests)]
    if not all(scores):
        return None
    signed = [
        (s["yes"] - s["no"]) * (1 if case[1] == "same" else -1) for s, case in zip(scores, cases, strict=True) if s
    ]
    return round(max(-MODEL_LIMIT, min(fmean(signed), MODEL_LIMIT)), 4)


def _vote(state: State, run: RunContext) -> Judgment:
    framing, reasoning = run.settings.framing, run.strategy.reasoning
    values = {"patents": _patents(state, SIDES), "framing": framing}
    if reasoning:
        thinking = [run.sampled(reasoning, values, run.settings.reasoning_tokens, i) for i in range(SAMPLES)]
        closing = run.prompts.render("cot-vote", framing=framing)
        requests = [
            replace(
                request, messages=(*request.messages, ("assistant", reply.text), *closing), max_tokens=32, schema=SCHEMA
            )
            for request, reply in zip(thinking, run.ask("judge", reasoning, thinking), strict=True)
        ]
    else:
        requests = [run.sampled("vote", values, 32, i, schema=SCHEMA) for i in range(SAMPLES)]
    replies = run.ask("judge", "vote", requests, usable=lambda replies: any(read_vote(r.text) for r in replies))
    if not (votes := [vote for reply in replies if (vote := read_vote(reply.text))]):
        raise ModelError(
            f"None of the judge's {SAMPLES} replies held a label and a confidence (one was "
            f"{shorten(replies[0].text, 12)!r}). Try another --judge-model."
        )
    counted = tally(votes, framing)
    smoothed = 0.05 + 0.9 * counted.p_same
    return {
        **_judgment(counted.p_same, counted.verdict, "vote"),
        "model_log_odds": round(math.log(smoothed / (1 - smoothed)), 4),
        "model_weight": 1.0,
        "votes": votes,
        "unreadable": SAMPLES - len(votes),
        "paper_label": counted.paper_label,
        "majority_label": counted.majority_label,
    }


def _patents(state: State, order: tuple[Side, ...]) -> list[dict[str, Any]]:
    """The agent's judge sees only the questions that got an answer."""
    shown = [q for q in shown_questions(state) if q["answer"] or q["element"] is None]
    return [{"text": state[side], "questions": [q for q in shown if q["patent"] == side]} for side in order]


def _judgment(p_same: float, verdict: Any, method: Any) -> Judgment:
    return Judgment(
        p_same=p_same,
        verdict=verdict,
        calibrated=False,
        method=method,
        checker_log_odds=None,
        model_log_odds=None,
        model_weight=0.0,
        votes=[],
        unreadable=0,
        paper_label=None,
        majority_label=None,
    )
