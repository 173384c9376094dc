"""What the encoders make of a pair's places."""

from dataclasses import dataclass, field

from ..places.passages import Matches
from ..places.place import Place
from ..types import Finding, Side


@dataclass(frozen=True)
class Term:
    """A term of art. If it is `opaque`, as an acronym is, the encoders cannot read it at all."""

    text: str
    side: Side
    opaque: bool


@dataclass(frozen=True)
class Measured:
    place: Place
    log_odds: float  # that the two sides say the same
    lean: Finding
    similarity: float = 0.0
    entailment: float | None = None
    term: Term | None = None


@dataclass(frozen=True)
class Measurements:
    places: list[Measured]
    matches: Matches
    support: dict[Side, float]
    whole: list[float] | None = None
    disclosed: dict[tuple[Side, int], float] = field(default_factory=dict)  # log-odds, by element
