"""The form of a claim: its number, preamble, transition and statutory category."""

import re
from dataclasses import dataclass
from typing import Literal

from ...text import Span, sentence_spans

Category = Literal["method", "medium", "system"]
ABSTRACT_WORDS = 400  # abstracts are limited to about 250 words, so a much longer text is of a kind of its own

CLAIM_NUMBER = re.compile(r"\A\s*(?:claim\s+)?\d{1,3}\s*[.):]\s+", re.IGNORECASE)
_TRANSITION = re.compile(
    r"\b(?:(?<!group )consist(?:ing|s)\s+(?:essentially\s+)?of|compris(?:ing|es)|characteri[sz]ed\s+(?:in\s+that|by)"
    r"|in\s+which|wherein)\b|:",
    re.IGNORECASE,
)
_CLAIM_WORDING = re.compile(r"\b(?:comprising|consisting|steps of|characteri[sz]ed)\b|\w\s*:\s[^;]{1,2000};")
_ABSTRACT_WORDING = re.compile(r"\b(?:(?:is|are) (?:disclosed|described|provided)|invention|disclosure)\b")
_ABSTRACT_VERB = re.compile(r"\b(?:includes?|comprises)\b")
_CATEGORY = re.compile(
    r"\b(?:(?P<method>method|process)|(?P<medium>medium|media|program\s+product|non-?transitory|\w+-readable)"
    r"|(?P<system>system|apparatus|device))\b",
    re.IGNORECASE,
)
_CATEGORY_WITHIN = 120  # characters
_PARENT = re.compile(
    r"\b(?:of|to|in|by)\s+(?:any\s+(?:one\s+)?of\s+(?:the\s+)?)?(?:preceding\s+claims?|claims?\s+\d+)", re.IGNORECASE
)


@dataclass(frozen=True)
class Claim:
    """The limitations are what follows the transition."""

    category: Category
    preamble: Span
    transition: Span | None
    is_dependent: bool


def text_kind(text: str) -> Literal["abstract", "claim"]:
    """A claim starts with its number, or is one sentence in the wording of a claim."""
    if CLAIM_NUMBER.match(text):
        return "claim"
    wording = _CLAIM_WORDING.search(text) or _PARENT.search(text)
    if (
        not wording
        or _ABSTRACT_WORDING.search(text, 0, wording.start())
        or _ABSTRACT_VERB.search(text, 0, wording.start())
    ):
        return "abstract"
    return "claim" if len(sentence_spans(text)) == 1 or text.count(";") >= 2 else "abstract"


def pair_kind(a: str, b: str) -> str:
    """Such as "abstract-claim", whichever text comes first."""
    return "-".join(sorted(_kind_by_length(text) for text in (a, b)))


def _kind_by_length(text: str) -> str:
    kind = text_kind(text)
    return "long" if kind == "abstract" and len(text.split()) > ABSTRACT_WORDS else kind


def parse_claim(text: str) -> Claim | None:
    """None if the text is not a claim. A claim with no transition has an empty preamble."""
    if text_kind(text) != "claim":
        return None
    number = CLAIM_NUMBER.match(text)
    start = number.end() if number else 0
    transition = _TRANSITION.search(text, start)
    return Claim(
        category=_category(text[start : start + _CATEGORY_WITHIN]),
        preamble=(start, transition.start() if transition else start),
        transition=transition.span() if transition else None,
        is_dependent=bool(_PARENT.search(text, start, transition.start() if transition else len(text))),
    )


def _category(opening: str) -> Category:
    named = _CATEGORY.search(opening)
    if named and named["method"]:
        return "method"
    return "medium" if named and named["medium"] else "system"


def plain(text: str) -> str:
    """The text on one line, without a claim number."""
    return CLAIM_NUMBER.sub("", " ".join(text.split()))
