"""A claim set as a tree: which claims there are, what each says, and which claims it depends on."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ...errors import InputError
from ...text import squeeze
from .lists import CANCELLED, label_of, split_claims

_JOINED = r" ?(?:[-–—]|to|through|,? ?(?:and/or|and|or)) ?(?:claims? )?\d{1,3}\b"
_AFTER_COMMA = r", ?(?:claim )?\d{1,3}(?=\W*$|,|[-–—]\d| (?:and|or|to|wherein|where|in which|further)\b)"  # no value
_LIST = rf"\d{{1,3}}(?!\d)(?:{_JOINED}|{_AFTER_COMMA})*"
_REFERENCE = re.compile(
    rf"\bclaims?(?:\(s\))? ?(?:no\.? ?)?(?P<numbers>{_LIST})"
    r"|\b(?P<earlier>(?:preceding|previous|foregoing|prior|above) claims?\b|claims? above\b)",
    re.IGNORECASE,
)
_RANGE = re.compile(r"(\d+)(?: ?(?:[-–—]|to|through) ?(?:claims? )?(\d+))?", re.IGNORECASE)
_LIMITING = r"[:;]|\b(?:wherein|whereby|characteri[sz]ed|further)\b"
_TRANSITION = re.compile(rf"{_LIMITING}|\b(?:compris|consisting|including|having)", re.IGNORECASE)
_TRANSITION_AFTER_THE = re.compile(_LIMITING, re.IGNORECASE)  # "The kit comprising a lid of claim 1" is all preamble
_ADDITION = re.compile(r"[ ,]*((?:wherein|where|in which|characteri[sz]ed|further|comprising|with|the)\b.*)", re.I)


@dataclass(frozen=True)
class Claim:
    """`text` is the claim as it stands, without its number, status label, deleted words or notes.

    `parents` are the claims that its preamble names; with several, it depends on any one of them. `borrows` are the
    earlier claims that its body names, as in "a medium comprising code that performs the method of claim 1".
    """

    number: int
    text: str
    parents: tuple[int, ...] = ()
    borrows: tuple[int, ...] = ()
    cancelled: bool = False

    @property
    def is_independent(self) -> bool:
        return not self.parents and not self.cancelled

    @property
    def is_multiple_dependent(self) -> bool:
        return len(self.parents) > 1

    @property
    def addition(self) -> str:
        """What it adds to its parent, such as "wherein the housing is brass." The whole text if that is not plain."""
        reference = _REFERENCE.search(self.text) if self.parents else None
        added = reference and _ADDITION.match(self.text, reference.end())
        return added[1] if added else self.text


class ClaimSet:
    """Iterating gives the claims in order, without the cancelled ones. `warnings` say what is wrong with the set."""

    def __init__(self, numbered: Mapping[int, str] | None = None, warnings: list[str] | None = None) -> None:
        """A text's own number, where it starts with one, counts for more than its key."""
        self.by_number: dict[int, Claim] = {}
        for key, text in sorted((numbered or {}).items()):
            self.by_number |= {claim.number: claim for claim in _claims(key, squeeze(text))}
        self.warnings = [*(warnings or []), *(warning for claim in self for warning in self._broken_links(claim))]

    @classmethod
    def read(cls, text: str) -> "ClaimSet":
        """From a list of claims. A text with no numbers is claim 1."""
        warnings: list[str] = []
        return cls(split_claims(text, warnings), warnings)

    def __iter__(self) -> Iterator[Claim]:
        return (claim for _, claim in sorted(self.by_number.items()) if not claim.cancelled)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    @property
    def independent(self) -> list[Claim]:
        return [claim for claim in self if claim.is_independent]

    def require(self, number: int) -> Claim:
        claim = self.by_number.get(number)
        if claim and not claim.cancelled:
            return claim
        problem = f"Claim {number} is cancelled." if claim else f"There is no claim {number}."
        raise InputError(f"{problem} The claims are: {_spelled_ranges([claim.number for claim in self]) or 'none'}.")

    def lineage(self, number: int) -> list[Claim]:
        """From the independent claim down to this one. Of several parents, the first that is there is followed."""
        line = [self.require(number)]
        while earlier := [named for named in line[0].parents or line[0].borrows if self._precedes(named, line[0])]:
            line.insert(0, self.by_number[earlier[0]])
        return line

    def full_text(self, number: int) -> str:
        """The claim with everything that it takes from its parents, written as one claim."""
        root, *dependents = self.lineage(number)
        text = root.text
        for claim in dependents:
            is_clause = claim.addition != claim.text
            text = f"{text.removesuffix('.')}; {claim.addition}" if is_clause else f"{text} {claim.text}"
        return f"{number}. {text}"

    def warnings_about(self, number: int) -> list[str]:
        """Those that concern this claim or its parents."""
        starts = tuple(f"Claim {claim.number} " for claim in self.lineage(number))
        return [warning for warning in self.warnings if warning.startswith(starts)]

    def _precedes(self, number: int, claim: Claim) -> bool:
        return number < claim.number and number in self.by_number and not self.by_number[number].cancelled

    def _broken_links(self, claim: Claim) -> Iterator[str]:
        """One parent is enough for a claim that offers several."""
        if not claim.parents or any(self._precedes(parent, claim) for parent in claim.parents):
            return
        parent = self.by_number.get(claim.parents[0])
        fault = "does not come before it"
        if parent is None:
            fault = "is missing"
        elif parent.cancelled:
            fault = "is cancelled"
        yield f"Claim {claim.number} depends on claim {claim.parents[0]}, which {fault}, so it is read without it."


def _claims(key: int, text: str) -> list[Claim]:
    """Several for a cancelled range."""
    label = label_of(text)
    numbers = label.numbers if label else range(key, key + 1)
    wording = text[label.end :] if label else text
    if CANCELLED.match(wording) or not wording.strip(" ."):
        return [Claim(number, "", cancelled=True) for number in numbers]
    number = numbers[0]
    transitions = _TRANSITION_AFTER_THE if wording.lower().startswith(("the ", "said ")) else _TRANSITION
    transition = transitions.search(wording)
    body_start = transition.start() if transition else len(wording)
    parents = _named_claims(wording[:body_start], number)
    borrows = tuple(named for named in _named_claims(wording[body_start:], number) if named < number)
    return [Claim(number, wording, parents, borrows)]


def _named_claims(text: str, own_number: int) -> tuple[int, ...]:
    named: set[int] = set()
    for reference in _REFERENCE.finditer(text):
        if reference["numbers"]:
            for first, last in _RANGE.findall(reference["numbers"]):
                named.update(range(int(first), max(int(first), int(last or first)) + 1))
        elif listed := re.match(rf" ?({_LIST})", text[reference.end() :]):  # "the preceding claims 2 to 4"
            named.update(_named_claims(f"claims {listed[1]}", own_number))
        elif re.search(r"\b(?:any|one|either)\b", text[: reference.start()][-30:]) or reference[0].endswith("s"):
            named.update(range(1, own_number))
        elif own_number > 1:
            named.add(own_number - 1)
    return tuple(sorted(named))


def _spelled_ranges(numbers: list[int]) -> str:
    """Such as "1-2, 11"."""
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return ", ".join(str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True))
