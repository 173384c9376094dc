"""A claim chart as a paper."""

from collections.abc import Sequence
from pathlib import Path

from ...tools.chart.terms import Glossary
from ...tools.chart.types import Chart, ClaimChart, ClaimFinding, Finding, Quote, Row
from ...tools.formats.files import check_writable, write_text
from ..outputs import check_output
from . import check_paper_path, write_paper
from .paper import (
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

LABELS: dict[Finding | ClaimFinding, str] = {
    "found": "Found",
    "all-found": "All found",
    "missing": "Not found",
    "unclear": "Unclear",
}
TONES: dict[Finding | ClaimFinding, Tone] = {"found": "good", "all-found": "good", "missing": "bad", "unclear": "doubt"}
_DECIDERS = {"checker": "Checker", "model": "Language model", "user": "User"}
_SUMMARY = (Column("Claim", 10), Column("Finding", 17), Column("In plain words", 126))
_COLUMNS = (
    Column("Claim", 8, only_in_workbook=True),
    Column("No.", 7),
    Column("Limitation", 42),
    Column("Finding", 16),
    Column("Where", 14, only_in_workbook=True),
    Column("Passage of the reference", 66),
    Column("Notes", 27),
    Column("Decided by", 15, only_in_workbook=True),
    Column("Estimate", 11, only_in_workbook=True),
)
_HOW_TO_READ = (
    "Found: the passage appears to disclose the limitation. Unclear: it comes close, and needs reading. "
    "Not found: no such passage was found, which does not prove that there is none.",
    "Quotes are verbatim. Only the text of the reference was searched, not its drawings. "
    "Each limitation is judged alone, so check that the passages describe one embodiment.",
)


def check_chart_path(path: Path, inputs: Sequence[Path] = (), home: Path | None = None) -> None:
    """Refuse, before any work is done, what could not be written after it."""
    check_paper_path(path, ".json")
    check_output(path, inputs, home)
    check_writable(path)


def write_chart(path: Path | str, chart: Chart) -> None:
    """As .docx, .xlsx or .html, or as .json, which can be opened again."""
    path = Path(path)
    if path.suffix.lower() == ".json":
        write_text(path, chart.model_dump_json(indent=2) + "\n")
    else:
        write_paper(path, paper_of(chart))


def paper_of(chart: Chart) -> Paper:
    summary = [
        [_count(claim.number), verdict_cell(LABELS[claim.finding], TONES[claim.finding]), plain(sentence(claim))]
        for claim in chart.claims
    ]
    cautions = [Section("Cautions", items=chart.warnings)] if chart.warnings else []
    models = ", ".join(name.rpartition("/")[2] for name in filter(None, [chart.model, *chart.encoders]))
    return Paper(
        title=f"Claim chart: {chart.claims_from.short} against {chart.reference.short}",
        facts=[
            ("Claims", document_cell(chart.claims_from)),
            ("Reference", document_cell(chart.reference)),
            ("Searched", plain(chart.searched.capitalize())),
            ("Date", plain(long_date(chart.made))),
        ],
        sections=[
            Section("Summary", table=Table(_SUMMARY, summary)),
            *cautions,
            *(_section(claim, rows) for claim, rows in new_rows(chart)),
            Section("How to read this chart", items=_HOW_TO_READ),
        ],
        notice=notice("chart"),
        footer=f"Made with tellapart {chart.version}. Models: {models}.",
    )


def new_rows(chart: Chart) -> list[tuple[ClaimChart, list[Row]]]:
    """Each claim, with those of its rows that no claim before it has shown."""
    shown: set[str] = set()
    listed = []
    for claim in chart.claims:
        listed.append((claim, [row for row in claim.limitations if row.id not in shown]))
        shown |= {row.id for row in claim.limitations}
    return listed


def sentence(claim: ClaimChart) -> str:
    return f"{claim.summary[0].upper()}{claim.summary[1:]}."


def who_decided(row: Row) -> str:
    """Empty for the checker, which decides most rows."""
    if row.overruled:
        return f"Overruled by the user. The software said: {LABELS[row.overruled].lower()}."
    return {"user": "Confirmed by the user.", "model": "Decided by the language model."}.get(row.decided_by, "")


def _section(claim: ClaimChart, rows: list[Row]) -> Section:
    lead = ""
    if claim.parents:
        parents = " and ".join(f"claim {number}" for number in claim.parents)
        lead = f"It includes the limitations of {parents}{', charted above' if rows != claim.limitations else ''}."
    table = Table(_COLUMNS, [_cells(row) for row in rows], sheet="Chart")
    return Section(f"Claim {claim.number}", lead, table)


def _cells(row: Row) -> list[Cell]:
    passages = [_passage(quote, row) for quote in row.quotes]
    if passages and (row.overruled or row.finding) != "found":
        passages.insert(0, [Words("Closest passage:", "soft")])
    remark = who_decided(row)
    notes = [*([[Words(remark, "strong")]] if remark else []), *([[Words(row.note)]] if row.note else [])]
    return [
        _count(int(row.id.partition(".")[0])),
        plain(row.id),
        plain(row.text),
        verdict_cell(LABELS[row.finding], TONES[row.finding]),
        plain(", ".join(dict.fromkeys(quote.where for quote in row.quotes))),
        Cell(passages or [[Words("No passage comes close.", "soft")]]),
        Cell(notes),
        plain(_DECIDERS[row.decided_by]),
        Cell([], number=round(row.p, 2)),
    ]


def _passage(quote: Quote, row: Row) -> list[Words]:
    """The words that it shares with the limitation stand out."""
    glossary = Glossary.of(row.text, quote.text)
    wanted = {term.key for term in glossary.terms(row.text)}
    shared = dict.fromkeys((term.start, term.end) for term in glossary.terms(quote.text) if term.key in wanted)
    pieces = [Words("“")]
    done = 0
    for start, end in shared:
        pieces += [Words(quote.text[done:start]), Words(quote.text[start:end], "strong")]
        done = end
    place = quote.where if quote.where.startswith("[") else f"({quote.where})"
    return [*pieces, Words(f"{quote.text[done:]}” "), Words(place, "soft")]


def _count(number: int) -> Cell:
    return Cell([[Words(str(number))]], number=number)
