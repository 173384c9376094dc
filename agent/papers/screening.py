"""The outcome of screening as a workbook: the patents, and the draft's limitations against those that were judged."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ...tools.chart.types import Chart, Row
from ...tools.formats.files import replacing
from ...tools.formats.spreadsheets import write_sheet
from ...tools.patents.links import link_to
from .chart import LABELS, TONES
from .paper import Cell, Column, Table, Words, plain
from .workbook import workbook_from

_WIDTHS = {"patent": 18, "title": 36, "outcome": 18, "differences": 70, "searched": 24, "assignee": 22, "notes": 40}
_WIDTH = 14


def write_screening(
    path: Path, rows: Sequence[Mapping[str, object]], charts: Sequence[Chart], notes: Sequence[str]
) -> None:
    """A CSV file holds only the patents."""
    if path.suffix.lower() != ".xlsx":
        write_sheet(path, rows)
        return
    about = Table([Column("About this workbook", 130)], [[plain(note)] for note in notes], sheet="About")
    tables = [_results(rows), *([_limitations(charts)] if charts else []), about]
    with replacing(path) as partial:
        workbook_from(tables).save(partial)


def _results(rows: Sequence[Mapping[str, object]]) -> Table:
    """The patent's number holds its link."""
    names = [name for name in rows[0] if name != "link"]
    columns = [Column(name, _WIDTHS.get(name, max(_WIDTH, len(name) + 4))) for name in names]
    cells = [[_cell(row[name], row["link"] if name == "patent" else None) for name in names] for row in rows]
    return Table(columns, cells, sheet="Results")


def _cell(value: object, link: object) -> Cell:
    if isinstance(value, int | float):
        return Cell([], number=value)
    return Cell([[Words(str(value or ""))]], link=str(link) if link else None)


def _limitations(charts: Sequence[Chart]) -> Table:
    """A row for each limitation, and a column for each patent."""
    patents = [chart.reference for chart in charts]
    columns = [Column("No.", 7), Column("Limitation", 48), *(Column(patent.number, 44) for patent in patents)]
    titles = [Cell([[Words(patent.title or patent.number)]], link=link_to(patent.number)) for patent in patents]
    rows = [
        [plain(across[0].id), plain(across[0].text), *map(_finding, across)]
        for across in zip(*(chart.rows for chart in charts), strict=True)
    ]
    return Table(columns, [[plain(), plain(), *titles], *rows], sheet="Limitations", frozen=2)


def _finding(row: Row) -> Cell:
    if row.finding == "missing":
        return plain(LABELS[row.finding], tone=TONES[row.finding])
    quotes = [f"{quote.where}: “{quote.text}”" for quote in row.quotes]
    return plain(LABELS[row.finding], *quotes, tone=TONES[row.finding])
