"""Finding where two texts differ, with quotes that are spans of the texts and so verbatim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from ..text import Span, keywords, shorten, words
from .entailment import NEAR_COPY
from ..text import QUOTE_WORDS
from .types import OTHER, Element, Side

_COUNTERPART = 0.45  # the similarity below which an element has nothing to match it
_CONTEXT = 4


@dataclass(frozen=True)
class Gap:
    """`changed` holds the words that differ, when the two elements are near copies."""

    quotes: dict[Side, str | None]
    changed: dict[Side, str] | None
    covered: bool  # the other text entails it all the same


def find_gaps(texts: dict[Side, str], elements: Sequence[Element], limit: int) -> list[Gap]:
    """The least covered elements first. Each pair of elements is reported once."""
    by_id = {element["id"]: element for element in elements}
    gaps: list[Gap] = []
    used: set[str] = set()
    for element in sorted(elements, key=lambda element: (element["entailment"], -element["contradiction"])):
        if element["id"] in used or len(gaps) == limit:
            continue
        side, match = element["side"], by_id.get(element["match"] or "")
        own = texts[side][element["start"] : element["end"]]
        other = texts[OTHER[side]][match["start"] : match["end"]] if match else ""
        covered = element["entailment"] > 0
        if match and (changes := _changes(own, other)) is not None:
            used.add(match["id"])
            for mine, theirs in changes[: limit - len(gaps)]:
                quotes: dict[Side, str | None] = {side: _around(own, mine), OTHER[side]: _around(other, theirs)}
                gaps.append(Gap(quotes, {side: _words(own, mine), OTHER[side]: _words(other, theirs)}, covered))
        elif not covered:
            paired = (
                match and match["id"] not in used and match["entailment"] <= 0 and element["similarity"] >= _COUNTERPART
            )
            used.update([match["id"]] if match and paired else [])
            quotes = {
                side: _densest(own, texts[OTHER[side]]),
                OTHER[side]: _densest(other, texts[side]) if paired else None,
            }
            gaps.append(Gap(quotes, None, covered))
        used.add(element["id"])
    return gaps


def _tokens(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\S+", text))


def _changes(one: str, other: str) -> list[tuple[Span, Span]] | None:
    """The ranges of words that differ between near copies, those with most new keywords first. Else None."""
    left, right = ([" ".join(words(token[0])) for token in _tokens(text)] for text in (one, other))
    matcher = SequenceMatcher(None, left, right, autojunk=False)
    if matcher.ratio() < NEAR_COPY:
        return None
    ranges: list[tuple[Span, Span]] = []
    for tag, i, j, k, m in matcher.get_opcodes():
        if tag != "equal":
            if ranges and i - ranges[-1][0][1] <= 2 and max(j - ranges[-1][0][0], m - ranges[-1][1][0]) <= QUOTE_WORDS:
                (i, _), (k, _) = ranges.pop()
            ranges.append(((i, j), (k, m)))
    changes = {}  # a term replaced throughout is one change
    for mine, theirs in ranges:
        differing = frozenset(keywords(" ".join(left[slice(*mine)]))) ^ frozenset(
            keywords(" ".join(right[slice(*theirs)]))
        )
        negation = {"not", "no", "without", "before", "after"} & (set(left[slice(*mine)]) ^ set(right[slice(*theirs)]))
        if differing or negation or re.search(r"\d", " ".join(left[slice(*mine)] + right[slice(*theirs)])):
            changes.setdefault(differing | negation, (mine, theirs))
    return [changes[key] for key in sorted(changes, key=lambda key: -len(key))]


def _words(text: str, span: Span) -> str:
    tokens = _tokens(text)[slice(*span)]
    return text[tokens[0].start() : tokens[-1].end()].strip(".,;:") if tokens else ""


def _around(text: str, span: Span) -> str:
    room = min(_CONTEXT, max(QUOTE_WORDS - (span[1] - span[0]), 0) // 2)
    return shorten(_words(text, (max(span[0] - room, 0), span[1] + room)) or text, QUOTE_WORDS)


def _densest(text: str, other: str) -> str:
    """The stretch of `text` with the most keywords that `other` lacks."""
    known = set(keywords(other))
    new = [bool(set(keywords(token[0])) - known) for token in _tokens(text)]
    start = max(range(max(len(new) - QUOTE_WORDS + 1, 1)), key=lambda i: sum(new[i : i + QUOTE_WORDS]))
    return _words(text, (start, start + QUOTE_WORDS)) or shorten(text, QUOTE_WORDS)
