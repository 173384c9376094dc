"""The plain records that the state holds and the events carry."""

from collections.abc import Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict

from ...tools.checker.types import Coverage, Difference, Element, Point, Relation, Ruling, Side, Verdict
from ...tools.models.base import Call, Exchange, Message

Status = Literal["done", "truncated", "failed"]
BasicAction = Literal["compare", "question", "refine", "search", "answer", "judge"]  # any policy may take these
Action = Literal[
    BasicAction,
    "read",  # the papers that the model names
    "retrieve",  # more passages from them
    "tool",  # one that the user added
    "invalid",  # a call that goes back to the model with what is wrong
    "reply",  # to the user, in a conversation
]
Chooser = Literal["model", "script", "budget", "rule", "user", "memory"]
Role = Literal["planner", "questioner", "answerer", "judge"]
Level = Literal["surface", "deep", "user"]
Method = Literal["identical", "checker", "points", "opinion", "logodds", "vote"]
SteerKind = Literal["ask", "correct", "reject", "drop", "judge", "timeout", "query"]

ROLES: tuple[Role, ...] = ("planner", "questioner", "answerer", "judge")
NOT_DONE = "Not done."  # opens the reply to a call that was not carried out


class Document(TypedDict, total=False):
    """What is known of the patent or the draft that a text comes from."""

    number: str
    title: str
    date: str
    description: str
    part: str  # which of it the text is, such as "claim 2, read with claim 1"
    note: str  # a warning about that choice
    files: list[str]  # that it was read from, so that no command writes over them


class Comparison(TypedDict):
    elements: list[Element]
    coverage: Coverage
    cosine: float
    log_odds: float
    p_same: float
    calibrated: bool
    background: str  # a digest of the rulings that it took into account
    points: NotRequired[list[Point]]
    relation: NotRequired[Relation | None]


class Citation(TypedDict):
    paper: str
    title: str
    url: str | None
    passage: str
    quote: str


class Question(TypedDict):
    id: str
    patent: Side
    level: Level
    text: str
    term: str | None
    element: str | None
    refines: str | None
    queries: list[str]
    shown: bool  # to the judge: the paper's arms write six questions a patent and show the first k
    answer: str | None
    basis: Literal["own", "literature", "placebo", "user"] | None
    citations: list[Citation]
    dropped: bool  # replaced by a refinement, or left out by the user
    point: NotRequired[str]  # the open point that it is about
    remembered_query: NotRequired[str]  # that served an earlier run


class Passage(TypedDict):
    id: str
    question: str
    paper: str
    title: str
    url: str | None
    level: str  # html, pdf, text, abstract, snippet or description
    text: str
    score: float
    accepted: bool | None
    query: NotRequired[str]  # that found it


class Settlement(TypedDict):
    """What came of looking into one point. It has no ruling where the model has shown no skill to rule."""

    id: str  # the point's
    question: str | None
    model_p_same: float | None
    note: str
    ruling: Ruling | None


class Opinion(TypedDict):
    """The language model's own verdict. Code has verified the quotes."""

    p_same: float
    relation: Relation | None
    rationale: str
    differences: list[Difference]


class Vote(TypedDict):
    """One sample of the paper's vote. `label` is 1 for yes to the question as it was framed."""

    label: int
    confidence: int


class Judgment(TypedDict):
    """`paper_label` and `majority_label` exist only for a vote. Under the paper's rules a tie is a no."""

    p_same: float
    verdict: Verdict
    calibrated: bool
    method: Method
    checker_log_odds: float | None
    model_log_odds: float | None
    model_weight: float
    votes: list[Vote]
    unreadable: int
    paper_label: Verdict | None
    majority_label: Verdict | None
    checker_verdict: NotRequired[Verdict]  # on its own, before any point was looked into
    model_verdict: NotRequired[Verdict]


class Cost(TypedDict):
    """What this run paid for. Calls that the cache answered are counted apart."""

    model_calls: int
    prompt_tokens: int
    output_tokens: int
    cached_calls: int
    cached_prompt_tokens: int
    cached_output_tokens: int
    searches: int
    seconds: float


class Steer(TypedDict):
    """Something that the user asked for, due from step `at` on. A replay repeats it at the same step."""

    kind: SteerKind
    target: str
    text: str
    at: int
    point: NotRequired[Point]  # the target, if it is a point: one that the model added is not in the checker's reading


class Move(TypedDict):
    """The action in progress. With a `call` the model gave its arguments; without one, the nodes ask it for them."""

    action: Action
    chooser: Chooser
    point: str | None
    question: str | None
    call: Call | None
    problem: str | None  # with an invalid call


class Conversation(TypedDict):
    """What a model that calls tools has been told and has said. It only grows."""

    opening: list[Message]
    exchanges: list[Exchange]
    heard: int  # how many of the run's reports it holds


class Report(TypedDict):
    """What a step has to tell the model: the reply to its call, or news of what else was done."""

    text: str
    is_reply: bool


def no_cost() -> Cost:
    return Cost(
        model_calls=0,
        prompt_tokens=0,
        output_tokens=0,
        cached_calls=0,
        cached_prompt_tokens=0,
        cached_output_tokens=0,
        searches=0,
        seconds=0.0,
    )


def new_move(action: Action, chooser: Chooser, *, point: str | None = None, question: str | None = None) -> Move:
    return Move(action=action, chooser=chooser, point=point, question=question, call=None, problem=None)


def new_question(earlier: Sequence[Question], patent: Side, level: Level, text: str) -> Question:
    return Question(
        id=f"q{len(earlier) + 1}",
        patent=patent,
        level=level,
        text=text,
        term=None,
        element=None,
        refines=None,
        queries=[],
        shown=True,
        answer=None,
        basis=None,
        citations=[],
        dropped=False,
    )


def new_judgment(p_same: float, verdict: Verdict, method: Method) -> Judgment:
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
