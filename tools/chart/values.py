"""Whether a passage meets the numbers of a limitation. A value discloses a range that holds it, but not the reverse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..checker.language.quantities import AT_LEAST_ONE, PLURALITY, Quantity, compare_quantities
from ..checker.language.tokens import Token
from .terms import Glossary

Fit = Literal["within", "overlaps", "broader", "outside", "unstated"]

_BEST_FIRST: tuple[Fit, ...] = ("within", "overlaps", "broader", "outside")
_WORDS_BEFORE = 3


@dataclass(frozen=True)
class Value:
    """A quantity as it is written, with the terms around it, which say what it measures."""

    written: str
    quantity: Quantity
    before: tuple[str, ...]
    after: str


@dataclass(frozen=True)
class ValueCheck:
    claimed: str
    stated: str
    fit: Fit

    @property
    def note(self) -> str:
        return {
            "within": f"The reference's “{self.stated}” meets “{self.claimed}”.",
            "overlaps": f"The reference's “{self.stated}” only overlaps “{self.claimed}”.",
            "broader": f"The reference's “{self.stated}” is broader than “{self.claimed}”.",
            "outside": f"The reference has “{self.stated}” where the claim has “{self.claimed}”.",
            "unstated": f"The passage gives no value for “{self.claimed}”.",
        }[self.fit]


def values_in(text: str, glossary: Glossary) -> list[Value]:
    tokens = [token for token in glossary.tokens(text) if token.role in ("content", "quantity")]
    return [
        Value(text[token.start : token.end], token.quantity, _before(tokens, place), _after(tokens, place))
        for place, token in enumerate(tokens)
        if token.quantity and token.quantity not in (AT_LEAST_ONE, PLURALITY)
    ]


def check_values(claimed: Sequence[Value], stated: Sequence[Value]) -> list[ValueCheck]:
    """A bare number that has no counterpart is passed over: it may be a label, or be put in other words."""
    checks = []
    for value in claimed:
        check = _check(value, stated)
        if check.fit != "unstated" or _is_measure(value):
            checks.append(check)
    return checks


def _check(claimed: Value, stated: Sequence[Value]) -> ValueCheck:
    """Of several values of the right kind, the one whose words are most like the claim's counts."""
    rivals = [value for value in stated if _measures_the_same(claimed, value)]
    if not rivals:
        return ValueCheck(claimed.written, "", "unstated")
    best = min(rivals, key=lambda value: (-_likeness(claimed, value), _BEST_FIRST.index(_fit(claimed, value))))
    return ValueCheck(claimed.written, best.written, _fit(claimed, best))


def _is_measure(value: Value) -> bool:
    return value.quantity.has_unit or value.quantity.low != value.quantity.high or "." in value.written


def _measures_the_same(claimed: Value, stated: Value) -> bool:
    """Most bare numbers in a description are reference numerals, so a bare number needs the same word beside it."""
    if compare_quantities(stated.quantity, claimed.quantity) is None:
        return False
    if claimed.quantity.has_unit:
        return True
    counts_the_same = bool(claimed.after) and claimed.after == stated.after
    if claimed.written[-1].isalpha():  # "at least two sensors"
        return counts_the_same
    return counts_the_same or bool(set(claimed.before[-1:]) & set(stated.before))


def _likeness(claimed: Value, stated: Value) -> int:
    """How many of the terms around them they share. The one right before the claimed value counts twice."""
    shared = {*claimed.before, claimed.after} & {*stated.before, stated.after}
    is_nearest_shared = bool(claimed.before) and claimed.before[-1] in stated.before
    return len(shared - {""}) + int(is_nearest_shared)


def _fit(claimed: Value, stated: Value) -> Fit:
    finding = compare_quantities(stated.quantity, claimed.quantity)
    if finding in ("same", "a_narrower"):
        return "within"
    if finding == "b_narrower":
        return "broader"
    ends = [
        Quantity(end, end, basis=stated.quantity.basis) for end in (stated.quantity.low, stated.quantity.high) if end
    ]
    return "overlaps" if any(compare_quantities(end, claimed.quantity) == "a_narrower" for end in ends) else "outside"


def _before(tokens: Sequence[Token], place: int) -> tuple[str, ...]:
    """The few terms before a value. They stop at an earlier value that has a unit."""
    keys: list[str] = []
    for token in reversed(tokens[:place]):
        if len(keys) == _WORDS_BEFORE or (keys and token.quantity and token.quantity.has_unit):
            break
        if not token.quantity:
            keys.insert(0, token.key)
    return tuple(keys)


def _after(tokens: Sequence[Token], place: int) -> str:
    """The word that follows at once, as in "5 mm wide"."""
    if place + 1 == len(tokens):
        return ""
    following = tokens[place + 1]
    is_adjacent = following.start - tokens[place].end <= 1
    return following.key if is_adjacent and not following.quantity else ""
