"""Running text from printed pages: without headers, page and line numbers, drawing sheets and broken words."""

import re
from collections import Counter

from ..numbers import patent_id
from ..passages import PAGE_BREAK

Page = list[str]

DATE = (
    r"[A-Z][a-z]{2,8}(?: ?\.)? ?\d\d? ?, ?\d{4}|\d\d\.\d\d\.\d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}|\d{4}[-./]\d\d[-./]\d\d"
)
NUMBER = r"(?:\b[A-Z]{2} ?|\b(?=\d\d?, ?\d{3}, ?\d{3}))(?:RE ?|D ?|PP ?)?\d[\d ,/-]{3,16}\d(?: ?[A-Z][\dl]?\b)?"

_EDGE_LINES = 3  # at the top and the bottom of a page, where a header or footer can be
_PAGE_NUMBER = re.compile(r"page \d+(?: of \d+)?|[-–]? ?\d{1,3} ?[-–]?|(?:[*k] ){2,}[*k]", re.IGNORECASE)
_HEADER = re.compile(
    rf"(?:(?:(?P<number>{NUMBER})|{DATE}|PCT/\w+/\d+|Page \d+|\d{{1,3}}/\d{{1,3}}|\d{{1,3}})(?: |$)){{1,4}}"
    r"|(?i:(?:attorney |atty\.? )?docket (?:no|number)\b.{0,60}|(?:substitute|amended) sheet.{0,20})"
)
_PROSE = re.compile(r"0\. |\[0\]|[a-z]|.*[;,]$|.*[a-z]\.$|(?i:claims$)")  # the shape of a line that is no header
_DRAWING_SHEET = re.compile(r"\bSheet \d+ of \d+\b")
_LEADING_NUMBER = re.compile(r"(\d\d?) (?=\S)")
_TRAILING_NUMBER = re.compile(r"(?<=\S) (\d\d?)$")
_COMPOUND = re.compile(r"\b(?=([a-z]{1,30}-[a-z]{1,30}))")
_USUAL_COMPOUND = re.compile(r"(?:non|self|computer|machine)-\w{4,}|\w{3,}-(?:based|readable|implemented|shaped)")
_BROKEN_WORD = re.compile(rf"\b([A-Za-z]{{1,30}})-\n{{1,3}}({PAGE_BREAK}*)([a-z]+|[A-Z]{{2,}})(\S*)")


def running_text(pages: list[Page], number: str, compounds: set[str]) -> str:
    """PAGE_BREAK starts each page after the first. `number` is the patent's own, which its headers repeat."""
    pages = [without_page_numbers(_without_line_numbers(page)) for page in without_headers(pages, number)]
    text = PAGE_BREAK.join("\n".join(page).strip("\n") + "\n" if any(page) else "" for page in pages)
    return mend_words(text, compounds)


def without_page_numbers(page: Page) -> Page:
    return [line for line in page if not _PAGE_NUMBER.fullmatch(" ".join(line.split()))]


def without_headers(pages: list[Page], number: str) -> list[Page]:
    """A drawing sheet becomes an empty page."""
    repeated = _repeated_edges(pages)
    kept = []
    for page in pages:
        if len(pages) > 1 and any(_DRAWING_SHEET.search(line) for line in page):
            kept.append([])
            continue
        edges = _edges(page)
        lines = [line for line in page if not _is_header(line, number, at_edge=line in edges)]
        kept.append([line for line in lines if not (line in edges and _shape(line) in repeated)])
    return kept


def compounds_in(pages: list[Page]) -> set[str]:
    """The words that have a hyphen within a line, in lower case."""
    return {compound for page in pages for line in page for compound in _COMPOUND.findall(line.lower())}


def mend_words(text: str, compounds: set[str]) -> str:
    """Join the words that are broken over two lines. A compound keeps its hyphen."""

    def joined(found: re.Match[str]) -> str:
        start, breaks, end, rest = found.groups()
        word = f"{start}-{end}".lower()
        is_compound = word in compounds or _USUAL_COMPOUND.fullmatch(word) or start[-1].islower() != end.islower()
        hyphen = "-" if is_compound else ""
        return f"{start}{hyphen}{end}{rest}{breaks}"

    return _BROKEN_WORD.sub(joined, text)


def _edges(page: Page) -> list[str]:
    lines = [line for line in page if line.strip()]
    return lines[:_EDGE_LINES] + lines[-_EDGE_LINES:]


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _repeated_edges(pages: list[Page]) -> set[str]:
    """The lines that stand at the edge of most pages, whatever their numbers, and nowhere else."""
    at_edges = Counter(shape for page in pages for shape in set(map(_shape, _edges(page))))
    anywhere = Counter(_shape(line) for page in pages for line in page)
    enough = max(2, 0.6 * sum(1 for page in pages if page))
    repeated = {shape for shape, count in at_edges.items() if enough <= count == anywhere[shape]}
    return {shape for shape in repeated if not _PROSE.match(shape)}


def _is_header(line: str, own_number: str, *, at_edge: bool) -> bool:
    """Within a page, a number counts only if it is the patent's own, since a line may end a list of others."""
    found = _HEADER.fullmatch(line.strip()) if len(line) < 100 else None
    if not found:
        return False
    return at_edge or not found["number"] or patent_id(found["number"]) == own_number


def _without_line_numbers(page: Page) -> Page:
    """Those that the layout did not set apart: 5, 10, 15 at the start or the end of every fifth line."""
    lines = list(page)
    filled = [index for index, line in enumerate(lines) if line.strip()]
    for find in (_LEADING_NUMBER.match, _TRAILING_NUMBER.search):
        found = {row: number for row, index in enumerate(filled) if (number := find(lines[index]))}
        values = {row: int(number[1]) for row, number in found.items() if int(number[1]) % 5 == 0}
        for row, value in values.items():
            if values.get(row - 5) == value - 5 or values.get(row + 5) == value + 5:
                line = lines[filled[row]]
                lines[filled[row]] = line[: found[row].start()] + line[found[row].end() :]
    return lines
