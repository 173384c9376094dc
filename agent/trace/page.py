"""A run as one self-contained page."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path

from ...graphs.runs.replay import Influence
from ...graphs.schema import events as ev
from ...tools.checker.types import SIDES, Side
from ...tools.formats.html import render_page
from ..terminal import wording
from ..terminal.narration import spent, unfenced
from .layout import WIDTH, lay_out
from .reasoning import reasoning_graph
from .steps import chapters_of, is_long, points_of

TEMPLATES = Path(__file__).parent / "templates"

_BOX_COLUMNS = 20  # characters on a line of a box


@dataclass(frozen=True)
class Mark:
    """Words to highlight. `context` is the longer quote that tells which occurrence of them is meant."""

    label: str
    words: str
    context: str = ""
    finding: str = "unclear"


@dataclass(frozen=True)
class ShownText:
    letter: str
    name: str  # its number and title, where they are known
    pieces: list[tuple[str, Mark | None]]


def trace_page(events: Sequence[ev.Event], influence: Sequence[Influence] | None = None) -> str:
    started = ev.start_of(events)
    chapters = chapters_of(events)
    return render_page(
        TEMPLATES / "trace.html",
        started=started,
        when=datetime.fromtimestamp(started.at).strftime("%d %B %Y, %H:%M"),
        result=ev.result_of(events),
        texts=[_shown_text(events, side) for side in SIDES],
        points=wording.by_weight(points_of(events)),
        looked_into={chapter.point["id"] for chapter in chapters if chapter.point},
        chapters=chapters,
        is_long=is_long(events),
        share=wording.share_of_decisions(ev.of_kind(events, ev.Decided)),
        layout=lay_out(reasoning_graph(events)),
        box_width=WIDTH,
        beliefs=_beliefs(events),
        influence=influence,
        wording=wording,
        spent=spent,
        unfenced=unfenced,
        wrap=_wrap,
        as_json=_as_json,
    )


def _wrap(text: str, lines: int) -> list[str]:
    return textwrap.wrap(text[:200], _BOX_COLUMNS, max_lines=lines, placeholder="…")


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _shown_text(events: Sequence[ev.Event], side: Side) -> ShownText:
    started = ev.start_of(events)
    name = ev.caption(started, side) if "number" in started.documents.get(side, {}) else ""
    return ShownText(side.upper(), name, _marked(started.a if side == "a" else started.b, _marks(events, side)))


def _marks(events: Sequence[ev.Event], side: Side) -> list[Mark]:
    """The points; or for a run that has none, the differences."""
    marks = []
    for point in wording.by_weight(points_of(events)):
        words = point["a_words"] if side == "a" else point["b_words"]
        quote = point["a_quote"] if side == "a" else point["b_quote"]
        marks.append(Mark(point["id"], words, quote or "", point["finding"]))
    result = ev.result_of(events)
    if result and not marks:
        for number, difference in enumerate(result.differences, 1):
            quote = difference["a_quote"] if side == "a" else difference["b_quote"]
            marks.append(Mark(str(number), quote or ""))
    return marks


def _marked(text: str, marks: Sequence[Mark]) -> list[tuple[str, Mark | None]]:
    """The text in pieces, each with its mark, if any. Where two overlap, the earlier in the list shows."""
    owners: list[Mark | None] = [None] * len(text)
    for mark in reversed(marks):
        start = text.find(mark.words, max(text.find(mark.context), 0))
        if start >= 0:
            owners[start : start + len(mark.words)] = [mark] * len(mark.words)
    runs = groupby(zip(text, owners, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in run), mark) for mark, run in runs]


def _beliefs(events: Sequence[ev.Event]) -> list[tuple[str, float]]:
    """p_same each time that it was measured, and what had come in since the time before."""
    beliefs: list[tuple[str, float]] = []
    news: list[str] = []
    for event in events:
        match event:
            case ev.Answered():
                news.append(event.question.get("point") or event.question["id"])
            case ev.Settled():
                news.append(event.settlement["id"])
            case ev.Compared():
                beliefs.append((_occasion(news, is_first=not beliefs), event.comparison["p_same"]))
                news = []
            case ev.Disagreed():
                beliefs.append(("model's first view", event.opinion["p_same"]))
            case ev.Judged():
                beliefs.append(("verdict", event.judgment["p_same"]))
    return beliefs


def _occasion(news: list[str], *, is_first: bool) -> str:
    if news:
        return f"after {', '.join(dict.fromkeys(news))}"
    return "texts alone" if is_first else "after an edit"
