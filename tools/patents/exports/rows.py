"""One row of an export as a patent."""

import re
from collections.abc import Mapping

from ...formats.dates import read_date
from ...text import squeeze
from ..claims.lists import label_of, split_claims
from ..numbers import Number, read_number
from ..record import Patent, earliest

Row = Mapping[str, str]  # plain text, by our field

_BETWEEN_NUMBERS = re.compile(r"[\n;|]|(?<=[\w)]),? (?=[A-Z]{2} ?\d)")
_BETWEEN_DATES = re.compile(r"[\n;|]|(?<=\d{4}-\d\d-\d\d),? +(?=\d{4}-)")
_CPC = re.compile(r"\b[A-HY]\d\d[A-Z](?: {0,3}\d{1,4}/\d{2,6})?")
_HUPD_MARKS = re.compile(r"<[SE]OH>")


def numbers_in(row: Row) -> list[Number]:
    """The patent's number first. Espacenet lists all the publications of an application in one cell."""
    office = row.get("country", "").upper()
    office = office if re.fullmatch("[A-Z]{2}", office) else "US"
    if whole := read_number(row["id"], office):
        if row.get("kind") and not whole.kind:
            return [read_number(f"{row['id']} {row['kind']}", office) or whole]
        return [whole]
    listed = [read_number(spelled, office) for spelled in _BETWEEN_NUMBERS.split(row["id"])]
    return [number for number in listed if number] if listed[0] else []


def days_in(cell: str, day_first: bool) -> list[str]:
    days = (read_date(spelled, day_first) for spelled in _BETWEEN_DATES.split(cell))
    return [day for day in days if day]


def patent_of(row: Row, numbers: list[Number], dates: Mapping[str, list[str]]) -> Patent:
    """`dates` has the days in the cells `date` and `published`."""
    own = dates.get("date") or dates.get("published") or []
    published = dates.get("published", [])
    return Patent(
        numbers[0].id,
        title=squeeze(row.get("title", "")),
        abstract=squeeze(row.get("abstract", "")),
        description=_paragraphs(row.get("description", "")),
        date=max(own, default=""),
        published=earliest(*published, *own) if published or len(own) > 1 else "",
        assignee=squeeze(row.get("assignee", "")),
        family=squeeze(row.get("family", "")),
        cpc=_cpc(row),
        claims=_claims(row),
        first_publication_known=bool(published or own) and any(number.is_application for number in numbers),
    )


def _paragraphs(text: str) -> str:
    """Exports do not wrap lines, so each line is a paragraph."""
    lines = map(squeeze, _HUPD_MARKS.sub("\n", text).splitlines())
    return "\n\n".join(filter(None, lines))


def _cpc(row: Row) -> dict[int, str]:
    symbols = [symbol.replace(" ", "") for symbol in _CPC.findall(row.get("cpc", "").upper())]
    return dict(enumerate(symbols, _position(row.get("cpc_number", "")) or 0))


def _claims(row: Row) -> dict[int, str]:
    text = row.get("claims", "")
    position = _position(row.get("claim_number", ""))
    if not text:
        return {}
    if position is None:
        return split_claims(text)
    label = label_of(text)  # in a table with a row a claim, whose own count may start at 0
    return {label.numbers[0] if label else position: squeeze(text)}


def _position(cell: str) -> int | None:
    return int(cell) if cell.isdecimal() and len(cell) <= 6 else None
