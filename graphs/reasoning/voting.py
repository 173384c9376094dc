"""The paper's vote: three samples of a label and a confidence from 0 to 10."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ...tools.checker.types import Verdict
from ..schema.records import Vote

SAMPLES = 3
SCHEMA = {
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


def read_vote(reply: str) -> Vote | None:
    """JSON or `label: 1, confidence: 8`, anywhere in the reply; the last counts. Anything else is unreadable."""
    labels, confidences = _LABEL.findall(reply), _CONFIDENCE.findall(reply)
    if not labels or not confidences:
        return None
    return Vote(label=int(labels[-1].lower() in ("1", "yes")), confidence=int(confidences[-1]))


def tally(votes: Sequence[Vote], framing: str) -> Tally:
    """Label 1 is a yes to the question as framed. By the paper's rule a label is 1 only when its total is greater."""
    meaning: tuple[Verdict, Verdict] = ("different", "same") if framing == "same" else ("same", "different")
    no, yes = (sum(vote["confidence"] for vote in votes if vote["label"] == label) for label in (0, 1))
    p_same = (yes if framing == "same" else no) / (yes + no) if yes + no else 0.5
    majority = 2 * sum(vote["label"] for vote in votes) > len(votes)
    return Tally(
        round(p_same, 4), "undecided" if yes == no else meaning[yes > no], meaning[yes > no], meaning[majority]
    )
