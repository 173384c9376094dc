"""Finding the abstract, the claims and the description in a whole application."""

import re
from typing import Literal

from ..errors import InputError
from ..text import squeeze

Part = Literal["abstract", "claims", "description"]

SHORT_WORDS = 400  # a text up to this long, with no headings, is taken as it is
_LEAD = r"^[ \t#*]*(?:\(57\)[ \t]*|(?:[IVX]{1,4}|\d{1,2})[.)][ \t]*)?"
_END = r"(?:[ \t*]*[:.—][ \t*]*|[ \t*]*$)"
_HEADINGS = {
    "abstract": r"abstract(?: of the (?:disclosure|invention))?",
    "claims": r"(?:the )?(?:patent )?claims(?: \(\d+\))?|what (?:is|we|I) claim(?:ed)?(?: is)?|(?:I|we|I/we) claim"
    r"|(?:the invention|that which is) claimed is",
    "description": r"(?:detailed |brief )?description(?: of [\w -]{3,60})?|(?:technical )?field(?: of (?:the )?\w+)?"
    r"|background(?: of the \w+| art)?|(?:brief )?summary(?: of (?:the )?\w+)?",
}
_HEADING = re.compile(
    "|".join(f"{_LEAD}(?P<{name}>{pattern}){_END}" for name, pattern in _HEADINGS.items()), re.IGNORECASE | re.MULTILINE
)
_CLAIM_START = re.compile(
    r"(?:^|(?<=[.:)])\s)\s{0,20}(?:claim\s)?(\d{1,3})\s?[.):]\s*(?=[A-Z(\[])", re.MULTILINE | re.IGNORECASE
)
_DEPENDS = re.compile(r"\bclaims? \d|\b(?:preceding|previous|foregoing) claims?\b|^\W*[\d\W]*cancell?ed", re.IGNORECASE)
_GAP = r"[^\S\n]*+"  # never across lines, or a run of blank ones would take cubic time
_FURNITURE = re.compile(
    rf"^{_GAP}(?:page \d+(?: of \d+)?|-?{_GAP}\d{{1,3}}{_GAP}-?|\* \* \*.*){_GAP}$|\[\d{{4}}\]",
    re.IGNORECASE | re.MULTILINE,
)


def sections(text: str) -> dict[str, str]:
    """The text under each kind of heading. A word at the start of a wrapped line, in lower case, is no heading."""
    text = _FURNITURE.sub("", text)
    marks = [mark for mark in _HEADING.finditer(text) if mark[mark.lastgroup or 0][0].isupper()]
    found: dict[str, str] = {}
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        body = text[mark.end() : following.start() if following else None].strip()
        name = mark.lastgroup or ""
        found[name] = f"{found.get(name, '')}\n\n{body}".strip()
    return {name: body for name, body in found.items() if body}


def split_claims(text: str) -> dict[int, str]:
    """Claims by number. A number starts a claim only if it comes soon after the one before."""
    starts: list[tuple[int, int]] = []
    for found in _CLAIM_START.finditer(text):
        if not starts or 0 < int(found[1]) - starts[-1][0] <= 5:
            starts.append((int(found[1]), found.start()))
    if not starts or len(text[: starts[0][1]].split()) > 12:
        return {1: squeeze(text)} if text.strip() else {}
    ends = [start for _, start in starts[1:]] + [len(text)]
    return {number: squeeze(text[start:end]) for (number, start), end in zip(starts, ends, strict=True)}


def is_independent(claim: str) -> bool:
    return not _DEPENDS.search(re.sub(r"^\s*claim\s+\d+", "", claim, flags=re.IGNORECASE))


def independent_claims(text: str) -> dict[int, str]:
    claims = split_claims(sections(text).get("claims") or (text if _CLAIM_START.match(text) else ""))
    return {number: claim for number, claim in claims.items() if is_independent(claim)}


def part_of(text: str, part: Part, claim: int | None = None) -> tuple[str, str]:
    """The wanted part of a document, and what to call it. A short text with no headings is taken whole."""
    found, claims = sections(text), independent_claims(text)
    if claim is not None and claim not in claims:
        raise InputError(
            f"Claim {claim} is not an independent claim there. Those are: {', '.join(map(str, claims)) or 'none'}."
        )
    if claims and (claim or part == "claims" or (part == "abstract" and "abstract" not in found)):
        number = claim or min(claims)
        others = f" (independent claims: {', '.join(map(str, claims))}; choose with --claim)" if len(claims) > 1 else ""
        return claims[number], f"claim {number}{others}"
    if part in found and part != "claims":
        return squeeze(found[part]), f"the {part}"
    if found and part != "abstract":
        raise InputError(f"The document has no {part} under a heading of its own. Add one, or use another --text.")
    remark = " (no abstract or claims were found)" if len(text.split()) > SHORT_WORDS else ""
    return text.strip(), f"the whole text{remark}"
