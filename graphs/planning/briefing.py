"""Where a run stands, in the few terms in which the planner is told it and experience is filed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ...tools.checker.terms import RARE, rarity
from ..schema.records import Action, Question
from ..schema.state import State, accepted, open_questions, questions_asked

if TYPE_CHECKING:
    from ..context.run import RunContext

Name = Literal[
    "not compared",
    "new answer",
    "clear",
    "nothing to ask",
    "jargon unmatched",
    "everyday words unmatched",
    "jargon asked",
    "everyday words asked",
    "passages at hand",
    "search failed",
    "cannot search",
]


@dataclass(frozen=True)
class Situation:
    name: Name
    topic: str | None  # the open question, or else the term that would be asked about
    p_same: float | None
    questions_left: int
    searches_left: int


def situation(state: State, options: Sequence[Action], run: "RunContext") -> Situation:
    comparison, question = state["comparison"], next(iter(open_questions(state)), None)
    questions_left = max(run.settings.max_questions - questions_asked(state), 0)
    searches_left = max(run.settings.max_searches - state["cost"]["searches"], 0)
    name: Name
    topic = None
    if question:
        can_search = "search" in options and searches_left > 0
        can_refine = "refine" in options and questions_left > 0
        name, topic = _with_question(question, state, run, can_search, can_refine), question["text"]
    elif "compare" in options:
        name = "new answer" if comparison else "not compared"
    elif comparison and run.calibration.is_clear(comparison["p_same"]):
        name = "clear"
    elif not questions_left or "question" not in options:
        name = "nothing to ask"
    else:
        topic = run.next_term(state)[1]
        name = "jargon unmatched" if _is_rare(topic, run) else "everyday words unmatched"
    return Situation(name, topic, comparison and comparison["p_same"], questions_left, searches_left)


def _with_question(question: Question, state: State, run: "RunContext", can_search: bool, can_refine: bool) -> Name:
    if accepted(state, question):
        return "passages at hand"
    if not can_search or (question["queries"] and not can_refine):
        return "cannot search"
    if question["queries"]:
        return "search failed"
    return "jargon asked" if not question["term"] or _is_rare(question["term"], run) else "everyday words asked"


def _is_rare(term: str, run: "RunContext") -> bool:
    return rarity([term], run.pieces)[0] >= RARE
