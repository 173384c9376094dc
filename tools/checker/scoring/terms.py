"""Terms of art: the words of a place that are worth looking up, as the encoders may not know them."""

import re
from collections.abc import Callable

from ..language.document import Document, Documents
from ..places.place import Part, Place
from ..types import OTHER, Side
from .measured import Term

Pieces = Callable[[str], int]  # how many pieces a tokenizer needs for a word: the more, the rarer

_ACRONYM = re.compile(r"(?=\w*[A-Z]\w*[A-Z])[A-Za-z0-9]{2,10}")
_RARE_FROM = 4  # pieces
_TERM_WORDS = 4
_NOT_A_NOUN = ("ed", "ly")


def unexplained_acronym(documents: Documents, place: Place) -> Term | None:
    """An acronym that neither text spells out, and that only one of them uses."""
    for side, part in place.parts.items():
        for token in part.tokens:
            if _ACRONYM.fullmatch(token.key) and token.key not in documents[OTHER[side]].vocabulary:
                return Term(documents[side].written(token), side, opaque=True)
    return None


def replaced_term(documents: Documents, place: Place, pieces: Pieces) -> Term | None:
    """Where one name stands in the place of another: an acronym, a rare word, or the shorter of two compounds."""
    if place.opinion.kind not in ("wording", "preamble") or not all(part.content for part in place.parts.values()):
        return None
    words = {side: documents[side].quote(part.words) for side, part in place.parts.items()}
    names: list[Side] = [side for side, part in place.parts.items() if _is_name(documents[side], part)]
    acronym = unexplained_acronym(documents, place)
    if acronym and acronym.side in names:
        return acronym
    rare: list[Side] = [side for side in names if max(map(pieces, re.findall(r"\w+", words[side]))) >= _RARE_FROM]
    compounds: list[Side] = [side for side in names if len(place.parts[side].content) > 1]
    if candidates := rare or compounds:
        side = min(candidates, key=lambda side: (len(place.parts[side].content), len(words[side])))
        return Term(words[side], side, opaque=False)
    return None


def _is_name(document: Document, part: Part) -> bool:
    """A few words with no grammar between them."""
    written = document.quote(part.words)
    is_plain = all(token.role == "content" for token in part.tokens) and not re.search(
        r"[,;.]|\b(?:an?|the)\s", written
    )
    return is_plain and len(written.split()) <= _TERM_WORDS and not written.endswith(_NOT_A_NOUN)
