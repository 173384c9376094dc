"""Steps that two independently worded texts put in opposite orders."""

from dataclasses import dataclass
from itertools import pairwise, product

from ..language.document import Document, Documents
from ..places.passages import whole_element
from ..places.place import Opinion, Place
from .measured import Measured
from .phrases import PhraseJudge

_SUSPECTED = -0.6  # log-odds: enough to rule out "same", and not enough for "different"
_ALIKE = 0.45
_MARGIN = 0.15
_MOST_SEQUENCES = 8


@dataclass(frozen=True)
class Steps:
    """Two steps whose order the text fixes, each without the word that refers to the other."""

    earlier: str
    later: str
    element: int


def reversed_steps(documents: Documents, judge: PhraseJudge) -> list[Measured]:
    """Where the earlier step of one text is more like the later step of the other, and the reverse."""
    (first_side, first), (second_side, second) = documents.items()
    found = []
    for one, other in product(_sequences(first), _sequences(second)):
        similarities = judge.similarities(list(product((one.earlier, one.later), (other.earlier, other.later))))
        crossed = similarities[1:3]
        straight = similarities[::3]
        if min(crossed) > _ALIKE and sum(crossed) > sum(straight) + _MARGIN:
            parts = {first_side: whole_element(first, one.element), second_side: whole_element(second, other.element)}
            found.append(Measured(Place(parts, Opinion("order", "differs"), 0, 0), _SUSPECTED, "differs", min(crossed)))
    return found


def _sequences(document: Document) -> list[Steps]:
    """A step comes after the one before it if it says "then", or works on its result, as in "the compressed file"."""
    sequences = []
    for index, (before, tokens) in enumerate(pairwise(document.tokens_by_element), start=1):
        verbs = {token.key for token in before if not document.written(token).endswith("ed")}
        links = (
            token
            for token in tokens
            if token.key == "then" or (token.key in verbs and document.written(token).endswith("ed"))
        )
        if link := next(links, None):
            start, end = document.elements[index]
            later = document.text[start : link.start] + document.text[link.end : end].lstrip()
            sequences.append(Steps(document.element_text(index - 1), later, index))
    return sequences[:_MOST_SEQUENCES]
