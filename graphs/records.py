"""The plain records that the state holds and the events carry."""

from typing import Literal

from typing_extensions import TypedDict

Side = Literal["a", "b"]
Axis = Literal["function", "application", "architecture", "terminology"]
Verdict = Literal["same", "different", "undecided"]
Status = Literal["done", "truncated", "failed"]
Action = Literal["compare", "question", "refine", "search", "answer", "judge"]
Chooser = Literal["model", "script", "budget", "rule", "user"]
Role = Literal["planner", "questioner", "answerer", "judge"]

SIDES: tuple[Side, Side] = ("a", "b")
OTHER: dict[Side, Side] = {"a": "b", "b": "a"}


class Element(TypedDict):
    """A span of one text, with the log-odds that the other text entails it and contradicts it."""

    id: str
    side: Side
    start: int
    end: int
    match: str | None
    similarity: float
    entailment: float
    contradiction: float


class Reading(TypedDict):
    """What the encoders measured. `whole` is (entailment, contradiction) of A given B, then of B given A."""

    cosine: float
    whole: list[list[float]] | None
    elements: list[Element]


class Coverage(TypedDict):
    a_in_b: float
    b_in_a: float


class Comparison(TypedDict):
    elements: list[Element]
    coverage: Coverage
    cosine: float
    log_odds: float
    p_same: float
    calibrated: bool
    background: str  # a digest of the answers that it took into account


class Citation(TypedDict):
    paper: str
    title: str
    url: str | None
    passage: str
    quote: str


class Question(TypedDict):
    id: str
    patent: Side
    level: Literal["surface", "deep", "user"]
    text: str
    term: str | None
    element: str | None
    refines: str | None
    queries: list[str]
    answer: str | None
    basis: Literal["own", "literature", "placebo", "user"] | None
    citations: list[Citation]
    dropped: bool  # replaced by a refinement, or left out by the user


class Passage(TypedDict):
    id: str
    question: str
    paper: str
    title: str
    url: str | None
    level: str  # html, pdf, text, abstract or snippet
    text: str
    score: float
    accepted: bool | None


class Difference(TypedDict):
    axis: Axis
    a_quote: str | None
    b_quote: str | None
    note: str


class Steer(TypedDict):
    """Something that the user asked for, due from step `at` on. A replay repeats it at the same step."""

    kind: Literal["ask", "correct", "reject", "drop", "judge", "timeout", "query"]
    target: str
    text: str
    at: int
