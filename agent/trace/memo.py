"""A one-page memo on a run, as HTML or as a Word file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ...graphs.schema import events as ev
from ...tools.checker.calibration import sigmoid
from ...tools.errors import InputError
from ...tools.formats.files import replacing, write_text
from ...tools.formats.html import render_page
from ...tools.text import QUOTE_WORDS, shorten, squeeze
from .page import TEMPLATES

NOTICE = (
    "This memo is a screening aid made by software. It is not a legal opinion: have a patent professional "
    "read both documents."
)
_VERDICTS = {"same": "The same invention", "different": "Different inventions", "undecided": "Undecided"}
_CHART = ("", "Element of A", "Closest in B", "Finding")


@dataclass(frozen=True)
class Memo:
    verdict: str
    summary: str
    chart: list[tuple[str, ...]]
    lists: dict[str, list[str]]
    footer: str


def write_memo(path: Path, events: Sequence[ev.Event]) -> None:
    memo = compose(events)
    if path.suffix.lower() in (".html", ".htm"):
        write_text(path, render_page(TEMPLATES / "memo.html", memo=memo, headings=_CHART, notice=NOTICE))
    elif path.suffix.lower() == ".docx":
        with replacing(path) as partial:
            _document(memo).save(str(partial))
    else:
        raise InputError(f"Cannot write a memo to {path}. Give a file name that ends in .html or .docx.")


def compose(events: Sequence[ev.Event]) -> Memo:
    (started,), result = ev.of_kind(events, ev.Started), ev.result_of(events)
    if result is None or result.verdict is None:
        raise InputError(
            f"Run {started.run} has no verdict to report. Finish it with `tellapart resume {started.run}`."
        )
    calibrated = "calibrated" if result.calibrated else "not calibrated"
    summary = f"Probability that they are the same: {result.p_same:.0%} ({calibrated})."
    if cover := result.coverage:
        summary += f" B covers {cover['a_in_b']:.0%} of A, and A covers {cover['b_in_a']:.0%} of B."
    citations = [citation for question in result.questions for citation in question["citations"]]
    sources = [f"{c['title']} ({c['url'] or c['paper']}): “{c['quote']}”" for c in citations]
    lists = {
        "Differences": [_difference(difference) for difference in result.differences],
        "Sources": sources or ["None: no literature was cited."],
        "Cautions": result.warnings,
    }
    day = datetime.fromtimestamp(started.at).strftime("%d %B %Y")
    checker = started.settings["checker"] if ev.of_kind(events, ev.Compared) else None
    models = ", ".join(filter(None, [result.model, checker])) or "none"
    return Memo(
        verdict=_VERDICTS[result.verdict],
        summary=summary,
        chart=_chart(started, events),
        lists={heading: items for heading, items in lists.items() if items},
        footer=f"{day} · run {started.run} · strategy {result.strategy} · models: {models} · "
        f"tellapart {started.version}",
    )


def _difference(difference: Any) -> str:
    """Its note, and its quotes unless the note holds some already."""
    line = f"{difference['axis'].capitalize()}: {difference['note']}"
    for side in "ab":
        if (quote := difference[f"{side}_quote"]) and "“" not in difference["note"]:
            line += f" {side.upper()}: “{quote}”"
    return line


def _chart(started: ev.Started, events: Sequence[ev.Event]) -> list[tuple[str, ...]]:
    """Quotes are spans of the texts, so they are verbatim."""
    texts: Any = {"a": started.a, "b": started.b}
    compared = ev.of_kind(events, ev.Compared)
    elements = {e["id"]: e for e in (compared[-1].comparison["elements"] if compared else [])}

    def quote(name: str | None) -> str:
        if name is None:
            return "nothing"
        element = elements[name]
        whole = texts[element["side"]][element["start"] : element["end"]]
        part = shorten(whole, QUOTE_WORDS)
        return f"“{squeeze(part)}{'' if part == whole else '…'}”"

    def finding(log_odds: float) -> str:
        if not compared:
            return "same words" if log_odds > 0 else "other words"
        return f"{'found' if log_odds > 1 else 'not found' if log_odds < -1 else 'unclear'} ({sigmoid(log_odds):.0%})"

    return [
        (name, quote(name), quote(e["match"]), finding(e["entailment"]))
        for name, e in elements.items()
        if e["side"] == "a"
    ]


def _document(memo: Memo) -> Any:
    from docx import Document
    from docx.shared import Cm, Pt

    document: Any = Document()
    document.core_properties.author, document.core_properties.comments = "tellapart", ""
    page = document.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(1.8)
    style = document.styles["Normal"]
    style.font.name, style.font.size, style.paragraph_format.space_after = "Calibri", Pt(9), Pt(3)
    document.add_heading(f"Patent comparison: {memo.verdict}", 1)
    document.add_paragraph(memo.summary)
    chart = document.add_table(0, len(_CHART), "Light List Accent 1")
    for line in (_CHART, *memo.chart):
        for cell, content, width in zip(chart.add_row().cells, line, (1, 7.2, 7.2, 2.6), strict=True):
            cell.text, cell.width = content, Cm(width)
    for heading, items in memo.lists.items():
        document.add_heading(heading, 3)
        for item in items:
            document.add_paragraph(squeeze(item), "List Bullet")
    document.add_paragraph().add_run(NOTICE).bold = True
    document.add_paragraph(memo.footer)
    return document
