"""Terms of art: the words of a place that are worth looking up, as the encoders may not know them."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ...text import stem
from ..language.document import Document, Documents
from ..language.tokens import Token
from ..places.place import Part, Place, content_keys
from ..types import OTHER, Side
from .measured import Term
from .phrases import PhraseJudge

_ACRONYM = re.compile(r"(?=\w*[A-Z]\w*[A-Z])[A-Za-z0-9]{2,10}")
_RARE_FROM = 4  # pieces
_TERM_WORDS = 4
_NOT_A_NOUN = ("ed", "ly")
_DENSE = 0.08  # the share of a text's content words that are unexplained acronyms
_BRIEF = 20  # content words


def unexplained_acronym(documents: Documents, place: Place) -> Term | None:
    """An acronym that neither text spells out, and that only one of them uses."""
    found = (term for side, part in place.parts.items() for term in _acronyms(documents, side, part.tokens))
    return next(found, None)


def replaced_term(documents: Documents, place: Place, judge: PhraseJudge, is_decisive: bool) -> Term | None:
    """The shorter of two names that stand in the same place, if either is an acronym or a rare word.

    So is a compound with an unusual word, and any compound where the verdict hangs on the place:
    "secret sharing" is a term made of common words.
    """
    if place.opinion.kind not in ("wording", "preamble") or not all(part.content for part in place.parts.values()):
        return None
    names = [
        Term(documents[side].quote(part.words), side, opaque=False)
        for side, part in place.parts.items()
        if _is_name(documents[side], part)
    ]
    acronym = unexplained_acronym(documents, place)
    if acronym and any(name.side == acronym.side for name in names):
        return acronym
    if unknown := [name for name in names if _has_unknown_word(documents, name, judge)]:
        return replace(min(unknown, key=_length), opaque=True)
    is_rare = any(judge.pieces(word) >= _RARE_FROM for name in names for word in _words(name))
    is_compound = any(len(_words(name)) > 1 for name in names)
    unusual = [name for name in names if any(_is_unusual(word, judge) for word in _words(name))]
    if is_rare or (is_compound and (is_decisive or unusual)):
        return min(names, key=_length)
    return None


def jargon(documents: Documents, judge: PhraseJudge) -> Term | None:
    """A term on which a whole text turns: the text is dense with acronyms, or is brief and has an unusual word."""
    for side, document in documents.items():
        size = len(content_keys(document.tokens))
        acronyms = _acronyms(documents, side, document.tokens)
        if acronyms and len(set(acronyms)) >= _DENSE * size:
            return acronyms[0]
        own = map(document.written, _unshared(documents, side, document.tokens) if size <= _BRIEF else [])
        if word := next((word for word in own if _is_unusual(word, judge)), None):
            return Term(word, side, opaque=True)
    return None


def _is_unusual(word: str, judge: PhraseJudge) -> bool:
    """The tokenizer does not know it whole, and an ending is not the reason."""
    return not word.endswith(("s", "ing", *_NOT_A_NOUN)) and judge.pieces(word) > 1


def _has_unknown_word(documents: Documents, name: Term, judge: PhraseJudge) -> bool:
    """A word that neither encoder knows, and that the other text does not use."""
    own = [word for word in _words(name) if stem(word.lower()) not in documents[OTHER[name.side]].vocabulary]
    return any(word.isalpha() and _is_unusual(word, judge) and not judge.knows(word) for word in own)


def _length(name: Term) -> tuple[int, int]:
    return len(_words(name)), len(name.text)


def _unshared(documents: Documents, side: Side, tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if token.role == "content" and token.key not in documents[OTHER[side]].vocabulary]


def _acronyms(documents: Documents, side: Side, tokens: Iterable[Token]) -> list[Term]:
    unshared = _unshared(documents, side, tokens)
    return [
        Term(documents[side].written(token), side, opaque=True) for token in unshared if _ACRONYM.fullmatch(token.key)
    ]


def _words(name: Term) -> list[str]:
    return re.findall(r"\w+", name.text)


def _is_name(document: Document, part: Part) -> bool:
    """A few words with no grammar between them."""
    written = document.quote(part.words)
    has_grammar = len(part.content) < len(part.tokens) or re.search(r"[,;.]|\b(?:an?|the)\s", written)
    return not has_grammar and len(written.split()) <= _TERM_WORDS and not written.endswith(_NOT_A_NOUN)
