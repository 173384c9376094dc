"""What code can tell where the same words stand in another order: who does what to whom, and what comes first."""

import re
from collections import Counter
from collections.abc import Sequence

from ...text import keywords
from ..language.document import Document, Documents
from ..language.quantities import AT_LEAST_ONE
from ..language.tokens import Token, are_on_two_scales
from ..types import OTHER
from .alignment import Change
from .place import Opinion, content_keys

RELATIONS = {"more": 1, "less": -1, "before": 1, "then": 1, "after": -1}  # "X more than Y" is "Y less than X"
_IN_SEQUENCE = re.compile(r"\b(?:then|next|subsequently|afterwards?|finally|in (?:this|that|the following) order)\b")
PREPOSITIONS = frozenset({"to", "from", "by", "on", "in", "at", "with", "for", "via"})
# Relations that may hold both ways: if X is coupled to Y, then Y is coupled to X.
_MUTUAL = frozenset(
    keywords("""abut adjacent aligned associated attached bonded coaxial combined communication concentric connected
    contact coupled different engaged equal joined linked meshed mixed opposite orthogonal paired parallel
    perpendicular spaced""")
)
_PAIRS_BY_POSITION = re.compile(r"\b(?:respectively|ratio)\b")
_REACH = 4  # tokens: how far outside a change the word that relates its two halves may stand


def judge_arrangement(documents: Documents, change: Change) -> Opinion | None:
    """None unless the change is a rearrangement whose meaning is plain."""
    first, second = (documents[side].tokens[change[side].start : change[side].stop] for side in documents)
    if content_keys(first) == content_keys(second):
        return _exchanged_values(documents, change, first, second)
    if Counter(content_keys(first)) != Counter(content_keys(second)):
        return None
    if _same_elements(documents, change):
        is_fixed = any(_fixes_order(documents[side], change[side]) for side in documents)
        return Opinion("order", "differs" if is_fixed else "same", sure=True)
    return _across_a_relation(documents, change) or _exchange(documents, change, first, second)


def _values(tokens: Sequence[Token]) -> list[str]:
    """The keys of the quantities, less "at least one", which says no more than "a"."""
    return [token.key for token in tokens if token.quantity and token.quantity != AT_LEAST_ONE]


def _surroundings(documents: Documents, change: Change) -> list[Token]:
    """The tokens just before and just after the change, in the first text."""
    side, document = next(iter(documents.items()))
    start, stop = change[side].start, change[side].stop
    return document.tokens[max(start - _REACH, 0) : start] + document.tokens[stop : stop + _REACH]


def _exchanged_values(
    documents: Documents, change: Change, first: Sequence[Token], second: Sequence[Token]
) -> Opinion | None:
    """The words stay and the values change places, as in "10% zinc and 90% tin" and "90% zinc and 10% tin"."""
    first_values, second_values = ([token.key for token in tokens if token.quantity] for tokens in (first, second))
    if first_values == second_values or Counter(first_values) != Counter(second_values):
        return None
    positions = [index for index, token in enumerate(first) if token.quantity]
    between = first[positions[0] : positions[-1]]
    around = [*first[: positions[0]], *first[positions[-1] :], *_surroundings(documents, change)]
    # "A 5 mm pin and a 9 mm pin" is a list of like things, which may stand in any order.
    are_unlike = not set(content_keys(between)) <= set(content_keys(around))
    stand_alike = [token.role for token in first] == [token.role for token in second]
    return Opinion("quantity", "differs", sure=are_unlike and stand_alike)


def _elements(document: Document, stretch: range) -> range:
    first = document.element_at(document.tokens[stretch.start].start)
    return range(first, document.element_at(document.tokens[stretch.stop - 1].start) + 1)


def _same_elements(documents: Documents, change: Change) -> bool:
    """Whether whole elements have changed places, and nothing else."""
    return all(
        document.wordings[index] in documents[OTHER[side]].known_wordings
        for side, document in documents.items()
        for index in _elements(document, change[side])
    )


def _fixes_order(document: Document, stretch: range) -> bool:
    """Steps may be done in any order, unless the text says otherwise."""
    return any(_IN_SEQUENCE.search(document.element_text(index)) for index in (0, *_elements(document, stretch)))


def _across_a_relation(documents: Documents, change: Change) -> Opinion | None:
    """Exchanging the two sides of "more" or "before" reverses it, and so does using its opposite."""
    first, second = (
        documents[side].tokens[max(change[side].start - _REACH, 0) : change[side].stop + _REACH] for side in documents
    )
    first_relation = _only_relation(first)
    second_relation = _only_relation(second)
    if first_relation is None or second_relation is None:
        return None
    keys = [first[first_relation].key, second[second_relation].key]
    in_time = {key in ("before", "then", "after") for key in keys}
    moves = _leaning(first, first_relation)
    moves.subtract(_leaning(second, second_relation))
    have_crossed = min(moves.values()) <= -2 and max(moves.values()) >= 2
    if len(in_time) > 1 or not have_crossed or _negations(first) != _negations(second):
        return None
    if are_on_two_scales([first[first_relation], second[second_relation]]):
        return None
    is_reversed = RELATIONS[keys[0]] == RELATIONS[keys[1]]
    return Opinion("order" if True in in_time else "comparison", "differs" if is_reversed else "same", sure=True)


def _only_relation(tokens: Sequence[Token]) -> int | None:
    found = [index for index, token in enumerate(tokens) if token.key in RELATIONS]
    return found[0] if len(found) == 1 else None


def _leaning(tokens: Sequence[Token], relation: int) -> Counter[str]:
    """How much more often each word stands before the relation than after it."""
    lean = Counter(content_keys(tokens[:relation]))
    lean.subtract(content_keys(tokens[relation:]))
    return lean


def _negations(tokens: Sequence[Token]) -> int:
    return sum(token.key == "not" for token in tokens)


def _exchange(documents: Documents, change: Change, first: Sequence[Token], second: Sequence[Token]) -> Opinion | None:
    """Two phrases have changed places around words that stay, as in "X drives Y" and "Y drives X"."""
    cut = _exchanged_at([token.key for token in first], [token.key for token in second])
    if cut is None:
        return None
    left = first[: cut.start]
    middle = first[cut.start : cut.stop]
    right = first[cut.stop :]
    if left[0].key in PREPOSITIONS and right[0].key in PREPOSITIONS:  # each phrase took its role with it
        return Opinion("arrangement", "same", sure=True)
    text = next(iter(documents.values())).text
    between = text[left[-1].end : right[0].start]
    if re.search(r"[,;]|\b(?:and|or)\b", between):
        return None if content_keys(middle) else _reordered_list(documents, change, middle)
    if _MUTUAL & set(content_keys(middle)):
        return None
    if between.strip() == "of" or (not content_keys(middle) and not {token.key for token in middle} & PREPOSITIONS):
        return None
    return Opinion("roles", "differs", sure=True)


def _reordered_list(documents: Documents, change: Change, middle: Sequence[Token]) -> Opinion | None:
    """The members of a list may stand in any order, unless they leave their values behind."""
    if not set(_values(middle)) <= set(_values(_surroundings(documents, change))):
        return Opinion("quantity", "differs", sure=True)
    side, document = next(iter(documents.items()))
    if any(_PAIRS_BY_POSITION.search(document.element_text(index)) for index in _elements(document, change[side])):
        return None
    return Opinion("arrangement", "same", sure=True)


def _exchanged_at(first: list[str], second: list[str]) -> range | None:
    """The longest middle M for which `first` is X M Y and `second` is Y M X."""
    if len(first) != len(second):
        return None
    lefts = [size for size in range(1, len(first)) if first[:size] == second[-size:]]
    rights = [size for size in range(1, len(first)) if first[-size:] == second[:size]]
    middles = [
        range(left, len(first) - right)
        for left in lefts
        for right in rights
        if left + right < len(first) and first[left:-right] == second[right:-left]
    ]
    return max(middles, key=len, default=None)
