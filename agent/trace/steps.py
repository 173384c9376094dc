"""A run as steps: each decision with its reason, its call, its reply and what came of it, gathered by point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ...graphs.schema import events as ev
from ...tools.checker.types import Point
from ..terminal.narration import Line, Story

LONG_RUN = 10  # steps; a longer run is folded


@dataclass
class Step:
    """Without a `decision`, it is what the user did, or what came before the first."""

    events: list[ev.Event] = field(default_factory=list)
    lines: list[tuple[ev.Event, Line]] = field(default_factory=list)
    number: int | None = None
    point: str | None = None
    seconds: float = 0.0

    @property
    def decision(self) -> ev.Decided | None:
        return next(iter(ev.of_kind(self.events, ev.Decided)), None)

    @property
    def calls(self) -> list[ev.Called]:
        return ev.of_kind(self.events, ev.Called)

    @property
    def replies(self) -> list[str]:
        return [event.text for event in ev.of_kind(self.events, ev.Replied)]

    @property
    def tokens(self) -> int:
        return sum(call.prompt_tokens + call.output_tokens for call in self.calls)

    @property
    def outcome(self) -> list[Line]:
        """The lines that are not about the decision or its reply."""
        return [line for event, line in self.lines if not isinstance(event, ev.Decided | ev.Called | ev.Replied)]


@dataclass
class Chapter:
    """All the steps on one point, or one step that is on none."""

    point: Point | None
    steps: list[Step]


def points_of(events: Sequence[ev.Event]) -> list[Point]:
    """As they last stood."""
    result = ev.result_of(events)
    if result and result.points:
        return result.points
    comparisons = ev.of_kind(events, ev.Compared)
    return comparisons[-1].comparison.get("points", []) if comparisons else []


def chapters_of(events: Sequence[ev.Event]) -> list[Chapter]:
    points = {point["id"]: point for point in points_of(events)}
    chapters: list[Chapter] = []
    by_point: dict[str, Chapter] = {}
    for step in steps_of(events):
        if step.point not in points:
            chapters.append(Chapter(None, [step]))
        elif step.point in by_point:
            by_point[step.point].steps.append(step)
        else:
            by_point[step.point] = Chapter(points[step.point], [step])
            chapters.append(by_point[step.point])
    return chapters


def is_long(events: Sequence[ev.Event]) -> bool:
    return len(ev.of_kind(events, ev.Decided)) > LONG_RUN


def steps_of(events: Sequence[ev.Event]) -> list[Step]:
    story = Story()
    about = {event.question["id"]: event.question.get("point") for event in ev.of_kind(events, ev.Asked)}
    steps = []
    number = 0
    last = events[0].at
    for group in _groups(events):
        step = Step(group, [(event, line) for event in group for line in story.lines(event)])
        step.point = next(filter(None, (_point_of(event, about) for event in group)), None)
        if step.decision:
            number += 1
            step.number = number
        for event in group:
            if not isinstance(event, ev.Steered):  # waiting for the user is no part of the work
                step.seconds += max(event.at - last, 0.0)
            last = event.at
        if step.lines:
            steps.append(step)
    return steps


def _groups(events: Sequence[ev.Event]) -> Iterator[list[ev.Event]]:
    """One node takes the user's steers, asks the planner and decides. The steers make a group of their own."""
    deciding = {event.step for event in ev.of_kind(events, ev.Decided)}
    group: list[ev.Event] = []
    is_steering = False
    for previous, event in pairwise(events):
        enters_node = event.step in deciding and event.step != previous.step
        ends_steering = is_steering and isinstance(event, ev.Called | ev.Decided)
        if enters_node or ends_steering:
            yield group
            group = []
            is_steering = isinstance(event, ev.Steered)
        group.append(event)
    yield group


def _point_of(event: ev.Event, about: dict[str, str | None]) -> str | None:
    """`about` gives each question's point."""
    match event:
        case ev.Decided():
            return event.point
        case ev.Settled():
            return event.settlement["id"]
        case ev.Asked() | ev.Answered():
            return about.get(event.question["id"])
        case ev.Queried():
            return about.get(event.questions[0])
        case ev.Retrieved():
            return about.get(event.question)
    return None
