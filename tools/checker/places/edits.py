"""The places where one text is an edit of the other, each cut down to the words that differ."""

from collections import Counter
from collections.abc import Sequence

from ..language.document import Document, Documents, is_recast
from ..language.tokens import Token
from ..types import OTHER, Side
from .alignment import Change, joined
from .arrangement import RELATIONS, judge_arrangement
from .place import Part, Place, content_keys
from .rules import judge_change

_CONTEXT = 5  # tokens on either side
_MOVED_WITHIN = 60  # tokens: how far words may move and still be seen as moved
_LONGEST_MOVE = 6  # changes
_LIMITATION = 8  # content words


def edited_places(documents: Documents, changes: Sequence[Change]) -> list[Place]:
    """A change that is made several times is one place."""
    places: dict[tuple[tuple[str, ...], ...], Place] = {}
    for change in _merged(documents, _with_moves_joined(documents, changes)):
        if place := _place(documents, change):
            places.setdefault(tuple(tuple(part.keys) for part in place.parts.values()), place)
    return list(places.values())


def _tokens(documents: Documents, change: Change, side: Side) -> list[Token]:
    return documents[side].tokens[change[side].start : change[side].stop]


def _surplus(documents: Documents, change: Change) -> dict[Side, Counter[str]]:
    """The content words that each text has more often than the other, in this change."""
    counts = {side: Counter(content_keys(_tokens(documents, change, side))) for side in documents}
    return {side: counts[side] - counts[OTHER[side]] for side in documents}


def _with_moves_joined(documents: Documents, changes: Sequence[Change]) -> list[Change]:
    """Words that leave one place and turn up in another are one change."""
    result = []
    start = 0
    while start < len(changes):
        end = _end_of_move(documents, changes, start)
        result.append(joined(changes[start], changes[end]))
        start = end + 1
    return result


def _end_of_move(documents: Documents, changes: Sequence[Change], start: int) -> int:
    """The change that best makes up for the words of the one at `start`, or `start` itself if none does."""
    best = start
    unpaired = left = _unpaired(documents, changes[start])
    for end in range(start + 1, min(start + _LONGEST_MOVE, len(changes))):
        together = joined(changes[start], changes[end])
        if not left or min(map(len, together.values())) > _MOVED_WITHIN:
            break
        rest = _unpaired(documents, together)
        if rest < left and rest <= max(unpaired // 3, 1) + _unpaired(documents, changes[end]) // 3:
            best = end
            left = rest
    return best


def _unpaired(documents: Documents, change: Change) -> int:
    """How many of the change's words, grammar aside, are in one text only."""
    first, second = (Counter(filter(None, map(_identity, _tokens(documents, change, side)))) for side in documents)
    return (first - second).total() + (second - first).total()


def _identity(token: Token) -> str | None:
    """A relation that turns into its opposite has not gone."""
    if token.role == "grammar":
        return None
    return "relation" if token.key in RELATIONS else token.key


def _merged(documents: Documents, changes: Sequence[Change]) -> list[Change]:
    """Changes of wording with hardly anything between them are one."""
    merged: list[Change] = []
    for change in changes:
        if merged and _are_adjacent(documents, merged[-1], change):
            merged[-1] = joined(merged[-1], change)
        else:
            merged.append(change)
    return merged


def _are_adjacent(documents: Documents, first: Change, second: Change) -> bool:
    side, document = next(iter(documents.items()))
    between = document.tokens[first[side].stop : second[side].start]
    if len(between) > 2 or len(content_keys(between)) > 1:
        return False
    for side, document in documents.items():
        tokens = _tokens(documents, joined(first, second), side)
        if any(token.role in ("quantity", "symbol") for token in tokens):
            return False
        if (
            first[side]
            and second[side]
            and document.element_at(tokens[0].start) != document.element_at(tokens[-1].start)
        ):
            return False
    return True


def _place(documents: Documents, change: Change) -> Place | None:
    """None where only grammar differs."""
    parts: dict[Side, Part] = {side: _part(document, change[side]) for side, document in documents.items()}
    surplus = _surplus(documents, change)
    size = sum(words.total() for words in surplus.values())
    new_words = sum(word not in documents[OTHER[side]].vocabulary for side in documents for word in surplus[side])
    opinion = judge_arrangement(documents, change) or judge_change(documents, parts, surplus)
    if opinion is None:
        return None
    is_addition = sum(map(bool, surplus.values())) == 1
    is_restated = is_addition and not opinion.sure and not new_words and size < _LIMITATION
    if is_restated and is_recast(*documents.values()):  # a system names again what does each step of the method
        return None
    return Place(parts, opinion, size, new_words)


def _part(document: Document, stretch: range) -> Part:
    """The tokens of the stretch, with a few on either side as their context."""
    tokens = document.tokens[stretch.start : stretch.stop]
    around = document.tokens[max(stretch.start - _CONTEXT, 0) : stretch.stop + _CONTEXT]
    if not around:
        return Part((0, 0), document.elements[0], 0, [])
    if tokens:
        words = (tokens[0].start, tokens[-1].end)
        element = document.element_at(tokens[len(tokens) // 2].start)
    else:
        before = document.tokens[max(stretch.start - 1, 0)]
        words = (before.end, before.end)
        element = document.element_at(before.start)
    return Part(words, (around[0].start, around[-1].end), element, tokens)
