"""A stored run, drawn in the terminal."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.console import Group, RenderableType
from rich.text import Text
from rich.tree import Tree

from ...graphs.runs.replay import Influence
from ...graphs.schema import events as ev
from ...tools.checker.types import SIDES, Point, Side
from ..terminal import wording
from ..terminal.console import FINDING_STYLES, clip, labelled, table, text
from ..terminal.narration import describe
from ..terminal.results import headline, show_result, side_by_side
from .export import parting
from .steps import Chapter, Step, chapters_of, is_long


def show_trace(events: Sequence[ev.Event], *, full: bool = False) -> RenderableType:
    """A branch for each point that was looked into, and under it each decision with what came of it."""
    started = ev.start_of(events)
    chapters = chapters_of(events)
    folded = not full and is_long(events) and any(chapter.point for chapter in chapters)
    tree = Tree(next(describe(started)).body, guide_style="dim")
    for side in SIDES:
        tree.add(labelled(Text(side.upper(), "bold"), _opening(started, side), 1))
    for chapter in chapters:
        branch = tree.add(_point_heading(chapter.point)) if chapter.point else tree
        if folded and chapter.point:
            _add_folded(branch, chapter)
        else:
            for step in chapter.steps:
                _add_step(branch, step)

    notes = wording.share_of_decisions(ev.of_kind(events, ev.Decided))
    if folded:
        notes += f" `tellapart trace {started.run} --full` unfolds every step."
    result = ev.result_of(events)
    unfinished = text((f"Not finished. Go on with `tellapart resume {started.run}`.", "yellow"))
    return Group(tree, text((notes, "dim")), "", show_result(result, every_point=True) if result else unfinished)


def show_influence(shifts: Sequence[Influence], events: Sequence[ev.Event]) -> RenderableType:
    result = ev.result_of(events)
    if not shifts or result is None:
        return text("This run used no questions or passages and settled no point, so there is nothing to leave out.")
    listing = table("without", "verdict", "p_same", "it moved p_same by", "evidence")
    for item in sorted(shifts, key=lambda item: -abs(item.shift or 0)):
        moved = ["", ""]
        if item.shift is not None:
            bar = "█" * round(abs(item.shift) * 10)
            moved = [f"{item.p_without:.2f}", f"{item.shift:+.2f} {bar}"]
        listing.add_row(text(item.evidence), item.verdict_without or "failed", *moved, text(clip(item.text, 90)))
    return Group(headline(result), listing)


def show_parting(first: Sequence[ev.Event], second: Sequence[ev.Event]) -> RenderableType:
    found = parting(first, second)
    parts: list[RenderableType] = []
    for name, (one, other) in found.inputs.items():
        parts.append(text((f"{name}: ", "bold"), f"{clip(str(one), 40)} | {clip(str(other), 40)}"))
    parts += [text((f"both  {clip(step, 110)}", "dim")) for step in found.shared]
    if found.first or found.second:
        listing = table(ev.start_of(first).run, ev.start_of(second).run)
        for one, other in zip_longest(found.first, found.second, fillvalue=""):
            listing.add_row(text(clip(one, 160)), text(clip(other, 160)))
        parts += [text(("The runs parted here:", "bold yellow")), listing]
    else:
        parts.append(text(("The runs never parted.", "bold")))
    results = list(filter(None, map(ev.result_of, (first, second))))
    if len(results) == 2:
        parts += ["", side_by_side(results)]
    return Group(*parts)


def _opening(started: ev.Started, side: Side) -> Text:
    content = clip(started.a if side == "a" else started.b, 240)
    if "number" in started.documents.get(side, {}):
        return text((f"{ev.caption(started, side)}: ", "bold"), content)
    return text(content)


def _point_heading(point: Point) -> Text:
    finding = (f" → {wording.finding_of(point)}", FINDING_STYLES[point["finding"]])
    settler = (f" ({wording.settler_of(point)})", "dim")
    return text((f"{point['id']} ", "bold cyan"), wording.contrast(point, 60), finding, settler)


def _add_step(parent: Tree, step: Step) -> None:
    lines = [line for _, line in step.lines]
    heading = next((line for line in lines if line.label == "decide"), None)
    branch = parent.add(text((f"{step.number}. ", "dim")) + heading.body) if heading else parent
    for line in lines:
        if line is not heading:
            branch.add(line)


def _add_folded(branch: Tree, chapter: Chapter) -> None:
    """The path that was taken, and the last answer."""
    path = [f"{step.number}. {step.decision.action}" if step.decision else "you" for step in chapter.steps]
    branch.add(text((" → ".join(path), "dim")))
    answers = [line for step in chapter.steps for line in step.outcome if line.label == "answer"]
    if answers:
        branch.add(answers[-1])
