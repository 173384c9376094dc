"""The places where independently worded texts differ: each element beside its closest counterpart."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..language.document import Document, Documents
from ..language.quantities import compare_quantities
from ..language.tokens import Token
from ..types import NARROWER, OTHER, SIDES, Side
from .place import Opinion, Part, Place, content_keys

_CLOSEST = 2
_BLOCK = 200  # elements
_SEARCHED = 1500  # elements
_DIMENSIONS = 1024
_COUNTERPART = 0.6  # the similarity from which two elements are taken to speak of one thing


@dataclass(frozen=True)
class Closest:
    """The elements of the other text that are most like one element, best first."""

    indices: list[int]
    similarity: float


Matches = dict[Side, list[Closest]]


def word_vectors(document: Document) -> np.ndarray:
    """A unit vector for each element, from its words alone."""
    vectors = np.zeros((len(document.elements), _DIMENSIONS), np.float32)
    for index, wording in enumerate(document.wordings):
        vectors[index, [zlib.crc32(key.encode()) % _DIMENSIONS for key in wording]] = 1
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)


def match_elements(vectors: dict[Side, np.ndarray]) -> Matches:
    return {side: list(_closest(vectors[side], vectors[OTHER[side]])) for side in vectors}


def _closest(own: np.ndarray, others: np.ndarray) -> Iterator[Closest]:
    """In a very long text, an element is looked for only around its own place, so that the cost stays linear."""
    for start in range(0, len(own), _BLOCK):
        middle = start * len(others) // len(own)
        first = max(min(middle - _SEARCHED // 2, len(others) - _SEARCHED), 0)
        for row in (own[start : start + _BLOCK] @ others[first : first + _SEARCHED].T).round(4):
            best = np.argsort(-row, kind="stable")[:_CLOSEST]
            yield Closest((first + best).tolist(), round(float(row[best[0]]), 4))


def whole_element(document: Document, index: int) -> Part:
    span = document.elements[index]
    return Part(span, span, index, document.tokens_by_element[index])


def passage_place(documents: Documents, matches: Matches, side: Side, index: int) -> Place:
    """If the other text does not say what this element says, this text is the narrower here."""
    other = OTHER[side]
    parts: dict[Side, Part] = {
        side: whole_element(documents[side], index),
        other: whole_element(documents[other], matches[side][index].indices[0]),
    }
    words = set(parts[side].content)
    size = len(words - set(parts[other].content))
    return Place(parts, Opinion("passage", NARROWER[side]), size, len(words - documents[other].vocabulary))


def plain_differences(documents: Documents, matches: Matches) -> list[Place]:
    """What code can settle however the texts are worded: an open claim against a closed one, and quantities."""
    side = next(iter(documents))
    counterparts: Iterable[dict[Side, int]] = (
        {side: index, OTHER[side]: closest.indices[0]}
        for index, closest in enumerate(matches[side])
        if closest.similarity >= _COUNTERPART and matches[OTHER[side]][closest.indices[0]].indices[0] == index
    )
    places = [_transitions(documents), *(_quantities(documents, elements) for elements in counterparts)]
    return [place for place in places if place]


def _transitions(documents: Documents) -> Place | None:
    parts: dict[Side, Part] = {}
    for side, document in documents.items():
        if document.claim is None or document.claim.transition is None:
            return None
        index = document.element_at(document.claim.transition[0])
        parts[side] = Part(document.claim.transition, document.elements[index], index, [])
    closedness = {side: _closedness(documents[side].quote(parts[side].words)) for side in SIDES}
    if closedness["a"] == closedness["b"]:
        return None
    narrower = "a" if closedness["a"] > closedness["b"] else "b"
    return Place(parts, Opinion("transition", NARROWER[narrower], sure=True), 0, 0)


def _closedness(transition: str) -> int:
    """ "Consisting of" shuts out more than "consisting essentially of", and any other transition shuts out nothing."""
    if "consist" not in transition.lower():
        return 0
    return 1 if "essentially" in transition.lower() else 2


def _quantities(documents: Documents, elements: dict[Side, int]) -> Place | None:
    """Where each of two counterparts states one measurement, and they are of the same kind of thing."""
    parts: dict[Side, Part] = {}
    for side, index in elements.items():
        measured = _measurements(documents[side].tokens_by_element[index])
        if len(measured) != 1:
            return None
        parts[side] = Part((measured[0].start, measured[0].end), documents[side].elements[index], index, measured)
    a_quantity = parts["a"].tokens[0].quantity
    b_quantity = parts["b"].tokens[0].quantity
    finding = compare_quantities(a_quantity, b_quantity) if a_quantity and b_quantity else None
    return Place(parts, Opinion("quantity", finding, sure=True), 0, 0) if finding else None


def _measurements(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.quantity and token.quantity.has_unit]


def has_content(document: Document, index: int) -> bool:
    return bool(content_keys(document.tokens_by_element[index]))
