"""Steps that two independently worded claims put in opposite orders."""

from dataclasses import dataclass
from itertools import pairwise, product

from ..language.document import Document, Documents
from ..language.tokens import Token
from ..places.passages import whole_element
from ..places.place import Opinion, Part, Place, content_keys
from ..types import Side
from .measured import Measured
from .phrases import PhraseJudge

_SUSPECTED = -0.6  # log-odds: enough to rule out "same", and not enough for "different"
_ALIKE = 0.3
_MARGIN = 0.15
_MOST_SEQUENCES = 8


@dataclass(frozen=True)
class Steps:
    """Two steps whose order a claim fixes, each by the words that the other does not have."""

    earlier: str
    later: str
    element: int


def reversed_steps(documents: Documents, judge: PhraseJudge) -> list[Measured]:
    """Where the earlier step of one claim is more like the later step of the other, and the reverse."""
    (first_side, first), (second_side, second) = documents.items()
    found = []
    for one, other in product(_sequences(first), _sequences(second)):
        similarities = judge.similarities(list(product((one.earlier, one.later), (other.earlier, other.later))))
        crossed = similarities[1:3]
        straight = similarities[::3]
        if min(crossed) > _ALIKE and sum(crossed) > sum(straight) + _MARGIN:
            parts: dict[Side, Part] = {
                first_side: whole_element(first, one.element),
                second_side: whole_element(second, other.element),
            }
            found.append(Measured(Place(parts, Opinion("order", "differs"), 0, 0), _SUSPECTED, "differs", min(crossed)))
    return found


def _sequences(document: Document) -> list[Steps]:
    """A step comes after the one before it if it says "then", or works on its result, as in "the compressed file"."""
    sequences = []
    for index, (before, after) in enumerate(pairwise(document.tokens_by_element if document.claim else []), start=1):
        verbs = {token.key for token in before if document.written(token).endswith("ing")}
        results = [token for token in after if token.key in verbs and document.written(token).endswith("ed")]
        if results or any(token.key == "then" for token in after):
            rest = [token for token in after if token not in results]
            sequences.append(Steps(_own_words(document, before, rest), _own_words(document, rest, before), index))
    return sequences[:_MOST_SEQUENCES]


def _own_words(document: Document, tokens: list[Token], others: list[Token]) -> str:
    own = set(content_keys(tokens)) - set(content_keys(others))
    return " ".join(document.written(token) for token in tokens if token.key in own)
