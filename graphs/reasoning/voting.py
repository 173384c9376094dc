"""The paper's vote: three samples of a label and a confidence from 0 to 10."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from typing_extensions import TypedDict

from ...tools.checker.types import SIDES, Side, Verdict
from ...tools.errors import ModelError
from ...tools.models.base import Json, Request
from ...tools.text import shorten
from ..context.run import RunContext
from ..schema.records import Judgment, Question, Vote, new_judgment
from ..schema.state import State, shown_questions

SAMPLES = 3
_VOTE_TOKENS = 32
SCHEMA: Json = {
    "type": "object",
    "properties": {
        "label": {"type": "integer", "enum": [0, 1]},
        "confidence": {"type": "integer", "enum": list(range(11))},
    },
    "required": ["label", "confidence"],
    "additionalProperties": False,
}
_LABEL = re.compile(r"\blabel\W{1,8}([01]|yes|no)\b(?![.,]\d)", re.IGNORECASE)
_CONFIDENCE = re.compile(r"\bconfidence(?: score)?[\"'*\s:=]{1,8}(10|\d)(?:\.0+)?\b(?![.,]\d|%)", re.IGNORECASE)


@dataclass(frozen=True)
class Tally:
    p_same: float
    verdict: Verdict
    paper_label: Verdict
    majority_label: Verdict


class PatentInView(TypedDict):
    text: str
    questions: list[Question]


def patents_in_view(state: State, order: Sequence[Side] = SIDES) -> list[PatentInView]:
    """Each text with its questions. One about an open point is shown only once it has an answer."""
    shown = [question for question in shown_questions(state) if question["answer"] or "point" not in question]
    return [
        PatentInView(text=state[side], questions=[question for question in shown if question["patent"] == side])
        for side in order
    ]


def vote(state: State, run: RunContext) -> Judgment:
    replies = run.models.ask(
        "judge", "vote", _ballots(state, run), usable=lambda replies: any(read_vote(reply.text) for reply in replies)
    )
    votes = [vote for reply in replies if (vote := read_vote(reply.text))]
    if not votes:
        raise ModelError(
            f"None of the judge's {SAMPLES} replies held a label and a confidence (one was "
            f"{shorten(replies[0].text, 12)!r}). Try another --judge-model."
        )
    counted = tally(votes, run.settings.framing)
    smoothed = 0.05 + 0.9 * counted.p_same
    return {
        **new_judgment(counted.p_same, counted.verdict, "vote"),
        "model_log_odds": round(math.log(smoothed / (1 - smoothed)), 4),
        "model_weight": 1.0,
        "votes": votes,
        "unreadable": SAMPLES - len(votes),
        "paper_label": counted.paper_label,
        "majority_label": counted.majority_label,
    }


def _ballots(state: State, run: RunContext) -> list[Request]:
    """With a chain of thought (the paper's section 5.3), each vote follows its own reasoning."""
    models = run.models
    values = {"patents": patents_in_view(state), "framing": run.settings.framing}
    reasoning = run.strategy.reasoning
    if not reasoning:
        return [models.sampled("vote", values, _VOTE_TOKENS, sample, schema=SCHEMA) for sample in range(SAMPLES)]
    requests = [models.sampled(reasoning, values, run.settings.reasoning_tokens, sample) for sample in range(SAMPLES)]
    closing = models.prompts.render("cot-vote", framing=run.settings.framing)
    ballots = []
    for request, thought in zip(requests, models.ask("judge", reasoning, requests), strict=True):
        messages = (*request.messages, ("assistant", thought.text), *closing)
        ballots.append(replace(request, messages=messages, max_tokens=_VOTE_TOKENS, schema=SCHEMA))
    return ballots


def read_vote(reply: str) -> Vote | None:
    """JSON or `label: 1, confidence: 8`, anywhere in the reply; the last counts. Anything else is unreadable."""
    labels = _LABEL.findall(reply)
    confidences = _CONFIDENCE.findall(reply)
    if not labels or not confidences:
        return None
    return Vote(label=int(labels[-1].lower() in ("1", "yes")), confidence=int(confidences[-1]))


def tally(votes: Sequence[Vote], framing: str) -> Tally:
    """Label 1 is a yes to the question as framed. By the paper's rule a label is 1 only when its total is greater."""
    yes = sum(vote["confidence"] for vote in votes if vote["label"] == 1)
    no = sum(vote["confidence"] for vote in votes if vote["label"] == 0)
    for_same = yes if framing == "same" else no

    def meaning(answer_is_yes: bool) -> Verdict:
        return "same" if answer_is_yes == (framing == "same") else "different"

    return Tally(
        p_same=round(for_same / (yes + no), 4) if yes + no else 0.5,
        verdict="undecided" if yes == no else meaning(yes > no),
        paper_label=meaning(yes > no),
        majority_label=meaning(2 * sum(vote["label"] for vote in votes) > len(votes)),
    )
