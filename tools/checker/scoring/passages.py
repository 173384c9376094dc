"""Measuring texts that are worded independently: whole, and then where each is least like the other."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from ..language.claims import plain
from ..language.document import Document, Documents
from ..places.passages import Matches, has_content, match_elements, passage_place, plain_differences, word_vectors
from ..signals import RELATED_FROM
from ..types import OTHER, Finding, Side
from .edits import by_words
from .measured import Measured, Measurements, Term
from .order import reversed_steps
from .phrases import PhraseJudge
from .terms import jargon, unexplained_acronym

Owned = tuple[Side, int]  # an element

_REJECTED = -2.0  # log-odds of entailment between whole texts, below which nothing more is read
_MOST_READ = 4  # elements: those with the least support
_WHOLE_PREMISE = 220  # words
_JARGON_FROM = 0.45  # the cosine from which a term of art could be all that hides a likeness
_PAIRED_FROM = 0.5  # similarity
_COVERED = 2.5  # log-odds from which an element is no open point
_MOST_POINTS = 24
_NEAR_WORD = (0.5, 0.85)  # the cosines at which a word begins to stand for another, and does so fully


def measure_passages(documents: Documents, cosine: float, judge: PhraseJudge | None) -> Measurements:
    matches = match_elements({side: _element_vectors(document, judge) for side, document in documents.items()})
    known = _known_words(documents, judge)
    estimates = _estimates(documents, matches, known)
    weakest = sorted(_to_be_found(documents), key=estimates.__getitem__)
    doubtful = [owned for owned in weakest[:_MOST_POINTS] if estimates[owned] < _COVERED] or weakest[:1]

    whole = _whole(documents, judge) if judge and cosine > RELATED_FROM else None
    entailments: dict[Owned, float] = {}
    if judge and cosine > RELATED_FROM and min(whole or [0.0]) > _REJECTED:
        entailments = _entailments(documents, matches, doubtful[:_MOST_READ], judge)
    disclosed = _corrected(estimates, entailments)

    may_hide = cosine > _JARGON_FROM and max(whole or [0.0]) > _REJECTED
    term = jargon(documents, judge) if judge and may_hide and not claim_side(documents) else None
    places = [
        _measured(documents, matches, owned, disclosed[owned], entailments.get(owned), term) for owned in doubtful
    ]
    places = _paired(places)
    places += map(by_words, plain_differences(documents, matches))
    places += reversed_steps(documents, judge) if judge else []
    support: dict[Side, float] = {side: round(fmean(known[side].values() or [0.0]), 4) for side in documents}
    return Measurements(places, matches, support, whole, disclosed)


def claim_side(documents: Documents) -> Side | None:
    """The claim, when the other text is not one."""
    claims: list[Side] = [side for side, document in documents.items() if document.claim]
    return claims[0] if len(claims) == 1 else None


def _to_be_found(documents: Documents) -> list[Owned]:
    """Beside a claim, an abstract may say more, so only the claim's elements are looked for."""
    claim = claim_side(documents)
    every: list[Owned] = [
        (side, index)
        for side, document in documents.items()
        for index in range(len(document.elements))
        if claim in (None, side)
    ]
    return [(side, index) for side, index in every if has_content(documents[side], index)] or every


def _element_vectors(document: Document, judge: PhraseJudge | None) -> np.ndarray:
    if judge is None:
        return word_vectors(document)
    return judge.embedder.embed([plain(document.quote(span)) for span in document.elements])


def _known_words(documents: Documents, judge: PhraseJudge | None) -> dict[Side, dict[str, float]]:
    """For each content word of each text, from 0 to 1, how nearly the other text has it."""
    written: dict[Side, dict[str, str]] = {side: _written_words(document) for side, document in documents.items()}
    nearness = {side: np.zeros(len(words)) for side, words in written.items()}
    if judge and all(written.values()):
        first, second = written
        cosines = np.inner(*(judge.embedder.embed(list(words.values())) for words in written.values()))
        nearness[first] = np.interp(cosines.max(axis=1), _NEAR_WORD, (0, 1))
        nearness[second] = np.interp(cosines.max(axis=0), _NEAR_WORD, (0, 1))
    return {
        side: {
            key: 1.0 if key in written[OTHER[side]] else float(near)
            for key, near in zip(words, nearness[side], strict=True)
        }
        for side, words in written.items()
    }


def _written_words(document: Document) -> dict[str, str]:
    return {token.key: document.written(token).lower() for token in document.tokens if token.role == "content"}


def _estimates(documents: Documents, matches: Matches, known: dict[Side, dict[str, float]]) -> dict[Owned, float]:
    """The log-odds that the other text has each element, from its words and its closest counterpart."""
    estimates: dict[Owned, float] = {}
    for side, document in documents.items():
        for index, wording in enumerate(document.wordings):
            support = fmean([known[side][key] for key in wording if key in known[side]] or [1.0])
            estimates[side, index] = round(6 * support + 6 * matches[side][index].similarity - 7, 3)
    return estimates


def _corrected(estimates: dict[Owned, float], entailments: dict[Owned, float]) -> dict[Owned, float]:
    """Where the entailment model finds the weakest elements better than their words suggest, so are the others."""
    read = {owned: 0.4 * estimates[owned] + 0.6 * entailment for owned, entailment in entailments.items()}
    gain = max(fmean([read[owned] - estimates[owned] for owned in read] or [0.0]), 0.0)
    return {owned: round(read.get(owned, estimate + gain), 3) for owned, estimate in estimates.items()}


def _whole(documents: Documents, judge: PhraseJudge) -> list[float] | None:
    """None beside a claim, which has detail that its own abstract lacks, and if the model cannot read both at once."""
    shorter, longer = sorted((plain(document.text) for document in documents.values()), key=len)
    if claim_side(documents) or not judge.entailer.fits(longer, shorter):
        return None
    found = judge.entails([(longer, shorter)])
    return found + judge.entails([(shorter, longer)]) if found[0] > _REJECTED else found


def _entailments(documents: Documents, matches: Matches, asked: list[Owned], judge: PhraseJudge) -> dict[Owned, float]:
    pairs = [
        (_premise(documents, matches, owned), plain(documents[owned[0]].element_text(owned[1]))) for owned in asked
    ]
    return dict(zip(asked, judge.entails(pairs), strict=True))


def _premise(documents: Documents, matches: Matches, owned: Owned) -> str:
    """All of the other text if it may be a rewording, which can put anything anywhere. Else its closest elements."""
    side, index = owned
    other = documents[OTHER[side]]
    if not claim_side(documents) and len(other.text.split()) <= _WHOLE_PREMISE:
        return plain(other.text)
    return plain(" ".join(map(other.element_text, sorted(matches[side][index].indices))))


def _measured(
    documents: Documents, matches: Matches, owned: Owned, log_odds: float, entailment: float | None, term: Term | None
) -> Measured:
    """`term` is for a place that has no term of its own."""
    side, index = owned
    place = passage_place(documents, matches, side, index)
    term = unexplained_acronym(documents, place) or term
    return Measured(place, log_odds, place.opinion.finding, matches[side][index].similarity, entailment, term)


def _paired(places: list[Measured]) -> list[Measured]:
    """Two elements that are each other's counterpart are one point, which is as weak as the weaker of them."""
    paired: dict[tuple[int, int, Finding | None], Measured] = {}
    for found in sorted(places, key=lambda found: found.log_odds):
        parts = found.place.parts
        key = (parts["a"].element, parts["b"].element, None if found.similarity >= _PAIRED_FROM else found.lean)
        weaker = paired.setdefault(key, found)
        if weaker is not found and found.log_odds < 0:
            paired[key] = replace(weaker, lean="differs")
    return list(paired.values())
