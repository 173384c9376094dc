"""The graph's state. It is plain JSON, so that a checkpoint restores it as it was."""

from typing import Any, Literal

from typing_extensions import TypedDict

from .records import Action, Comparison, Cost, Difference, Judgment, Passage, Question
from ...tools.literature.catalogue import Found

Update = dict[str, Any]


class Search(TypedDict):
    """The search in progress."""

    questions: list[str]
    query: str
    source: str | None
    papers: list[Found]


class State(TypedDict):
    a: str
    b: str
    step: int  # nodes run so far
    next: str
    action: Action | None
    steps: list[Action | Literal["recall"]]
    comparison: Comparison | None
    questions: list[Question]
    search: Search | None
    failed_sources: list[str]
    passages: list[Passage]
    papers: dict[str, Found]  # those that the passages come from
    steered: int  # how many of the user's steers have been taken
    queue: list[Action]  # actions that the user's steers call for
    truncated: bool
    judgment: Judgment | None
    differences: list[Difference]
    warnings: list[str]
    degraded: bool
    cost: Cost


def initial_state(a: str, b: str) -> State:
    return State(
        a=a,
        b=b,
        step=0,
        next="decide",
        action=None,
        steps=[],
        comparison=None,
        questions=[],
        search=None,
        failed_sources=[],
        passages=[],
        papers={},
        steered=0,
        queue=[],
        truncated=False,
        judgment=None,
        differences=[],
        warnings=[],
        degraded=False,
        cost=Cost(
            model_calls=0,
            prompt_tokens=0,
            output_tokens=0,
            cached_calls=0,
            cached_prompt_tokens=0,
            cached_output_tokens=0,
            searches=0,
            seconds=0.0,
        ),
    )


def shown_questions(state: State) -> list[Question]:
    return [question for question in state["questions"] if question["shown"] and not question["dropped"]]


def open_questions(state: State) -> list[Question]:
    """Those that still lack an answer, oldest first."""
    return [question for question in shown_questions(state) if question["answer"] is None]


def accepted(state: State, question: Question) -> list[Passage]:
    return [passage for passage in state["passages"] if passage["question"] == question["id"] and passage["accepted"]]


def replaced(records: list[Any], changed: list[Any]) -> list[Any]:
    """`records`, with each of `changed` in place of the one that has its id."""
    by_id = {record["id"]: record for record in changed}
    return [by_id.get(record["id"], record) for record in records]


def tokens_spent(state: State) -> int:
    cost = state["cost"]
    return cost["prompt_tokens"] + cost["output_tokens"] + cost["cached_prompt_tokens"] + cost["cached_output_tokens"]


def questions_asked(state: State) -> int:
    return state["steps"].count("question") + state["steps"].count("refine")
