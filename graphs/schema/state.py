"""The graph's state. It is plain JSON, so that a checkpoint restores it as it was."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import add, or_
from typing import Annotated, TypeVar, cast

from typing_extensions import TypedDict

from ...tools.checker.types import Coverage, Difference, Point, Relation
from ...tools.literature.catalogue import Found
from ...tools.models.base import Json
from .records import (
    Comparison,
    Conversation,
    Cost,
    Judgment,
    Move,
    Opinion,
    Passage,
    Question,
    Report,
    Settlement,
    new_move,
    no_cost,
)

Record = TypeVar("Record", bound=Mapping[str, object])


def by_id(old: Sequence[Record], new: Sequence[Record]) -> list[Record]:
    """A new record takes the place of the one with its id, or else comes last."""
    return list({record["id"]: record for record in (*old, *new)}.values())


def add_costs(old: Cost, new: Cost) -> Cost:
    total = Counter(dict(old))
    total.update(dict(new))
    return cast(Cost, {**total, "seconds": round(total["seconds"], 3)})


class Texts(TypedDict):
    """The graph's input: two abstracts or claims."""

    a: str
    b: str


class Output(TypedDict):
    """The graph's output: the fields of `Result`."""

    result: Json


class Search(TypedDict):
    """The latest search."""

    questions: list[str]
    query: str
    source: str | None  # the outside source, if one is to be searched
    local: list[str]  # the sources on this machine
    papers: list[Found]


class Findings(TypedDict):
    """What goes with the verdict."""

    points: list[Point]
    relation: Relation | None
    rationale: str
    coverage: Coverage | None
    by_model: bool  # the rationale and the differences are in the model's words


class State(TypedDict):
    a: str
    b: str
    run: str
    step: int  # nodes run so far
    steps: Annotated[list[str], add]  # the actions taken
    move: Move
    queue: list[Move]  # what the user's steers call for
    steered: int  # how many of those steers have been taken
    conversation: Conversation | None
    reports: Annotated[list[Report], add]

    comparison: Comparison | None
    questions: Annotated[list[Question], by_id]
    search: Search | None
    failed_sources: Annotated[list[str], add]
    papers: Annotated[dict[str, Found], or_]  # all that were found, by id
    passages: Annotated[list[Passage], by_id]
    settlements: Annotated[list[Settlement], by_id]

    looked_again: bool  # the model has been told that the checker disagrees
    opinion: Opinion | None
    judgment: Judgment | None
    findings: Findings | None
    differences: list[Difference]

    truncated: bool
    warnings: Annotated[list[str], add]
    degraded: Annotated[bool, or_]
    cost: Annotated[Cost, add_costs]


class Update(TypedDict, total=False):
    """What a node changed. The reducers on `State` say how each field is merged."""

    step: int
    steps: list[str]
    move: Move
    queue: list[Move]
    steered: int
    conversation: Conversation | None
    reports: list[Report]
    comparison: Comparison | None
    questions: list[Question]
    search: Search | None
    failed_sources: list[str]
    papers: dict[str, Found]
    passages: list[Passage]
    settlements: list[Settlement]
    looked_again: bool
    opinion: Opinion | None
    judgment: Judgment | None
    findings: Findings | None
    differences: list[Difference]
    truncated: bool
    warnings: list[str]
    degraded: bool
    cost: Cost
    result: Json


def initial_state(run: str, a: str, b: str) -> State:
    return State(
        a=a,
        b=b,
        run=run,
        step=0,
        steps=[],
        move=new_move("compare", "script"),
        queue=[],
        steered=0,
        conversation=None,
        reports=[],
        comparison=None,
        questions=[],
        search=None,
        failed_sources=[],
        papers={},
        passages=[],
        settlements=[],
        looked_again=False,
        opinion=None,
        judgment=None,
        findings=None,
        differences=[],
        truncated=False,
        warnings=[],
        degraded=False,
        cost=no_cost(),
    )


def find(records: Sequence[Record], name: str | None) -> Record | None:
    return next((record for record in records if record["id"] == name), None)


def shown_questions(state: State) -> list[Question]:
    return [question for question in state["questions"] if question["shown"] and not question["dropped"]]


def open_questions(state: State) -> list[Question]:
    """Those that still lack an answer, oldest first."""
    return [question for question in shown_questions(state) if question["answer"] is None]


def question_at_hand(state: State) -> Question | None:
    """The question that the action in progress is for. A model that calls tools means the one it asked last."""
    move = state["move"]
    if move["question"]:
        return find(state["questions"], move["question"])
    waiting = [question for question in open_questions(state) if move["point"] in (None, question.get("point"))]
    if not waiting:
        return None
    return waiting[-1] if move["call"] else waiting[0]


def latest_search(state: State) -> Search:
    assert state["search"] is not None, "only a node that follows `query` asks for it"
    return state["search"]


def accepted(state: State, question: Question) -> list[Passage]:
    return [passage for passage in state["passages"] if passage["question"] == question["id"] and passage["accepted"]]


def tokens_spent(state: State) -> int:
    cost = state["cost"]
    return cost["prompt_tokens"] + cost["output_tokens"] + cost["cached_prompt_tokens"] + cost["cached_output_tokens"]


def questions_asked(state: State) -> int:
    return state["steps"].count("question") + state["steps"].count("refine")
