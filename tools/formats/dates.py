"""Dates as exports and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_NAMED = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")


def day_first(cells: Iterable[str]) -> bool | None:
    """Whether a column's 03/04/2019 is in April. None if no cell settles it.

    A number above 12 settles it. So do dots, and so does a reading in which every date is a Tuesday or Thursday, the
    days on which the USPTO publishes.
    """
    found = [match for cell in cells if (match := _YEAR_LAST.match(cell.strip()))]
    for match in found:
        if max(int(match[1]), int(match[3])) > 12 or match[2] == ".":
            return int(match[3]) <= 12
    days = {first: [read_date(match[0], first) for match in found] for first in (False, True)}
    fits = [first for first in days if all(d and date.fromisoformat(d).weekday() in (1, 3) for d in days[first])]
    return False if days[False] == days[True] else fits[0] if len(fits) == 1 else None


def read_date(cell: str, day_first: bool = False) -> str | None:
    """The first date in a cell, as YYYY-MM-DD. None if there is none."""
    cell = cell.strip()
    try:
        if found := _YEAR_FIRST.match(cell):
            year, month, day = (int(part) for part in found.groups() if part)
            return date(year, month, day).isoformat()
        if found := _YEAR_LAST.match(cell):
            day, month = (int(found[1]), int(found[3]))[:: 1 if day_first else -1]
            year = int(found[4]) + (0 if len(found[4]) == 4 else 2000 if int(found[4]) < 50 else 1900)
            return date(year, month, day).isoformat()
    except ValueError:
        return None
    if re.fullmatch(r"[1-5]\d{4}", cell, re.ASCII):  # Excel's count of days
        return (date(1899, 12, 30) + timedelta(int(cell))).isoformat()
    plain = " ".join(re.sub(r"[,./-]|(?<=\d)(?:st|nd|rd|th)\b", " ", cell[:40]).replace("Sept ", "Sep ").split())
    for spelling in _NAMED:
        try:
            return datetime.strptime(plain, spelling).date().isoformat()
        except ValueError:
            continue
    return None
