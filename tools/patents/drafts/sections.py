"""Finding the abstract, the claims and the description by their headings."""

import re
from dataclasses import dataclass

from ...text import squeeze
from ..claims.lists import label_of
from ..passages import PAGE_BREAK

_TITLE_WORDS = 30  # up to this many before the first heading are a title, and not description

_HEADINGS = {
    "abstract": r"abstract(?: of (?:the )?(?:disclosure|invention))?",
    "claims": r"(?:(?:the|in the|patent|amended|proposed|draft|new|pending) ){0,2}claim(?:s|\(s\))(?: \(\d+\))?"
    r"|claim or claims|claim(?=[ \t*:]*$)|claims? (?:set|listing|amendments)"
    r"|(?:listing|list|set|statement) of (?:the )?claims|amendments? to the claims"
    r"|what (?:is|we|I) claim(?:ed)?(?: is| are)?|(?:I|we|I/we) claim|it is claimed"
    r"|(?:the invention|that which is) claimed is",
    "description": r"(?:detailed |brief )?description(?: of [\w -]{3,60})?|specification"
    r"|(?:technical )?field(?: of (?:the )?(?!search)\w+)?|background(?: of (?:the )?\w+| art)?"
    r"|(?:brief )?summary(?: of (?:the )?\w+)?|cross[- ]references? to [\w ()-]{3,40}|(?:\d )?introduction",
    "other": r"remarks(?:/arguments)?(?=[ \t*:]*$)|sequence listing|patentansprüche|revendications"
    r"|references cited in the description|(?:international|european) search report",
}
_LEAD = r"^[ \t\f#*]{0,80}(?:[(\[]57[)\]][ \t]*|(?:[IVX]{1,4}|\d{1,2})[.)][ \t]*)?"
_END = r"(?:[ \t*]{0,9}[:.—][ \t*]{0,9}|[ \t*]{0,80}$)"
_HEADING = re.compile(
    _LEAD + "(?:" + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _HEADINGS.items()) + ")" + _END,
    re.IGNORECASE | re.MULTILINE,
)
# "Having thus described my invention, what I claim as new is:", and its many kin, right before the first claim.
_CLAIMING_SENTENCE = re.compile(r"\bclaim(?:ed|s)?\b[^.:]{0,160}:(?=\s{0,20}1\s?[-–.)])", re.IGNORECASE)
_CLAIMS_WITHOUT_HEADING = re.compile(
    r"^[ \t\f]{0,40}1 ?(?:\. +An? [^.]{0,1000}\bcompris|[-–.\d ]{1,9}\( ?cancell?ed"
    r"|\. +[A-Z][^.]{0,1000}\.\s{1,20}2 ?\. [^.]{0,200}\bclaim 1\b)",
    re.MULTILINE,
)
_SECTION_TITLE = re.compile(r"(?!An? |The )[^\n.:;,]{1,60}\n\s*[A-Z][a-z]")  # as in "1. Heating of water"
_AFTER_ABSTRACT = re.compile(
    r"(?<=\.)[ \t]*\n\s*(?:\[0\d{2,4}\]|#+ |\d{1,3} claims?,|\(?fig(?:ure|\.) ?\d\w?\)?[ \t]*$|(?-i:[A-Z][A-Z ]{5,})$)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Sections:
    """`description` is all that is neither abstract nor claims. It keeps the page breaks of the whole text."""

    title: str
    abstract: str
    claims: str
    description: str
    has_headings: bool


@dataclass(frozen=True)
class _Heading:
    kind: str
    start: int
    end: int


def find_sections(text: str) -> Sections:
    headings = _headings(text)
    lead = text[: headings[0].start] if headings else text
    is_title = bool(headings) and len(lead.split()) <= _TITLE_WORDS and not lead.rstrip().endswith(".")
    abstracts: list[str] = []
    claims: list[str] = []
    description = [_breaks_of(lead) if is_title else lead]
    ends = [heading.start for heading in headings[1:]] + [len(text)]
    for heading, end in zip(headings, ends, strict=False):
        body = text[heading.end : end]
        kept = ""
        if heading.kind == "description":
            kept = body
        elif heading.kind == "claims":
            claims.append(body)
        elif heading.kind == "abstract":
            following = _AFTER_ABSTRACT.search(body)
            kept = body[following.start() :] if following else ""
            abstracts.append(body.removesuffix(kept))
        description.append(_breaks_of(text[heading.start : end - len(kept)]) + kept)
    return Sections(
        title=_title(lead) if is_title else "",
        abstract=next((abstract for abstract in abstracts if abstract.strip()), ""),
        claims="\n\n".join(claims).strip(),
        description="\n\n".join(description),
        has_headings=bool(headings),
    )


def first_heading(text: str) -> int | None:
    """Where the description or the claims begin."""
    return next((heading.start for heading in _headings(text) if heading.kind in ("description", "claims")), None)


def _headings(text: str) -> list[_Heading]:
    """A word at the start of a wrapped line, in lower case, is no heading."""
    headings = [
        _Heading(found.lastgroup, found.start(), found.end())
        for found in _HEADING.finditer(text)
        if found.lastgroup and not found[found.lastgroup][0].islower()
    ]
    has_claims = any(heading.kind == "claims" for heading in headings)
    start = None if has_claims else _start_of_claims(text)
    if start is not None:
        headings = [heading for heading in headings if not heading.start <= start < heading.end]
        headings.append(_Heading("claims", start, start))
    return sorted(headings, key=lambda heading: heading.start)


def _start_of_claims(text: str) -> int | None:
    """Where no heading announces them."""
    if sentences := list(_CLAIMING_SENTENCE.finditer(text)):
        return sentences[-1].end()
    opening = text.lstrip()
    label = label_of(opening)
    if label and not _HEADING.match(opening) and not _SECTION_TITLE.match(opening, label.end):
        return 0
    if lists := list(_CLAIMS_WITHOUT_HEADING.finditer(text)):
        return lists[-1].start()
    return None


def _breaks_of(text: str) -> str:
    return PAGE_BREAK * text.count(PAGE_BREAK)


def _title(lead: str) -> str:
    first = lead.strip().partition("\n\n")[0]
    return re.sub(r"(?i)^title(?: of (?:the )?invention)?\b:? ?", "", squeeze(first).strip("#* "))
