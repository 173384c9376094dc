"""A page of Google Patents, as the server sends it or as a browser saves it."""

import re

from bs4 import BeautifulSoup, Tag

from ..formats.dates import read_date
from ..formats.documents.webpage import visible_text
from ..text import squeeze
from .claims.lists import label_of, split_claims
from .numbers import read_number
from .record import Patent, earliest

_NOT_THE_PATENTS_WORDS = ".google-src-text, aside, h2, h3"  # the hidden original of a translation, and Google's labels
_PAGE_TITLE = re.compile(r"(?P<number>\w+) - (?P<title>.*?)(?: - Google Patents)?")


def google_patent(page: BeautifulSoup) -> Patent | None:
    """None for any other page. A translated page gives its English. The patent's id is empty if the page has none."""
    abstract = _section(page, "abstract")
    description = _section(page, "description")
    claims = _section(page, "claims")
    heading = _PAGE_TITLE.fullmatch(squeeze(page.title.get_text()) if page.title else "")
    number = read_number(_own(page, "publicationNumber") or (heading["number"] if heading else ""))
    if not (abstract or description or claims) or not (number or page.select_one("section[itemprop]")):
        return None
    date = read_date(_own(page, "publicationDate")) or ""
    return Patent(
        number.id if number else "",
        title=heading["title"] if heading else _own(page, "title"),
        abstract=squeeze(visible_text(abstract)) if abstract else "",
        description=_description(description) if description else "",
        date=date,
        published=earliest(date, *_other_publications(page)),
        assignee=_own(page, "assigneeOriginal"),
        claims=_claims(claims) if claims else {},
        first_publication_known=bool(number and number.is_application),
    )


def _section(page: BeautifulSoup, name: str) -> Tag | None:
    section = page.select_one(f"section[itemprop={name}], section#{name}")
    for extra in section.select(_NOT_THE_PATENTS_WORDS) if section else ():
        extra.extract()
    return section


def _own(page: BeautifulSoup, name: str) -> str:
    """The tables of citations and similar documents use the same names for other patents."""
    fields = (field for field in page.select(f"[itemprop={name}]") if not field.find_parent("tr"))
    return next((squeeze(str(field.get("content") or field.get_text())) for field in fields), "")


def _other_publications(page: BeautifulSoup) -> list[str | None]:
    """The dates on which the same application was published."""
    return [read_date(day.get_text()) for day in page.select("tr[itemprop=pubs] [itemprop=publicationDate]")]


def _description(section: Tag) -> str:
    for paragraph in section.select("[num]"):
        digits = str(paragraph["num"]).strip("[] ")
        is_shown = paragraph.get_text().lstrip().startswith(f"[{digits}]")
        if re.fullmatch(r"\d{4,5}", digits) and int(digits) and not is_shown:
            paragraph.insert(0, f"[{digits}] ")
    return re.sub(r"(?m)^(\[\d+\])\s+(?:\1\s*)?", r"\1 ", visible_text(section))


def _claims(section: Tag) -> dict[int, str]:
    """European pages give a claim's number only as an attribute."""
    claims = {}
    for claim in section.select(".claim[num], claim[num]"):
        digits = re.search(r"\d{1,5}", str(claim["num"]))
        text = squeeze(visible_text(claim))
        claims |= split_claims(text if label_of(text) or not digits else f"{int(digits[0])}. {text}")
    return claims or split_claims(visible_text(section))
