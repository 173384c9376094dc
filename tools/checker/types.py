"""What the checker finds, as plain records."""

from typing import Literal

from typing_extensions import TypedDict

Side = Literal["a", "b"]
Verdict = Literal["same", "different", "undecided"]

SIDES: tuple[Side, Side] = ("a", "b")
OTHER: dict[Side, Side] = {"a": "b", "b": "a"}


class Element(TypedDict):
    """A span of one text, with the log-odds that the other text entails it and contradicts it."""

    id: str
    side: Side
    start: int
    end: int
    match: str | None
    near_copy: bool  # of its match: they have most words in common
    similarity: float
    entailment: float
    contradiction: float


class CheckerScores(TypedDict):
    """What the encoders measured. `whole` is (entailment, contradiction) of A given B, then of B given A."""

    cosine: float
    whole: list[list[float]] | None
    elements: list[Element]


class Coverage(TypedDict):
    a_in_b: float
    b_in_a: float
