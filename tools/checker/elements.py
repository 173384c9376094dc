"""Splitting a patent text into the elements that are compared one by one."""

import re
from typing import Literal

from ..text import Span, sentence_spans, trimmed

MIN_WORDS = 5
LONG_WORDS = 45
MAX_WORDS = 90

_LIMITATION = re.compile(r"[;:]\s+(?:and\s+)?|,?\s+(?=(?:wherein|whereby|characteri[sz]ed)\b)")
_CLAUSE = re.compile(r",\s+")
_SPACE = re.compile(r"\s+")
_NUMERAL = re.compile(r"\s*\(\s*[A-Z]?\d{1,4}[a-z′']?(?:\s*[,;-]\s*[A-Z]?\d{1,4}[a-z′']?){0,9}\s*\)")
_CLAIM_NUMBER = re.compile(r"\A\s*(?:claim\s+)?\d{1,3}\s*[.):]\s+", re.IGNORECASE)
_CLAIM_TRANSITION = re.compile(r"\b(?:compris(?:ing|es)|consisting|steps of|characteri[sz]ed|configured to)\s*:")


def text_kind(text: str) -> Literal["abstract", "claim"]:
    """A claim starts with its number, or is one sentence that lists its limitations after a colon."""
    listed = len(sentence_spans(text)) == 1 and _CLAIM_TRANSITION.search(text) and not re.search(r"\bincludes\b", text)
    return "claim" if _CLAIM_NUMBER.match(text) or listed else "abstract"


def plain(text: str) -> str:
    """The wording that matters: no claim number, and no reference numerals such as "(12)"."""
    return _NUMERAL.sub("", _CLAIM_NUMBER.sub("", " ".join(text.split())))


def split_elements(text: str) -> list[Span]:
    """Sentences; a long one is cut at its limitations, then at commas, then wherever it must be."""
    spans = sentence_spans(text)
    for pattern, over, least in ((_LIMITATION, 30, MIN_WORDS), (_CLAUSE, LONG_WORDS, 18), (_SPACE, MAX_WORDS, 45)):
        spans = [part for span in spans for part in _cut(text, span, pattern, over, least)]
    return spans


def _cut(text: str, span: Span, pattern: re.Pattern[str], over: int, least: int) -> list[Span]:
    """Cut a span of more than `over` words at `pattern`, into parts of at least `least` words."""
    start, end = span
    left = len(text[start:end].split())
    if left <= over:
        return [span]
    parts = []
    for cut in pattern.finditer(text, start, end):
        size = len(text[start : cut.start()].split())
        if size >= least and left - size >= least:
            parts.append(trimmed(text, start, cut.start()))
            left -= len(text[start : cut.end()].split())
            start = cut.end()
    return [*parts, trimmed(text, start, end)]
