"""A claim as the limitations that a chart has a row for."""

import re
from dataclasses import dataclass

from ..checker.language.elements import split_elements
from ..patents.claims import Claim, ClaimSet
from ..text import Span, squeeze
from .terms import Glossary

_NUMBERED = "1. "  # with a number, any text is cut as a claim is
_TRANSITION = re.compile(
    r",?(?: (?:the|said) (?:[\w-]+ ){1,3})? ?\b(?:compris(?:ing|es)|consisting (?:essentially )?of|including)"
    r"(?: the)?(?: steps of)?$",
    re.IGNORECASE,
)
_LEADS_IN = re.compile(r"\b(?:to|of|by|for|wherein|compris(?:ing|es)|includ(?:ing|es)|having)$", re.IGNORECASE)
_LEAD_IN_WORDS = 12
_OPENING = re.compile(
    r"(?:(?:and|wherein|whereby|further|comprising|characteri[sz]ed in that|\(?\w{1,3}\))[,:]? )+", re.I
)
_NEXT_PART = re.compile(r"(?:(?<=comprising) |,(?: and)? )(?=(?:an?|at least one|one or more) )")
_ALTERNATIVES = re.compile(r"\b(?:or|one of|more of|consisting of|between)\b(?! more)")


@dataclass(frozen=True)
class Limitation:
    """`id` is the number of the claim that recites it, and its place there, such as "1.3".

    `earlier` is all that comes before it in that claim and its parents.
    """

    id: str
    text: str
    earlier: str = ""

    @property
    def statement(self) -> str:
        """Without the words that only tie it into the claim."""
        opening = _OPENING.match(self.text)
        text = _TRANSITION.sub("", self.text[opening.end() if opening else 0 :])
        return re.sub(r"\b[Ss]aid\b", "the", text) or self.text


def limitations_of(claims: ClaimSet, number: int) -> list[Limitation]:
    """The limitations of the claim's parents, then its own."""
    limitations: list[Limitation] = []
    for claim in claims.lineage(number):
        for place, text in enumerate(_pieces(claim), 1):
            earlier = " ".join(limitation.text for limitation in limitations)
            limitations.append(Limitation(f"{claim.number}.{place}", text, earlier))
    return limitations


def _pieces(claim: Claim) -> list[str]:
    """A piece that says nothing alone, such as "A method comprising", is joined to the next."""
    text = _NUMBERED + squeeze(claim.addition)
    spans: list[Span] = []
    last_says_nothing = False
    for start, end in _elements(text):
        start = max(start, len(_NUMBERED))
        if last_says_nothing:
            start, _ = spans.pop()
        may_be_preamble = not spans and not claim.parents
        last_says_nothing = _says_nothing(text[start:end].rstrip(",;: "), may_be_preamble)
        spans.append((start, end))
    if last_says_nothing and len(spans) > 1:  # nothing follows it, so it joins the piece before
        _, end = spans.pop()
        start, _ = spans.pop()
        spans.append((start, end))
    return [text[start:end].rstrip(".,;: ") for start, end in spans]


def _elements(text: str) -> list[Span]:
    """A claim with no semicolons lists its parts between commas, unless they are alternatives."""
    spans = []
    for start, end in split_elements(text):
        is_list = ";" not in text and "comprising" in text[:end] and not _ALTERNATIVES.search(text, start, end)
        for cut in _NEXT_PART.finditer(text, start, end) if is_list else ():
            if "comprising" in text[: cut.start()] and not text.startswith("wherein", start):
                spans.append((start, cut.start()))
                start = cut.end()
        spans.append((start, end))
    return spans


def _says_nothing(piece: str, may_be_preamble: bool) -> bool:
    leads_in = not may_be_preamble and len(piece.split()) <= _LEAD_IN_WORDS and _LEADS_IN.search(piece)
    return bool(leads_in) or not Glossary({}).terms(piece)
