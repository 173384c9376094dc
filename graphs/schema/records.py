"""The plain records that the state holds and the events carry."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from ...tools.checker.types import Coverage, Element, Side, Verdict

Axis = Literal["function", "application", "architecture", "terminology"]
Status = Literal["done", "truncated", "failed"]
Action = Literal["compare", "question", "refine", "search", "answer", "judge"]
Chooser = Literal["model", "script", "budget", "rule", "user", "memory"]
Role = Literal["planner", "questioner", "answerer", "judge"]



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
    shown: bool  # to the judge: the paper's arms write six questions a patent and show the first k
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
    query: NotRequired[str]  # that found it


class Difference(TypedDict):
    axis: Axis
    a_quote: str | None
    b_quote: str | None
    note: str


class Vote(TypedDict):
    """One sample of the paper's vote. `label` is 1 for yes to the question as it was framed."""

    label: int
    confidence: int


class Judgment(TypedDict):
    """`paper_label` and `majority_label` exist only for a vote. Under the paper's rules a tie is a no."""

    p_same: float
    verdict: Verdict
    calibrated: bool
    method: Literal["identical", "checker", "logodds", "vote"]
    checker_log_odds: float | None
    model_log_odds: float | None
    model_weight: float
    votes: list[Vote]
    unreadable: int
    paper_label: Verdict | None
    majority_label: Verdict | None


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


class Found(TypedDict):
    """A paper that this run found. `level` and `digest` are set once it is indexed."""

    id: str
    title: str
    abstract: str
    url: str | None
    date: str | None
    snippet: bool
    source: str
    level: NotRequired[str]
    digest: NotRequired[str]


class Steer(TypedDict):
    """Something that the user asked for, due from step `at` on. A replay repeats it at the same step."""

    kind: Literal["ask", "correct", "reject", "drop", "judge", "timeout", "query"]
    target: str
    text: str
    at: int
