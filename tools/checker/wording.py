"""A point in plain words."""

from ..text import shorten
from .types import Point, PointKind

_WORDS = 12
_TOPICS: dict[PointKind, str] = {
    "arrangement": "The same words are arranged differently",
    "transition": "The transitions differ",
    "quantity": "The quantities",
    "quantifier": "The quantifiers",
    "alternatives": "The alternatives",
    "negation": "One text negates what the other says",
    "comparison": "The comparisons",
    "roles": "Who does what to whom",
    "order": "The order of the steps",
    "symbol": "The symbols",
}
_FINDINGS = {
    "same": "They mean the same.",
    "differs": "They differ.",
    "a_narrower": "A is narrower here.",
    "b_narrower": "B is narrower here.",
    "silent": "The abstract is silent on this detail of the claim.",
    "unclear": "It is unclear whether they mean the same.",
}


def describe(point: Point) -> str:
    """What each text says at the point, and what was found."""
    topic = _TOPICS.get(point["kind"])
    sides = _sides(_quoted(point["a_words"]), _quoted(point["b_words"]))
    return f"{topic}: {sides} {_FINDINGS[point['finding']]}" if topic else f"{sides} {_FINDINGS[point['finding']]}"


def _sides(a_words: str, b_words: str) -> str:
    if a_words and b_words:
        return f"A has {a_words} where B has {b_words}."
    return f"A has {a_words}, which B lacks." if a_words else f"B has {b_words}, which A lacks."


def _quoted(words: str) -> str:
    start = shorten(words, _WORDS)
    ellipsis = " …" if len(start) < len(words.strip()) else ""
    return f"“{' '.join(start.split())}{ellipsis}”" if start else ""
