"""The front page of a granted or published patent, read by its numbered fields (WIPO's INID codes)."""

import re
from dataclasses import dataclass

from ...formats.dates import read_date
from ...text import squeeze
from ..numbers import patent_id
from ..record import earliest
from .printed import DATE, NUMBER, Page, mend_words, without_headers
from .sections import first_heading

_FRONT_LINES = 200  # of a text that has no pages
_CODES = "1[0-39]|2[1-6]|3[0-3]|4[3-8]|5[1-8]|6[0-5]|7[1-6]|8[1-7]"
# A reference numeral in the abstract, as in "a valve (10) that", is followed by neither a capital nor a number.
_FIELD = re.compile(rf"[(\[] ?(?P<code>{_CODES}) ?[)\]](?=[ \t]*$|[ \t]+[A-Z\d])", re.MULTILINE)
_ABSTRACT = re.compile(
    r"^[ \t#]*(?:[(\[]? ?57 ?[)\]]?\s*(?i:abstract)\b ?:?|ABSTRACT(?: OF THE DISCLOSURE)?[ \t]*$)", re.MULTILINE
)
_UNLABELLED_ABSTRACT = re.compile(r"^[ \t#]*[(\[] ?57 ?[)\]]", re.MULTILINE)
_CITATIONS = r"References Cited|OTHER PUBLICATIONS|(?:U\.? ?S\.?|FOREIGN) PATENT DOCUMENTS"
_CONTINUED = r"[(\[] ?Continued[^\n]{0,20}[)\]]"
_AFTER_ABSTRACT = re.compile(
    rf"^[ \t#]*(?:[(\[] ?(?:{_CODES}) ?[)\]][ \t]+(?:[A-Z][A-Za-z.]|US)|{_CITATIONS}|Printed by |Primary Examiner)"
    rf"|\b\d{{1,3}} Claims? ?[,.] ?(?:\d+|No) Drawing|^\d{{1,3}} (?:Claims?|Drawing Sheets?)\W*$"
    rf"|{_CONTINUED}|(?<=\.)[ \t]*\n[ \t]*\n(?!(?:[^\n]{{0,20}}? [a-z]+\b){{3}})",  # a gap, and no more prose
    re.MULTILINE,
)
_MORE_FRONT_MATTER = re.compile(
    rf"^(?:[(\[]\d\d[)\]] )?(?:{_CITATIONS}|ABSTRACT)|^(?:{NUMBER} )?Page \d$", re.MULTILINE
)


@dataclass(frozen=True)
class FrontPage:
    number: str = ""
    title: str = ""
    abstract: str = ""
    date: str = ""
    published: str = ""


def split_front_page(pages: list[Page], compounds: set[str]) -> tuple[FrontPage, list[Page]]:
    """The front page's fields, and the pages with it and its lists of cited literature emptied."""
    first = "\n".join(pages[0][:_FRONT_LINES]) if pages else ""
    if not _is_front_page(first):
        return FrontPage(), pages
    count = 1
    while count < len(pages) and _is_front_matter("\n".join(pages[count])):
        count += 1
    fields = _fields(first)
    number = _number(fields)
    texts = ["\n".join(page) for page in without_headers(pages, number)[:count]]
    date = _date(fields.get("45", "")) or _date(fields.get("43", ""))
    front = FrontPage(
        number=number,
        title=squeeze(mend_words(_title(fields.get("54", "")), compounds)),
        abstract=squeeze(mend_words(_abstract(texts), compounds)),
        date=date,
        published=earliest(date, *(_date(fields.get(code, "")) for code in ("43", "65"))),
    )
    return front, [*map(_specification_in, texts), *pages[count:]]


def _is_front_page(text: str) -> bool:
    if "United States Patent" in text[:200] and _ABSTRACT.search(text):  # OCR loses the brackets of old grants
        return True
    codes = {field["code"] for field in _FIELD.finditer(text)}
    if len(codes) < 2 or not re.search(r"patent|application|publication", text, re.IGNORECASE):
        return False
    return "57" in codes or ("54" in codes and len(codes) > 3)


def _is_front_matter(text: str) -> bool:
    return bool(_MORE_FRONT_MATTER.search(text)) and first_heading(text) is None


def _fields(text: str) -> dict[str, str]:
    """What follows the first use of each code, up to the next code."""
    marks = list(_FIELD.finditer(text))
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    fields: dict[str, str] = {}
    for mark, end in zip(marks, ends, strict=False):
        fields.setdefault(mark["code"], text[mark.end() : end].strip())
    return fields


def _number(fields: dict[str, str]) -> str:
    found = re.search(NUMBER, squeeze(f"{fields.get('10', '')} {fields.get('11', '')}"))
    if not found:
        return ""
    return patent_id(re.sub(r"l$", "1", found[0])) or ""  # OCR reads B1 as Bl


def _date(field: str) -> str:
    found = re.search(DATE, squeeze(field))
    if not found:
        return ""
    return read_date(re.sub(r" (?=[.,])", "", found[0]), day_first=True) or ""


def _title(field: str) -> str:
    return re.split(r"\n\s*\n", field)[0].removeprefix("Title:")


def _abstract(pages: list[str]) -> str:
    """The English one, where there are several. It may run on to the next page."""
    for start in (_ABSTRACT, _UNLABELLED_ABSTRACT):
        for position, page in enumerate(pages):
            if found := start.search(page):
                return _abstract_from([page[found.end() :], *pages[position + 1 : position + 2]])
    return ""


def _abstract_from(pages: list[str]) -> str:
    text = ""
    for page in pages:
        page = page.lstrip()
        end = _AFTER_ABSTRACT.search(page)
        stop = end.start() if end else len(page)
        heading = first_heading(page) or len(page)
        text += page[: min(stop, heading)].strip() + "\n"
        is_continued = re.match(_CONTINUED, end[0]) if end else not re.search(r"\.[)”\"]?$", text, re.MULTILINE)
        if not is_continued:
            break
    sentences = re.match(r".*\.[)”\"]?(?=[ \t]*\n)", text, re.DOTALL)  # what follows is the lettering of a drawing
    return sentences[0] if sentences else text


def _specification_in(text: str) -> Page:
    """Nothing, unless the description or the claims start on the same page."""
    abstract = _ABSTRACT.search(text) or _UNLABELLED_ABSTRACT.search(text)
    rest = text[abstract.end() :] if abstract else text
    start = first_heading(rest)
    return [] if start is None else rest[start:].split("\n")
