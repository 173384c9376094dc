"""Turning answers into background that the checker can use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..text import digest, sentences, shorten
from .types import Side

_DEFINES = (
    r"(?:\s*\([^)]{1,60}\))?[\"”']?,?\s+(?:(?:is|are)\s+(?:[\w-]+\s+){0,3}?(?:name|term|word|jargon|shorthand)\s+for"
    r"|(?:is|are) defined as|(?:is|are) short for|stands? for|means?|denotes?|refers? to|(?:is|"
    r"are)(?=\s+(?:an?|the)\s))"
    r"\s+(?:(?:an?|the)\s+)?(?P<meaning>[^.;:]{3,300})"
)
_MEANING_WORDS = 30


@dataclass(frozen=True)
class Background:
    """Definitions replace their terms in both texts. Any other answer extends only the text that it is about.

    An answer about A tends to restate A. Were it added to B, it would make B seem to cover A.
    """

    meanings: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)  # by element id, or by side

    @property
    def key(self) -> str:
        return digest(self.meanings, self.notes) if self.meanings or self.notes else ""

    def explain(self, text: str) -> str:
        """`text` with the first mention of each defined term replaced by its meaning."""
        for term, meaning in self.meanings.items():
            text = re.sub(rf"\b{re.escape(term)}(?:e?s)?\b", meaning.replace("\\", ""), text, count=1, flags=re.I)
        return text

    def about(self, side: Side, ranked: Sequence[int]) -> list[str]:
        """The notes on a whole text, and on its element that is first in `ranked`."""
        return [self.notes[key] for key in (side, f"{side}{ranked[0] + 1}") if key in self.notes]


def definition(term: str, text: str) -> tuple[str, str] | None:
    """The term, or its first word, and what `text` says that it is, if a sentence has the form of a definition."""
    for name in dict.fromkeys([term, term.split()[0]]):
        singular = re.escape(name.lower().removesuffix("s"))
        pattern = re.compile(rf"\b(?P<term>{singular}(?:e?s)?(?: [a-z]+)??)\b{_DEFINES}", re.IGNORECASE)
        if found := next(filter(None, map(pattern.search, sentences(text))), None):
            return found["term"].lower().removesuffix("s"), shorten(found["meaning"], _MEANING_WORDS).rstrip(",")
    return None
