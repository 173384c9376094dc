"""What a literature source is."""

import calendar
import datetime
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Paper:
    """`date` is YYYY, YYYY-MM or YYYY-MM-DD. `snippet` marks an `abstract` that is only stitched fragments."""

    id: str
    title: str
    abstract: str = ""
    url: str | None = None
    date: str | None = None
    snippet: bool = False

    def published_before(self, day: datetime.date) -> bool:
        """True only when that is certain: a bare year counts as its last day, and no date as too late."""
        try:
            match [int(part) for part in (self.date or "").split("-")]:
                case [year]:
                    return datetime.date(year, 12, 31) < day
                case [year, month]:
                    _, last_day = calendar.monthrange(year, month)
                    return datetime.date(year, month, last_day) < day
                case parts:
                    return datetime.date(parts[0], parts[1], parts[2]) < day
        except ValueError:
            return False


@dataclass(frozen=True)
class Query:
    """For an outside source, `text` is up to three key phrases, separated by commas. The first matters most."""

    text: str
    limit: int = 10
    before: datetime.date | None = None
    sent: list[str] = field(default_factory=list)  # append here exactly what you send out: it is shown and logged
    warnings: list[str] = field(default_factory=list)  # and here, anything that made the results worse


@dataclass(frozen=True)
class FullText:
    text: str
    level: str = "text"  # where it came from: html, pdf or text


class Source(Protocol):
    """Raise SourceError when the service fails. An empty list means that it worked and found nothing."""

    def search(self, query: Query) -> list[Paper]: ...

    def full_text(self, paper: Paper) -> FullText | None:
        """None when the source has no more than the abstract."""
        ...
