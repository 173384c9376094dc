"""Reading patents from an export: any table with recognisable columns, the USPTO's XML, or a page of Google's."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from ...errors import InputError
from ...formats.archives import unpacked
from ...formats.dates import day_first
from ...formats.documents import WEB_SUFFIXES, reading
from ...formats.documents.webpage import parse_page
from ...formats.files import check_readable
from ...formats.tables import Table, column_key
from ..google import google_patent
from ..record import Patent
from .cells import plain_text
from .columns import COLUMNS, Columns, flatten
from .rows import days_in, numbers_in, patent_of
from .uspto import is_xml, read_uspto

_DATE_FIELDS = ("date", "published")


class Export:
    """Iterating gives (row number, patent), several for one patent where it has several rows.

    `columns` maps our field names to the user's own. Rows that cannot be used are noted in `problems`, and doubts
    about the others in `notes`. `fields` are those that the export has.
    """

    def __init__(self, path: Path, columns: Mapping[str, str] | None = None) -> None:
        check_readable(path)
        self.path = path
        self.problems: list[str] = []
        self.notes: list[str] = []
        self.fields: set[str] = set()
        self._columns = Columns(columns or {})
        self._day_first: bool | None = None
        self._noted: set[str] = set()

    def __iter__(self) -> Iterator[tuple[int, Patent]]:
        with unpacked(self.path) as path:
            if path.suffix.lower() in WEB_SUFFIXES:
                self.fields = set(COLUMNS)
                yield 1, _saved_page(path)
            elif is_xml(path):
                self.fields = set(COLUMNS)
                yield from read_uspto(path, self.problems)
            else:
                table = Table(path, self._columns.recognise, self._columns.needs, flatten)
                table.problems = self.problems
                for frame in table:
                    yield from self._patents(frame)
                self.notes += table.notes

    def _patents(self, frame: pd.DataFrame) -> Iterator[tuple[int, Patent]]:
        columns = self._columns.find(frame.columns)
        self.fields |= columns.keys()
        cells = {field: list(map(plain_text, frame[column].tolist())) for field, column in columns.items()}
        self._settle_dates([cell for field in _DATE_FIELDS for cell in cells.get(field, [])])
        says_earliest = column_key(columns.get("published", "")).startswith("earliest")
        for position, row_number in enumerate(frame.index.tolist()):
            row = {field: values[position] for field, values in cells.items()}
            numbers = numbers_in(row)
            if not numbers:
                found = repr(row["id"][:30]) if row["id"] else "nothing"
                self.problems.append(f"Row {row_number} has {found} for a patent number.")
                continue
            if column_key(columns["id"]) == "application_id" and not numbers[0].id.startswith("WO"):
                self._note_once(
                    f"{self.path.name} has no publication numbers, so {columns['id']!r} was used. Outside WO that is "
                    "the database's own key. Export the column Publication Number too."
                )
            dates = {field: self._days(row[field], row_number) for field in _DATE_FIELDS if field in row}
            patent = patent_of(row, numbers, dates)
            patent.first_publication_known |= says_earliest and bool(dates["published"])
            yield row_number, patent

    def _settle_dates(self, cells: list[str]) -> None:
        """One export writes all its dates one way, so the first cell that settles it holds for the rest."""
        ambiguous = [cell for cell in cells if cell[:1].isdecimal() and not cell[:4].isdecimal()]
        if self._day_first is not None or not ambiguous:
            return
        self._day_first = day_first(ambiguous)
        if self._day_first is None:
            self._note_once(f"The dates in {self.path.name} could be read either way. 03/04 was taken as March 4.")

    def _days(self, cell: str, row_number: int) -> list[str]:
        days = days_in(cell, bool(self._day_first))
        if not days and cell.strip("0"):  # BigQuery writes 0 for no date
            self._note_once(f"Row {row_number}: {cell[:30]!r} is not a date, so it was left out.")
        return days

    def _note_once(self, note: str) -> None:
        if note not in self._noted:
            self._noted.add(note)
            self.notes.append(note)


def _saved_page(path: Path) -> Patent:
    with reading(path):
        patent = google_patent(parse_page(path))
    if patent is None or not patent.id:
        raise InputError(f"{path} is not a patent's page from Google Patents. Import a CSV or XLSX export instead.")
    return patent
