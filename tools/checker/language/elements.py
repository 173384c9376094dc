"""Splitting a patent text into elements: a claim's preamble and limitations, or an abstract's sentences."""

import re

from ...text import Span, sentence_spans, trimmed
from .claims import text_kind

MAX_WORDS = 90

_LIMITATION = re.compile(r"[;:]\s+(?:and\s+)?|,?\s+(?=(?:wherein|whereby|characteri[sz]ed|further comprising)\b)")
_CLAUSE = re.compile(r",\s+")
_SPACE = re.compile(r"\s+")

# Each cut is a pattern, the length in words above which a span is cut there, and the shortest part that it may leave.
_LONG_CUTS = ((_CLAUSE, 45, 18), (_SPACE, MAX_WORDS, 45))
_CUTS = {"claim": ((_LIMITATION, 0, 2), *_LONG_CUTS), "abstract": ((_LIMITATION, 30, 5), *_LONG_CUTS)}


def split_elements(text: str) -> list[Span]:
    """Sentences, cut at their limitations, then at commas, then wherever they must be to stay within MAX_WORDS."""
    spans = sentence_spans(text)
    for pattern, over, least in _CUTS[text_kind(text)]:
        spans = [part for span in spans for part in _cut(text, span, pattern, over, least)]
    return spans


def _cut(text: str, span: Span, pattern: re.Pattern[str], over: int, least: int) -> list[Span]:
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
    return [(begin, stop) for begin, stop in (*parts, trimmed(text, start, end)) if stop > begin]
