"""Dates as people, exports and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

MAX_LENGTH = 60
_EXCEL_EPOCH = date(1899, 12, 30)
_EXCEL_SERIAL = re.compile(r"([1-5][0-9]{4})(?:\.[0-9]+)?")
_YEAR_FIRST = re.compile(r"\d{4}")
_YEAR_LAST = re.compile(r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?(?:\d{4}|\d\d)(?!\d)")
_USPTO_WEEKDAYS = (1, 3)  # grants come out on Tuesdays, and applications on Thursdays

# What a spelling leaves out is filled from these two, so the two readings differ exactly where it is silent.
_EARLIEST = datetime(2000, 1, 1)
_LATEST = datetime(2004, 12, 31)


@lru_cache(maxsize=50_000)  # a large export repeats a few thousand days
def read_period(spelled: str, day_first: bool = False) -> tuple[date, date] | None:
    """The first and the last day that a spelling can mean: a day, a month or a year. None if it is no date."""
    spelled = spelled.strip()
    if len(spelled) > MAX_LENGTH:
        return None
    if serial := _EXCEL_SERIAL.fullmatch(spelled):
        day = _EXCEL_EPOCH + timedelta(int(serial[1]))
        return day, day
    day_first = day_first and not _YEAR_FIRST.match(spelled)
    try:
        first, last = (
            parser.parse(spelled, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (_EARLIEST, _LATEST)
        )
    except (ValueError, ArithmeticError):
        return None
    if first.year != last.year or first.year < 1000:
        return None
    return first, last


def read_date(cell: str, day_first: bool = False) -> str | None:
    """The day that a cell names, as YYYY-MM-DD. None if it names no single day."""
    period = read_period(cell, day_first)
    if period is None or period[0] != period[1]:
        return None
    return period[0].isoformat()


def day_first(cells: Iterable[str]) -> bool | None:
    """Whether a column's 03/04/2019 is in April. None if no cell settles it.

    A number above 12 settles it. So do dots, and so does a reading in which every date is a day on which the USPTO
    publishes.
    """
    matches = [match for cell in set(cells) if (match := _YEAR_LAST.match(cell.strip()))]
    if any(int(match["first"]) > 12 for match in matches):
        return True
    if any(int(match["second"]) > 12 for match in matches):
        return False
    if any(match["mark"] == "." for match in matches):
        return True
    if all(int(match["first"]) == int(match["second"]) for match in matches):
        return False
    fitting = [order for order in (False, True) if all(_is_uspto_day(match[0], order) for match in matches)]
    return fitting[0] if len(fitting) == 1 else None


def _is_uspto_day(spelled: str, day_first: bool) -> bool:
    period = read_period(spelled, day_first)
    return period is not None and period[0].weekday() in _USPTO_WEEKDAYS
