"""A stored run, drawn in the terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.console import Group, RenderableType
from rich.text import Text
from rich.tree import Tree

from ...graphs.schema import events as ev
from ...graphs.runs.replay import Influence
from ..terminal.console import clip, labelled, table, text
from ..terminal.narration import describe, headline, show_result, side_by_side
from .export import Divergence


def show_trace(events: Sequence[ev.Event]) -> RenderableType:
    """A branch for each decision, with what came of it."""
    (started,) = ev.of_kind(events, ev.Started)
    branch = tree = Tree(next(describe(started))[2], guide_style="dim")
    for side, content in (("A", started.a), ("B", started.b)):
        tree.add(labelled(Text(side, "bold"), text(clip(content, 240)), 1))
    for event in events[1:]:
        for label, style, line in describe(event):
            if isinstance(event, ev.Decided):
                branch = tree.add(line)
            else:
                (tree if isinstance(event, ev.Steered) else branch).add(labelled(Text(label, style), line, 8))
    result = ev.result_of(events)
    unfinished = text((f"Not finished. Go on with `tellapart resume {started.run}`.", "yellow"))
    return Group(tree, "", show_result(result) if result else unfinished)


def show_influence(shifts: Sequence[Influence], events: Sequence[ev.Event]) -> RenderableType:
    result = ev.result_of(events)
    if not shifts or result is None:
        return text("This run used no questions or passages, so there is nothing to leave out.")
    listing = table("without", "verdict", "p_same", "it moved p_same by", "evidence")
    for item in sorted(shifts, key=lambda item: -abs(item.shift or 0)):
        moved = ["", ""]
        if item.shift is not None:
            bar = "█" * round(abs(item.shift) * 10)
            moved = [f"{item.p_without:.2f}", f"{item.shift:+.2f} {bar}"]
        listing.add_row(item.evidence, item.verdict_without or "failed", *moved, text(clip(item.text, 90)))
    return Group(headline(result), listing)


def show_parting(parting: Divergence, first: Sequence[ev.Event], second: Sequence[ev.Event]) -> RenderableType:
    parts: list[RenderableType] = [
        text((f"{name}: ", "bold"), f"{clip(str(one), 40)} | {clip(str(other), 40)}")
        for name, (one, other) in parting.inputs.items()
    ]
    parts += [text((f"both  {clip(step, 110)}", "dim")) for step in parting.shared]
    if parting.first or parting.second:
        listing = table(*(ev.of_kind(events, ev.Started)[0].run for events in (first, second)))
        for one, other in zip_longest(parting.first, parting.second, fillvalue=""):
            listing.add_row(text(clip(one, 160)), text(clip(other, 160)))
        parts += [text(("The runs parted here:", "bold yellow")), listing]
    else:
        parts.append(text(("The runs never parted.", "bold")))
    results = [result for events in (first, second) if (result := ev.result_of(events))]
    return Group(*parts, "", *([side_by_side(results)] if len(results) == 2 else []))
