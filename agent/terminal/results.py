"""How a result looks in a terminal."""

from collections.abc import Callable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ...graphs.schema.records import Citation, Question
from ...graphs.schema.result import Result
from ...tools.checker.types import Difference, Point
from ...tools.text import counted
from . import wording
from .console import FINDING_STYLES, VERDICT_STYLES, labelled, table, text

_POINTS_SHOWN = 8


def headline(result: Result) -> Text:
    if result.verdict is None:
        return text(("FAILED ", VERDICT_STYLES[None]), result.error or "")
    notes = ["calibrated" if result.calibrated else "not calibrated"]
    if result.status == "truncated":
        notes.append("truncated")
    if result.degraded:
        notes.append("evidence degraded")
    verdict = (result.verdict.upper(), VERDICT_STYLES[result.verdict])
    return text(verdict, f" p_same {result.p_same:.2f} ", (f"({', '.join(notes)})", "dim"))


def summary(result: Result) -> RenderableType:
    """For a list of many results."""
    if not result.rationale:
        return headline(result)
    relation = f" {wording.RELATIONS[result.relation]}." if result.relation else ""
    lines = [headline(result) + text(relation), _rationale(result)]
    if dissent := wording.dissent(result.judgment):
        lines.append(text((dissent, "yellow")))
    return Group(*lines, *_points(result.points, most=3))


def show_result(result: Result, *, every_point: bool = False) -> RenderableType:
    rows = []
    for heading, items in _sections(result, len(result.points) if every_point else _POINTS_SHOWN):
        if items:
            rows.append(labelled(Text(heading, "bold"), Group(*items), 9))
    return Group(*rows)


def citation_line(citation: Citation) -> Text:
    return text((f"“{citation['quote']}” ", "italic"), (f"[{wording.source_of(citation)}]", "dim"))


def side_by_side(results: Sequence[Result]) -> RenderableType:
    rows: dict[str, Callable[[Result], RenderableType]] = {
        "strategy": lambda result: text(result.strategy),
        "model": lambda result: text(result.model or "none"),
        "verdict": headline,
        "relation": lambda result: text(wording.RELATIONS[result.relation] if result.relation else "unknown"),
        "path": lambda result: text(" → ".join(result.steps)),
        "questions": lambda result: Group(*(text(f"{one['id']} {one['text']}") for one in result.questions)),
        "cited": lambda result: text(", ".join(_cited_papers(result))),
        "cost": lambda result: text(wording.cost_line(result)),
    }
    listing = table("", *(result.run for result in results))
    for name, cell in rows.items():
        listing.add_row(Text(name, "dim"), *map(cell, results))
    listing.columns[0].no_wrap = True
    return listing


def _sections(result: Result, most_points: int) -> Iterator[tuple[str, Sequence[RenderableType]]]:
    yield "Verdict", [headline(result)]
    if result.relation:
        yield "Relation", [text(wording.RELATIONS[result.relation])]
    if result.rationale:
        yield "Why", [_rationale(result)]
    if dissent := wording.dissent(result.judgment):
        yield "Two views", [text((dissent, "yellow"))]
    yield "Points", _points(result.points, most_points)
    if result.rationale_by == "model" or not result.points:  # else they only repeat the points
        yield "Differs", [_difference(difference) for difference in result.differences]
    if cover := result.coverage:
        yield "Coverage", [text(f"{cover['a_in_b']:.0%} of A is in B, and {cover['b_in_a']:.0%} of B is in A")]
    yield "Evidence", [_evidence(question) for question in result.questions]
    yield "Warnings", [text((warning, "yellow")) for warning in result.warnings]
    yield "Run", [text((f"{result.run}: {wording.cost_line(result)}", "dim"))]


def _rationale(result: Result) -> Text:
    return text(result.rationale, (f" ({wording.author_of(result)})", "dim"))


def _points(points: Sequence[Point], most: int) -> list[RenderableType]:
    shown = wording.by_weight(points)[:most]
    width = max((len(point["id"]) for point in shown), default=0)
    lines: list[RenderableType] = []
    for point in shown:
        finding = (f"{wording.finding_of(point)}: ", FINDING_STYLES[point["finding"]])
        body = text(finding, wording.contrast(point, 120), (f" ({wording.settler_of(point)})", "dim"))
        lines.append(labelled(text((point["id"], "bold")), body, width))
    if len(points) > most:
        lines.append(text((f"and {counted(len(points) - most, 'other point')}, which the trace lists", "dim")))
    return lines


def _difference(difference: Difference) -> RenderableType:
    quotes = {"A": difference["a_quote"], "B": difference["b_quote"]}
    lines = [labelled(Text(side, "dim"), text((f"“{quote}”", "italic")), 1) for side, quote in quotes.items() if quote]
    return Group(text((f"{difference['axis']}: ", "bold"), difference["note"]), *lines)


def _evidence(question: Question) -> RenderableType:
    lines = [text((f"{question['id']} {question['text']}", "bold"))]
    if question["answer"]:
        lines.append(text(question["answer"]))
    return Group(*lines, *map(citation_line, question["citations"]))


def _cited_papers(result: Result) -> list[str]:
    papers = [citation["paper"] for question in result.questions for citation in question["citations"]]
    return list(dict.fromkeys(papers))
