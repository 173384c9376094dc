"""What a paper holds, whatever it is written as."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from ...tools.chart.types import Named
from ...tools.patents.links import link_to
from ...tools.text import clean

Tone = Literal["plain", "good", "bad", "doubt"]
Style = Literal["plain", "strong", "soft"]

INK = "1F3350"
SOFT = "5A6575"
RULE = "C9D0DA"
COLOURS: dict[Tone, tuple[str, str]] = {  # of the text, and behind it
    "good": ("0B6B4B", "E3F3EB"),
    "bad": ("A32018", "FBE7E5"),
    "doubt": ("7F5205", "FDF2D6"),
}


def notice(kind: str) -> str:
    return (
        f"This {kind} is a screening aid made by software. It is not a legal opinion: have a patent professional "
        "read the documents."
    )


@dataclass(frozen=True)
class Words:
    text: str
    style: Style = "plain"


@dataclass(frozen=True)
class Cell:
    """Paragraphs, each in pieces of one style. A workbook holds `number` in place of them, if there is one."""

    paragraphs: Sequence[Sequence[Words]]
    tone: Tone = "plain"
    link: str | None = None
    number: float | None = None

    @property
    def text(self) -> str:
        return clean("\n".join("".join(words.text for words in paragraph) for paragraph in self.paragraphs))


@dataclass(frozen=True)
class Column:
    """`width` is in a workbook's characters; elsewhere the columns share the page in proportion."""

    heading: str
    width: int
    only_in_workbook: bool = False


@dataclass(frozen=True)
class Table:
    """In a workbook, the tables that name the same `sheet` are joined there. One that names none is on the first."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    sheet: str | None = None
    frozen: int = 0  # the columns that stay in view there

    def for_reading(self) -> "Table":
        kept = [place for place, column in enumerate(self.columns) if not column.only_in_workbook]
        return Table([self.columns[place] for place in kept], [[row[place] for place in kept] for row in self.rows])

    @property
    def shares(self) -> list[float]:
        total = sum(column.width for column in self.columns)
        return [column.width / total for column in self.columns]


@dataclass(frozen=True)
class Section:
    heading: str
    lead: str = ""
    table: Table | None = None
    items: Sequence[str] = ()


@dataclass(frozen=True)
class Paper:
    """`facts` stand under the title, each beside its label."""

    title: str
    facts: Sequence[tuple[str, Cell]]
    sections: Sequence[Section]
    notice: str
    footer: str
    is_wide: bool = True  # its pages are turned sideways


def plain(*paragraphs: str, tone: Tone = "plain") -> Cell:
    return Cell([[Words(paragraph)] for paragraph in paragraphs if paragraph], tone)


def verdict_cell(words: str, tone: Tone, remark: str = "") -> Cell:
    return Cell([[Words(words, "strong")], *([[Words(remark, "soft")]] if remark else [])], tone)


def document_cell(named: Named) -> Cell:
    """Its number, title and date, as far as they are known."""
    facts = [named.title, long_date(named.date), named.name if named.number else ""]
    name = named.number or named.name or "Text as given"
    line = [Words(name, "strong"), *(Words(f" · {fact}") for fact in facts if fact)]
    return Cell([line], link=link_to(named.number))


def long_date(iso: str) -> str:
    """Such as "6 January 2015". What is no ISO date stays as it is."""
    try:
        day = date.fromisoformat(iso)
    except ValueError:
        return iso
    return f"{day.day} {day:%B %Y}"
