"""A run as one self-contained page."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ...graphs.schema import events as ev
from ...graphs.runs.replay import Influence
from ...tools.formats.html import render_page
from ..terminal.narration import cost_line, describe
from .layout import WIDTH, lay_out
from .reasoning import reasoning_graph

TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Moment:
    """A line of the timeline. `start` and `length` are shares of the run's working time."""

    label: str
    text: str
    seconds: float
    tokens: int
    start: float
    length: float


def trace_page(events: Sequence[ev.Event], influence: Sequence[Influence] | None = None) -> str:
    (started,), result = ev.of_kind(events, ev.Started), ev.result_of(events)
    differences = result.differences if result else []
    return render_page(
        TEMPLATES / "trace.html",
        started=started,
        when=datetime.fromtimestamp(started.at).strftime("%d %B %Y, %H:%M"),
        result=result,
        cost=cost_line(result) if result else "",
        layout=lay_out(reasoning_graph(events)),
        box_width=WIDTH,
        wrap=lambda text, lines: textwrap.wrap(text[:200], 20, max_lines=lines, placeholder="…"),
        web_link=lambda url: url if re.match(r"https?://", url or "") else None,
        texts={
            side: _marked(text, [d[f"{side.lower()}_quote"] for d in differences])
            for side, text in (("A", started.a), ("B", started.b))
        },
        timeline=_timeline(events),
        beliefs=_beliefs(events),
        influence=influence,
    )


def _marked(text: str, quotes: Sequence[str | None]) -> list[tuple[str, int | None]]:
    """The text in pieces, each with the number of the difference that quotes it, if any."""
    owners: list[int | None] = [None] * len(text)
    for number, quote in reversed(list(enumerate(quotes, 1))):
        if quote and (start := text.find(quote)) >= 0:
            owners[start : start + len(quote)] = [number] * len(quote)
    edges = [0, *(i for i in range(1, len(text)) if owners[i] != owners[i - 1])]
    return [(text[start:end], owners[start]) for start, end in zip(edges, [*edges[1:], len(text)], strict=True)]


def _timeline(events: Sequence[ev.Event]) -> list[Moment]:
    lines: list[Any] = []
    tokens, last = 0, events[0].at
    for event in events[1:]:
        if isinstance(event, ev.Called):
            tokens += event.prompt_tokens + event.output_tokens
        for label, _, line in describe(event):
            waited = isinstance(event, ev.Steered)  # for the user, which is no part of the work
            lines.append((label, line.plain, 0.0 if waited else max(event.at - last, 0.0), tokens))
            tokens, last = 0, event.at
    total, elapsed, moments = sum(line[2] for line in lines) or 1.0, 0.0, []
    for label, text, seconds, tokens in lines:
        moments.append(Moment(label, text, seconds, tokens, elapsed / total, seconds / total))
        elapsed += seconds
    return moments


def _beliefs(events: Sequence[ev.Event]) -> list[tuple[str, float]]:
    """p_same each time that it was measured, and what had come in since the time before."""
    points, news = [], []
    for event in events:
        if isinstance(event, ev.Answered):
            news.append(event.question["id"])
        elif isinstance(event, ev.Compared):
            without_news = "after edit" if points else "texts alone"
            label = f"after {', '.join(news)}" if news else without_news
            points.append((label, event.comparison["p_same"]))
            news = []
        elif isinstance(event, ev.Judged):
            points.append(("verdict", event.judgment["p_same"]))
    return points
