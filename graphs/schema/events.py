"""The typed events of a run: the one record that the REPL, the viewer, replay and statistics all read."""

import time
from collections.abc import Iterable
from typing import Annotated, Literal, NotRequired, TypeVar

from pydantic import BaseModel, Field, TypeAdapter
from typing_extensions import TypedDict

from ...tools.checker.types import Difference, Side
from ...tools.errors import InputError
from ...tools.literature.catalogue import Outcome
from ...tools.literature.shelf import IndexEntry
from ...tools.models.base import Call, Json
from ...tools.storage.runs import Envelope, RunStore
from .lessons import Lesson
from .records import (
    Action,
    Chooser,
    Citation,
    Comparison,
    Document,
    Judgment,
    Opinion,
    Passage,
    Question,
    Role,
    Settlement,
    Steer,
)
from .result import Result
from .skill import Planning, Skill

FORMAT = 2


class Listed(TypedDict):
    """A paper, as a list shows it."""

    id: str
    title: str
    url: str | None
    date: NotRequired[str | None]


class _Event(BaseModel):
    step: int = 0
    seq: int = 0
    at: float = Field(default_factory=time.time)


class RunSpec(BaseModel):
    """All that a run depends on besides its texts, pinned before it begins."""

    format: int = 1  # of the run's events
    settings: Json
    pins: dict[str, str]  # the fingerprint of each model and corpus
    prompts: dict[str, str]  # those that the user replaced
    prompts_digest: str
    calibration: Json | None
    version: str
    notes: list[str] = []
    lessons: list[Lesson] = []  # the planner's experience
    planning: dict[str, Planning] = {}  # how each model works, by name
    skills: dict[str, Skill] = {}  # of the models that were measured before, by name

    @property
    def strategy(self) -> str:
        return str(self.settings["strategy"])

    @property
    def model(self) -> str | None:
        return str(self.settings["model"]) if self.settings["model"] else None


class Started(RunSpec, _Event):
    """This event alone can repeat the run."""

    kind: Literal["started"] = "started"
    run: str
    a: str
    b: str
    documents: dict[Side, Document] = {}
    parent: str | None = None
    imported: bool = False
    timed: bool = True  # whether the budget of seconds applies
    steers: list[Steer] = []


class Decided(_Event):
    kind: Literal["decided"] = "decided"
    action: Action
    options: list[Action]
    chooser: Chooser
    probabilities: dict[str, float] | None = None
    reason: str = ""
    situation: str | None = None
    point: str | None = None
    call: Call | None = None


class Replied(_Event):
    """What went back to the model for its call."""

    kind: Literal["replied"] = "replied"
    text: str


class Measured(_Event):
    """A model that had not been measured took the short test."""

    kind: Literal["measured"] = "measured"
    skill: Skill


class Called(_Event):
    """One model call. `seconds` is its share of its batch. In a conversation, `messages` holds only what is new."""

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
    calls: list[Call] = []
    thinking: str = ""


class Compared(_Event):
    kind: Literal["compared"] = "compared"
    comparison: Comparison


class Asked(_Event):
    kind: Literal["asked"] = "asked"
    question: Question


class Recalled(_Event):
    """From the run `origin`: a query, or else passages, which come from `papers`."""

    kind: Literal["recalled"] = "recalled"
    question: str
    origin: str
    query: str | None
    papers: list[Listed]


class Queried(_Event):
    """A query, before anything is sent. `source` is the outside source chosen."""

    kind: Literal["queried"] = "queried"
    questions: list[str]
    text: str
    source: str | None
    probabilities: dict[str, float] | None = None


class Searched(_Event):
    """`sent` is exactly what left the machine when the search was made."""

    kind: Literal["searched"] = "searched"
    source: str
    outcome: Outcome
    sent: list[str]
    cached: bool
    papers: list[Listed]


class Indexed(_Event):
    kind: Literal["indexed"] = "indexed"
    papers: list[IndexEntry]


class Assessed(_Event):
    kind: Literal["assessed"] = "assessed"
    passage: Passage
    chooser: Chooser
    probability: float | None = None


class Retrieved(_Event):
    """`offered` holds the passages themselves where they go to the model, which may never assess them."""

    kind: Literal["retrieved"] = "retrieved"
    question: str
    passages: list[str]
    offered: list[Passage] = []


class Answered(_Event):
    """`invented` counts the citations that were removed because nothing retrieved backs them."""

    kind: Literal["answered"] = "answered"
    question: Question
    invented: int = 0


class Settled(_Event):
    kind: Literal["settled"] = "settled"
    settlement: Settlement


class Disagreed(_Event):
    """The model's first verdict, which the checker's contradicts. The model is asked to look again."""

    kind: Literal["disagreed"] = "disagreed"
    opinion: Opinion
    checker_p_same: float


class Judged(_Event):
    kind: Literal["judged"] = "judged"
    judgment: Judgment
    opinion: Opinion | None = None


class Said(_Event):
    """A reply to the user. With no `citations`, no passage backs it."""

    kind: Literal["said"] = "said"
    text: str
    citations: list[Citation]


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
    Started | Measured | Decided | Called | Replied | Compared | Asked | Recalled | Queried | Searched | Indexed
    | Retrieved | Assessed | Answered | Settled | Disagreed | Judged | Explained | Said | Steered | Warned | Finished
)  # fmt: skip
E = TypeVar("E", bound=_Event)
_ADAPTER: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


def envelope(event: Event) -> Envelope:
    return Envelope(event.step, event.seq, event.kind, event.model_dump_json())


def parse_event(data: str) -> Event:
    event = _ADAPTER.validate_json(data)
    if isinstance(event, Started) and event.format > FORMAT:
        raise InputError(
            f"Run {event.run} has format {event.format}, and this reads up to {FORMAT}. Upgrade tellapart."
        )
    return event


def load_events(store: RunStore, run: str) -> list[Event]:
    return [parse_event(data) for data in store.events(run)]


def of_kind(events: Iterable[Event], kind: type[E]) -> list[E]:
    return [event for event in events if isinstance(event, kind)]


def result_of(events: Iterable[Event]) -> Result | None:
    return next((event.result for event in of_kind(events, Finished)), None)


def start_of(events: Iterable[Event]) -> Started:
    return of_kind(events, Started)[0]


def record(store: RunStore, events: list[Event]) -> None:
    """Store a whole run that was made elsewhere."""
    started = start_of(events)
    store.rewind(started.run, -1)
    store.put(started.run, [envelope(event) for event in events])
    update_listing(store, started, result_of(events))


def update_listing(store: RunStore, started: Started, result: Result | None, status: str = "running") -> None:
    """Write a run's line in the list of runs."""
    verdict = result.verdict if result else None
    summary = {
        "strategy": started.strategy,
        "model": started.model,
        "verdict": verdict,
        "p_same": result.p_same if result else None,
        "a": caption(started, "a"),
        "b": caption(started, "b"),
    }
    asked = [question["text"] for question in result.questions] if result else []
    searchable = [started.strategy, started.model, verdict, summary["a"], summary["b"], started.a, started.b, *asked]
    text = " ".join(filter(None, searchable))
    store.describe(started.run, result.status if result else status, summary, text, started.parent)


def caption(started: Started, side: Side) -> str:
    """A text's number and title where they are known, or else its first words."""
    document = started.documents.get(side, {})
    named = f"{document.get('number', '')} {document.get('title', '')}".strip()
    text = started.a if side == "a" else started.b
    return " ".join((named or text)[:100].split())
