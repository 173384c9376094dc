"""Reading patents from an export: any table with recognisable columns, or the USPTO's XML."""

import html
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ..formats.archives import unpacked
from ..formats.dates import day_first, read_date
from ..errors import InputError
from ..formats.files import check_readable
from ..formats.tables import Table, column_key, find_column
from ..text import squeeze
from .drafts import split_claims
from .numbers import patent_id
from .record import Patent
from .uspto import is_xml, read_uspto

COLUMNS = {
    "id": "patent_id display_key publication_number patent_number publication_no patent_no pub_no document_number"
    " pgpub_id doc_number id patent number pn",
    "title": "title patent_title invention_title",
    "abstract": "abstract patent_abstract abstract_text",
    "claims": "claims claim_text first_claim claim claim_1",
    "claim_number": "claim_sequence claim_number",
    "description": "description description_text detail_description_text",
    "date": "grant_date patent_date issue_date date_granted publication_date date",
    "published": "earliest_publication publication_date",
    "assignee": "assignee assignees applicants applicant disambig_assignee_organization assignee_organization owners",
    "family": "family_number family_id simple_family_id",
    "cpc": "cpc cpc_group cpc_classifications cooperative_patent_classification cpc_subclass",
    "cpc_number": "cpc_sequence",
}
_DATES = {"date", "published"}
_BETWEEN_NUMBERS = re.compile(r"[\n;]|(?<=\w) (?=[A-Z]{2}\d)")  # in a cell that lists several
_CPC = re.compile(r"\b[A-HY]\d\d[A-Z](?: {0,3}\d{1,4}/\d{2,6})?")
_MARKUP = re.compile(r"</?(?:b|i|u|em|strong|sub|sup)>", re.IGNORECASE)
_PLACEHOLDERS = {"", "n/a", "na", "null", "none", "nan", "-", "\\n", "#n/a"}


class Export:
    """Iterating gives (row number, patent), several for one patent where it has several rows.

    Rows that cannot be used are noted in `problems`. `columns` maps our field names to the user's own.
    """

    def __init__(self, path: Path, columns: Mapping[str, str] | None = None) -> None:
        check_readable(path)
        self.path, self._mapped = path, dict(columns or {})
        self.problems: list[str] = []
        self.notes: list[str] = []
        self.fields: set[str] = set()
        for name in self._mapped:
            if name not in COLUMNS:
                raise InputError(f"--column cannot map {name!r}. The fields are: {', '.join(COLUMNS)}.")

    def __iter__(self) -> Iterator[tuple[int, Patent]]:
        with unpacked(self.path) as path:
            if is_xml(path):
                self.fields = set(COLUMNS)
                yield from read_uspto(path, self.problems)
                return
            wanted = "".join(f" and one named {name!r}" for name in self._mapped.values())
            table = Table(
                path, self._recognise, f"a column of patent numbers{wanted}. Name yours with --column id=NAME"
            )
            table.problems = self.problems
            day_comes_first: set[str] = set()  # the date fields that are known to be written so
            for frame in table:
                yield from self._patents(frame, day_comes_first)

    def _columns(self, names: Any) -> dict[str, str]:
        found = {
            field: find_column(names, [column_key(self._mapped[field])] if field in self._mapped else aliases.split())
            for field, aliases in COLUMNS.items()
        }
        return {field: column for field, column in found.items() if column}

    def _recognise(self, names: list[str]) -> bool:
        found = self._columns(names)
        return "id" in found and len(found) > 1 and self._mapped.keys() <= found.keys()

    def _patents(self, frame: Any, day_comes_first: set[str]) -> Iterator[tuple[int, Patent]]:
        columns = self._columns(frame.columns)
        self.fields |= columns.keys()
        cells = {field: frame[column].tolist() for field, column in columns.items()}
        for field in (cells.keys() & _DATES) - day_comes_first:
            if settled := day_first(cells[field]):
                day_comes_first.add(field)
            elif settled is None and not self.notes:
                self.notes.append(
                    f"The dates in {self.path.name} could be read either way. 03/04 was taken as March 4."
                )
        for i, number in enumerate(frame.index):
            row = {field: _text(values[i]) for field, values in cells.items()}
            name = patent_id(row["id"]) or patent_id(_BETWEEN_NUMBERS.split(cells["id"][i].strip())[0])
            if not name:
                found = repr(row["id"][:30]) if row["id"] else "nothing"
                self.problems.append(f"Row {number} has {found} for a patent number.")
                continue
            for field in row.keys() & _DATES:
                spelled = row[field]
                row[field] = read_date(spelled, field in day_comes_first) or ""
                if spelled and not row[field]:
                    self.notes.append(f"Row {number}: {spelled[:30]!r} is not a date, so the patent has none.")
            yield number, _patent(name, row)


def _patent(name: str, row: dict[str, str]) -> Patent:
    claims, symbols = row.get("claims", ""), [s.replace(" ", "") for s in _CPC.findall(row.get("cpc", "").upper())]
    claim, position = row.get("claim_number", ""), row.get("cpc_number", "")
    if claims and claim.isdecimal():  # a table with a row a claim; its own numbering may start at 0
        in_text = re.match(r"\d{1,3}(?=\s?\.)", claims)
        numbered = {int(in_text[0] if in_text else claim[:6]): claims}
    else:
        numbered = split_claims(claims) if claims else {}
    plain = {
        field: row.get(field, "") for field in ("title", "abstract", "description", "published", "assignee", "family")
    }
    cpc = dict(enumerate(symbols, int(position[:6]) if position.isdecimal() else 0))
    return Patent(name, **plain, date=row.get("date") or plain["published"], cpc=cpc, claims=numbered)


def _text(cell: str) -> str:
    if cell.startswith('"') and cell.endswith('"') and len(cell) > 1 and '"' not in cell[1:-1].replace('""', ""):
        cell = cell[1:-1].replace('""', '"')  # PatentsView's query tool quotes every cell twice
    if "<" in cell:
        cell = _MARKUP.sub("", cell)
    if "&" in cell:
        cell = re.sub(r"&#?\w{2,8};", lambda found: html.unescape(found[0]), cell)
    text = squeeze(cell)
    return "" if len(text) < 5 and text.lower() in _PLACEHOLDERS else text
