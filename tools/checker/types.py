"""What the checker finds, as JSON-plain records."""

from typing import Literal

from typing_extensions import TypedDict

Side = Literal["a", "b"]
Verdict = Literal["same", "different", "undecided"]
Finding = Literal["same", "differs", "a_narrower", "b_narrower", "silent", "unclear"]
Relation = Literal["equivalent", "a_narrower", "b_narrower", "distinct"]
Settler = Literal["code", "entailment", "model", "literature", "user"]
Axis = Literal["function", "application", "architecture", "terminology"]
PointKind = Literal[
    "wording",  # other words in the same place
    "addition",  # a few words that only one text has
    "unmatched",  # a whole limitation that only one text has
    "passage",  # an element and its closest counterpart, in texts that are worded independently
    "arrangement",  # the same words in another order
    "preamble",
    "transition",
    "quantity",
    "quantifier",
    "alternatives",
    "negation",
    "comparison",
    "roles",
    "order",
    "symbol",
]

SIDES: tuple[Side, Side] = ("a", "b")
OTHER: dict[Side, Side] = {"a": "b", "b": "a"}
NARROWER: dict[Side, Finding] = {"a": "a_narrower", "b": "b_narrower"}
DIFFERING: frozenset[Finding] = frozenset({"differs", "a_narrower", "b_narrower"})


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


class Coverage(TypedDict):
    """The share of each text, by length, that the other discloses."""

    a_in_b: float
    b_in_a: float


class Point(TypedDict):
    """One place where the texts differ. Its quotes and words are verbatim."""

    id: str
    kind: PointKind
    a_quote: str | None
    b_quote: str | None
    a_words: str
    b_words: str
    a_element: str | None
    b_element: str | None
    term: str | None  # a term of art that is worth looking up
    term_side: Side | None
    finding: Finding
    p_same: float
    settled_by: Settler | None
    note: str


class Evidence(TypedDict):
    """What was measured at one point, before any calibration."""

    log_odds: float  # that the two sides say the same
    lean: Finding  # what the point is, if they do not
    entailment: float | None  # the lower of the two ways, where the entailment model was asked
    similarity: float
    size: int  # the content words that differ
    new_words: int  # those of them that the other text has nowhere
    unread: bool  # its term is beyond the encoders, so their doubt says little


class Reading(TypedDict):
    """Everything that the checker measured on one pair."""

    kind: str  # see `pair_kind`
    edited: bool  # one text is an edit of the other, so they were aligned word by word
    encoders: list[str] | None  # the embedder and the entailment model; None for a reading by words alone
    cosine: float
    recast: bool  # they are claims of two categories, such as a method and a system
    whole: list[float] | None  # log-odds that the longer text entails the shorter, and if it may, the reverse
    support: dict[Side, float]  # how much of each text's vocabulary the other has, or has a near word for
    claim_side: Side | None  # the claim, when the other text is not one
    elements: list[Element]
    points: list[Point]
    evidence: dict[str, Evidence]  # by point
    outside: list[str]  # why the pair is unlike those that a calibration is fitted on
    cautions: list[str]


class Ruling(TypedDict):
    """What the language model, the literature or the user decided about one point."""

    point: str
    finding: Finding
    p_same: float
    settled_by: Settler


class Conclusion(TypedDict):
    """A verdict with the points that it follows from."""

    p_same: float
    log_odds: float
    verdict: Verdict
    relation: Relation | None
    points: list[Point]
    elements: list[Element]
    coverage: Coverage
    calibrated: bool
    cautions: list[str]


class Difference(TypedDict):
    axis: Axis
    a_quote: str | None
    b_quote: str | None
    note: str
