"""A place where two texts differ, before any encoder has read it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...text import Span
from ..language.tokens import Token
from ..types import Finding, PointKind, Side


@dataclass(frozen=True)
class Part:
    """One text's share of a place. Where that text has nothing, its `words` are an empty span."""

    words: Span
    context: Span
    element: int
    tokens: Sequence[Token]

    @property
    def keys(self) -> list[str]:
        return [token.key for token in self.tokens]

    @property
    def content(self) -> list[str]:
        return content_keys(self.tokens)


@dataclass(frozen=True)
class Opinion:
    """What a place is. If code is not `sure`, the finding holds only if the encoders see a difference."""

    kind: PointKind
    finding: Finding
    sure: bool = False


@dataclass(frozen=True)
class Place:
    parts: dict[Side, Part]
    opinion: Opinion
    size: int  # the content words that differ
    new_words: int  # those of them that the other text has nowhere


def content_keys(tokens: Sequence[Token]) -> list[str]:
    return [token.key for token in tokens if token.role == "content"]
