"""The typed events of a run: the one record that the REPL, the viewer, replay and statistics all read."""

import time
from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, TypeAdapter

from ...tools.storage.runs import Envelope, RunStore
from .lessons import Lesson
from .records import Action, Chooser, Comparison, Difference, Judgment, Passage, Question, Role, Steer
from .result import Result


class _Event(BaseModel):
    step: int = 0
    seq: int = 0
    at: float = Field(default_factory=time.time)


class Started(_Event):
    """Everything that a run depends on, so that this event alone can repeat it."""

    kind: Literal["started"] = "started"
    run: str
    a: str
    b: str
    settings: dict[str, Any]
    pins: dict[str, str]  # the identity of each model and corpus
    prompts: dict[str, str]  # those that the user replaced
    prompts_digest: str
    calibration: dict[str, Any] | None
    version: str
    parent: str | None = None
    imported: bool = False
    timed: bool = True  # whether the budget of seconds applies
    steers: list[Steer] = []
    notes: list[str] = []
    lessons: list[Lesson] = []  # the planner's experience


class Decided(_Event):
    kind: Literal["decided"] = "decided"
    action: Action
    options: list[Action]
    chooser: Chooser
    probabilities: dict[str, float] | None = None
    reason: str = ""
    situation: str | None = None


class Called(_Event):
    """One model call. `seconds` is its share of its batch."""

    kind: Literal["called"] = "called"
    role: Role
    model: str
    purpose: str
    about: str | None
    messages: list[tuple[str, str]]
    output: str
    logprobs: dict[str, float] | None
    prompt_tokens: int
    output_tokens: int
    cached: bool
    seconds: float


class Compared(_Event):
    kind: Literal["compared"] = "compared"
    comparison: Comparison


class Asked(_Event):
    kind: Literal["asked"] = "asked"
    question: Question


class Recalled(_Event):
    """From the run `origin`: a query, or else an answer with its passages, which come from `papers`."""

    kind: Literal["recalled"] = "recalled"
    question: str
    origin: str
    query: str | None
    papers: list[dict[str, Any]]


class Queried(_Event):
    """A query, before anything is sent. `source` is the outside source chosen; local ones are always searched."""

    kind: Literal["queried"] = "queried"
    questions: list[str]
    text: str
    source: str | None
    probabilities: dict[str, float] | None = None


class Searched(_Event):
    """`sent` is exactly what left the machine when the search was made."""

    kind: Literal["searched"] = "searched"
    source: str
    outcome: Literal["found", "nothing", "failed", "skipped"]
    sent: list[str]
    cached: bool
    papers: list[dict[str, Any]]


class Indexed(_Event):
    kind: Literal["indexed"] = "indexed"
    papers: list[dict[str, Any]]


class Assessed(_Event):
    kind: Literal["assessed"] = "assessed"
    passage: Passage
    chooser: Chooser
    probability: float | None = None


class Retrieved(_Event):
    kind: Literal["retrieved"] = "retrieved"
    question: str
    passages: list[str]


class Answered(_Event):
    """`invented` counts the citations that were removed because nothing retrieved backs them."""

    kind: Literal["answered"] = "answered"
    question: Question
    invented: int = 0


class Judged(_Event):
    kind: Literal["judged"] = "judged"
    judgment: Judgment


class Explained(_Event):
    kind: Literal["explained"] = "explained"
    differences: list[Difference]
    chooser: Chooser


class Steered(_Event):
    kind: Literal["steered"] = "steered"
    steer: Steer


class Warned(_Event):
    kind: Literal["warned"] = "warned"
    text: str
    degraded: bool = False


class Finished(_Event):
    kind: Literal["finished"] = "finished"
    result: Result


Event = (
    Started | Decided | Called | Compared | Asked | Recalled | Queried | Searched | Indexed | Retrieved | Assessed
    | Answered | Judged | Explained | Steered | Warned | Finished
)  # fmt: skip
E = TypeVar("E", bound=_Event)
_ADAPTER: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


def envelope(event: Event) -> Envelope:
    return Envelope(event.step, event.seq, event.kind, event.model_dump_json())


def parse_event(data: str) -> Event:
    return _ADAPTER.validate_json(data)


def load_events(store: RunStore, run: str) -> list[Event]:
    return [parse_event(data) for data in store.events(run)]


def of_kind(events: Iterable[Event], kind: type[E]) -> list[E]:
    return [event for event in events if isinstance(event, kind)]


def result_of(events: Iterable[Event]) -> Result | None:
    return next((event.result for event in of_kind(events, Finished)), None)


def record(store: RunStore, events: list[Event]) -> None:
    """Store a whole run that was made elsewhere."""
    (started,) = of_kind(events, Started)
    store.rewind(started.run, -1)
    store.put(started.run, [envelope(event) for event in events])
    describe(store, started, result_of(events))


def describe(store: RunStore, started: Started, result: Result | None, status: str = "running") -> None:
    """Write a run's line in the list of runs."""
    summary = {
        "strategy": started.settings["strategy"],
        "model": started.settings["model"],
        "verdict": result and result.verdict,
        "p_same": result and result.p_same,
        "a": " ".join(started.a[:100].split()),
        "b": " ".join(started.b[:100].split()),
    }
    asked = [question["text"] for question in result.questions] if result else []
    text = " ".join(
        [*(str(summary[name] or "") for name in ("strategy", "model", "verdict")), started.a, started.b, *asked]
    )
    store.describe(started.run, result.status if result else status, summary, text, started.parent)
