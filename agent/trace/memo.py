"""A memo on a run, to send to a client. Its rows are views of the run's points, so they agree with its verdict."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from ...graphs.schema import events as ev
from ...graphs.schema.result import Result
from ...tools.chart.types import Named
from ...tools.checker.reader import read_words
from ...tools.checker.types import DIFFERING, SIDES, Difference, Element, Point, Side, Verdict
from ...tools.errors import InputError
from ...tools.text import squeeze
from ..papers import write_paper
from ..papers.paper import (
    Cell,
    Column,
    Paper,
    Section,
    Table,
    Tone,
    Words,
    document_cell,
    long_date,
    notice,
    plain,
    verdict_cell,
)
from ..terminal.wording import RELATIONS, SETTLERS, VERDICTS, author_of, dissent, finding_of

_VERDICT_TONES: dict[Verdict, Tone] = {"same": "good", "different": "bad", "undecided": "doubt"}
_POINTS = (Column("No.", 7), Column("A says", 40), Column("B says", 40), Column("Finding", 17), Column("Basis", 30))


def write_memo(path: Path, events: Sequence[ev.Event]) -> None:
    """As .docx, .xlsx or .html."""
    write_paper(path, compose(events))


def compose(events: Sequence[ev.Event]) -> Paper:
    (started,) = ev.of_kind(events, ev.Started)
    result = ev.result_of(events)
    if result is None or result.verdict is None:
        raise InputError(
            f"Run {started.run} has no verdict to report. Finish it with `tellapart resume {started.run}`."
        )
    names = {side: _named(started, side) for side in SIDES}
    short = [names[side].number or f"text {side.upper()}" for side in SIDES]
    compared = ev.of_kind(events, ev.Compared)
    elements = compared[-1].comparison["elements"] if compared else read_words(started.a, started.b)["elements"]
    sections = [
        _points(result, events)
        if result.points
        else Section("Differences", items=list(map(_line, result.differences))),
        *(_limitations(side, started, elements, result) for side in SIDES),
        Section("Sources", items=_sources(result)),
        Section("Cautions", items=_cautions(result)),
    ]
    checker = str(started.settings["checker"]).rpartition("/")[2] if compared else None
    models = ", ".join(filter(None, [result.model, checker])) or "none"
    return Paper(
        title=f"Patent comparison: {' and '.join(short)}",
        facts=[
            *((f"Document {side.upper()}", document_cell(names[side])) for side in SIDES),
            ("Date", plain(long_date(datetime.fromtimestamp(started.at).date().isoformat()))),
            *_findings(result, result.verdict),
        ],
        sections=[section for section in sections if section.table or section.items],
        notice=notice("memo"),
        footer=f"Made with tellapart {started.version}. Run {started.run} ({result.strategy}). Models: {models}.",
        is_wide=False,
    )


def _named(started: ev.Started, side: Side) -> Named:
    document = started.documents.get(side, {})
    return Named(number=document.get("number", ""), title=document.get("title", ""), date=document.get("date", ""))


def _findings(result: Result, verdict: Verdict) -> list[tuple[str, Cell]]:
    percent = min(max(round(100 * (result.p_same or 0)), 1), 99)
    calibrated = "calibrated" if result.calibrated else "not calibrated"
    chance = f"Probability that they are the same: {percent}% ({calibrated})."
    facts = [("Verdict", verdict_cell(VERDICTS[verdict], _VERDICT_TONES[verdict], chance))]
    if result.relation:
        facts.append(("Relation", plain(f"{RELATIONS[result.relation]}.")))
    if result.rationale:
        facts.append(("Why", Cell([[Words(result.rationale), Words(f" ({author_of(result)})", "soft")]])))
    return facts


def _points(result: Result, events: Sequence[ev.Event]) -> Section:
    first = [event.comparison for event in ev.of_kind(events, ev.Compared)[:1]]
    before = {point["id"]: point for comparison in first for point in comparison.get("points", [])}
    rows = [
        [
            plain(point["id"]),
            _quoted(point["a_quote"], point["a_words"]),
            _quoted(point["b_quote"], point["b_words"]),
            _finding_cell([point], result.verdict, named=False),
            _basis(point, before.get(point["id"])),
        ]
        for point in result.points
    ]
    return Section("Where the wording differs", table=Table(_POINTS, rows, sheet="Points"))


def _quoted(quote: str | None, words: str) -> Cell:
    """The words that differ stand out in their context."""
    if not quote:
        return Cell([[Words("Nothing like it.", "soft")]])
    before, found, after = squeeze(quote).partition(squeeze(words) or squeeze(quote))
    is_part = bool(before or after.strip("."))
    return Cell([[Words(f"“{before}"), Words(found, "strong" if is_part else "plain"), Words(f"{after}”")]])


def _basis(point: Point, before: Point | None) -> Cell:
    settler = point["settled_by"]
    if settler is None:
        return plain("Not settled.")
    if settler != "user":
        has_own_words = settler in ("model", "literature")
        return plain(f"Settled by {SETTLERS[settler]}.", point["note"] if has_own_words else "")
    if before and before["finding"] == point["finding"]:
        return Cell([[Words("Confirmed by the user.", "strong")]])
    was = f" The checker said: {finding_of(before)}." if before else ""
    return Cell([[Words("Overruled by the user.", "strong"), Words(was)]])


def _limitations(side: Side, started: ev.Started, elements: Sequence[Element], result: Result) -> Section:
    """A run that lists no points has no finding for a single limitation."""
    text = started.a if side == "a" else started.b
    has_findings = bool(result.points) or result.verdict == "same"
    columns = [Column("No.", 7), Column("Limitation", 97), Column("Finding", 30)]
    rows = []
    for element in (element for element in elements if element["side"] == side):
        wording = text[element["start"] : element["end"]]
        points = [point for point in result.points if _is_in(point, element, wording)]
        rows.append([plain(element["id"].upper()), plain(squeeze(wording)), _finding_cell(points, result.verdict)])
    shown = len(columns) if has_findings else len(columns) - 1
    table = Table(columns[:shown], [row[:shown] for row in rows], sheet="Limitations")
    part = started.documents.get(side, {}).get("part", "the text compared").partition(" (")[0]
    return Section(f"Document {side.upper()}: {part}", table=table)


def _is_in(point: Point, element: Element, wording: str) -> bool:
    """A point that the model added has a quote, but no element."""
    is_a = element["side"] == "a"
    name = point["a_element"] if is_a else point["b_element"]
    words = point["a_words"] if is_a else point["b_words"]
    return name == element["id"] if name else bool(words) and (words in wording or wording in words)


def _finding_cell(points: Sequence[Point], verdict: Verdict | None, *, named: bool = True) -> Cell:
    """That of the weightiest points. Under the verdict "same", none of them changed the invention."""
    differing = [point for point in points if point["finding"] in DIFFERING]
    unclear = [point for point in points if point["finding"] == "unclear"]
    weightiest = differing or unclear or points
    if not weightiest:
        return plain("No difference noted")
    findings = {finding_of(point) for point in weightiest}
    words = findings.pop() if len(findings) == 1 else ("differs" if differing else "no difference")
    tone: Tone = "bad" if differing else ("doubt" if unclear else "good")
    if verdict == "same" and tone != "good":
        words = "too slight to count"
        tone = "plain"
    names = f" ({', '.join(point['id'] for point in weightiest)})" if named else ""
    return Cell([[Words(words[0].upper() + words[1:], "strong"), Words(names)]], tone)


def _line(difference: Difference) -> str:
    """Its note, and its quotes unless the note holds some already."""
    quotes = {"A": difference["a_quote"], "B": difference["b_quote"]}
    quoted = [f"{side}: “{quote}”" for side, quote in quotes.items() if quote and "“" not in difference["note"]]
    return " ".join([f"{difference['axis'].capitalize()}: {difference['note']}", *quoted])


def _sources(result: Result) -> list[str]:
    citations = [citation for question in result.questions for citation in question["citations"]]
    return list(dict.fromkeys(f"{one['title']} ({one['url'] or one['paper']}): “{one['quote']}”" for one in citations))


def _cautions(result: Result) -> list[str]:
    cut_short = "The run was stopped before it had finished." if result.status == "truncated" else None
    return list(filter(None, [cut_short, dissent(result.judgment), *result.warnings]))
