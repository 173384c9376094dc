"""Aligning two texts token by token, in time that grows with their length."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

from ..language.document import Document, Documents
from ..types import Side
from .place import content_keys

Change = dict[Side, range]  # the tokens of each text that stand in the same place

_WINDOW = 700  # tokens. The alignment does not recover from an insertion that is longer
_REPETITIVE = 12  # uses of each word in a window, above which a full search is too slow
_EDITED_FROM = 0.5  # the share of content words that are aligned
_RUN = 2  # shorter matches are too often chance to count toward that share


def align(documents: Documents) -> list[Change] | None:
    """Every stretch in which the texts differ. None if they are worded too differently to align."""
    (first_side, first), (second_side, second) = documents.items()
    matches = list(_matches(_meanings(first), _meanings(second)))
    if not _is_edit(first, second, matches):
        return None
    changes: list[Change] = []
    previous = Match(0, 0, 0)
    for match in [*matches, Match(len(first.tokens), len(second.tokens), 0)]:
        change: Change = {
            first_side: range(previous.a + previous.size, match.a),
            second_side: range(previous.b + previous.size, match.b),
        }
        if any(change.values()):
            changes.append(change)
        previous = match
    return changes


def joined(first: Change, last: Change) -> Change:
    """Both changes, and all that lies between them."""
    return {side: range(first[side].start, last[side].stop) for side in first}


def _meanings(document: Document) -> list[str]:
    return [f"{token.key} {token.sense}" for token in document.tokens]


def _matches(first: Sequence[str], second: Sequence[str]) -> Iterator[Match]:
    """A window at a time. The next starts after the last match that began in the first half of this one."""
    i = j = 0
    while i < len(first) and j < len(second):
        window = second[j : j + _WINDOW]
        is_repetitive = len(window) > _REPETITIVE * len(set(window))
        matcher = SequenceMatcher(None, first[i : i + _WINDOW], window, autojunk=is_repetitive)
        found = matcher.get_matching_blocks()[:-1]
        is_last = max(len(first) - i, len(second) - j) <= _WINDOW
        kept = [match for match in found if is_last or max(match.a, match.b) < _WINDOW // 2] or found[:1]
        yield from (Match(i + match.a, j + match.b, match.size) for match in kept)
        if is_last:
            return
        i += kept[-1].a + kept[-1].size if kept else _WINDOW
        j += kept[-1].b + kept[-1].size if kept else _WINDOW


def _is_edit(first: Document, second: Document, matches: Sequence[Match]) -> bool:
    """Whether much of the texts is aligned, or nearly all of the shorter one, or they have the same words."""
    runs = (first.tokens[match.a : match.a + match.size] for match in matches if match.size >= _RUN)
    aligned = sum(len(content_keys(run)) for run in runs)
    counts = [Counter(content_keys(document.tokens)) for document in (first, second)]
    shorter, longer = sorted(count.total() for count in counts)
    is_extended = aligned >= 0.9 * shorter and aligned >= 0.25 * longer
    is_rearranged = (counts[0] & counts[1]).total() >= 0.9 * longer
    return 2 * aligned >= _EDITED_FROM * (shorter + longer) or is_extended or is_rearranged
