"""Measuring texts that are worded independently: whole, and then where each is least like the other."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from ..language.claims import plain
from ..language.document import Document, Documents
from ..places.passages import Matches, has_content, match_elements, passage_place, plain_differences, word_vectors
from ..types import OTHER, Side
from .edits import by_words
from .measured import Measured, Measurements
from .order import reversed_steps
from .phrases import PhraseJudge
from .terms import unexplained_acronym

Owned = tuple[Side, int]  # an element

_RELATED_FROM = 0.3  # below this cosine the entailment model is guessing, so it is not asked
_REJECTED = -2.0  # log-odds of entailment between whole texts, below which nothing more is read
_MOST_READ = 3  # elements: those with the least support
_COVERED = 2.5  # log-odds from which an element is no open point
_MOST_POINTS = 24
_NEAR_WORD = (0.5, 0.85)  # the cosines at which a word begins to stand for another, and does so fully


def measure_passages(documents: Documents, cosine: float, judge: PhraseJudge | None) -> Measurements:
    matches = match_elements({side: _element_vectors(document, judge) for side, document in documents.items()})
    known = _known_words(documents, judge)
    disclosed = {
        (side, index): _estimate(document, index, known[side], matches[side][index].similarity)
        for side, document in documents.items()
        for index in range(len(document.elements))
    }
    weakest = sorted(_to_be_found(documents), key=disclosed.__getitem__)
    whole = None
    entailments: dict[Owned, float] = {}
    if judge and cosine > _RELATED_FROM:
        whole = None if claim_side(documents) else _whole(documents, judge)
        if whole is None or whole[0] > _REJECTED:
            doubtful = [owned for owned in weakest[:_MOST_READ] if disclosed[owned] < _COVERED]
            entailments = _entailments(documents, matches, doubtful, judge)
    disclosed |= {owned: round((disclosed[owned] + found) / 2, 3) for owned, found in entailments.items()}
    doubtful = [owned for owned in weakest[:_MOST_POINTS] if disclosed[owned] < _COVERED] or weakest[:1]
    places = [_measured(documents, matches, owned, disclosed[owned], entailments.get(owned)) for owned in doubtful]
    places += map(by_words, plain_differences(documents, matches))
    places += reversed_steps(documents, judge) if judge else []
    support = {side: round(fmean(known[side].values() or [0.0]), 4) for side in documents}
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
    written = {side: _written_words(document) for side, document in documents.items()}
    known = {side: {key: float(key in written[OTHER[side]]) for key in written[side]} for side in documents}
    if judge is None or not all(written.values()):
        return known
    vectors = {side: judge.embedder.embed(list(words.values())) for side, words in written.items()}
    for side in documents:
        nearness = np.interp((vectors[side] @ vectors[OTHER[side]].T).max(axis=1), _NEAR_WORD, (0, 1))
        known[side] = {
            key: max(has, float(near)) for (key, has), near in zip(known[side].items(), nearness, strict=True)
        }
    return known


def _written_words(document: Document) -> dict[str, str]:
    return {token.key: document.written(token).lower() for token in document.tokens if token.role == "content"}


def _estimate(document: Document, index: int, known: dict[str, float], similarity: float) -> float:
    """The log-odds that the other text has this element, from its words and its closest counterpart."""
    support = fmean([known[key] for key in document.wordings[index] if key in known] or [1.0])
    return round(6 * support + 6 * similarity - 7, 3)


def _whole(documents: Documents, judge: PhraseJudge) -> list[float] | None:
    """None when together they are longer than the model can read at once."""
    shorter, longer = sorted((plain(document.text) for document in documents.values()), key=len)
    if not judge.entailer.fits(longer, shorter):
        return None
    found = judge.entails([(longer, shorter)])
    return found + judge.entails([(shorter, longer)]) if found[0] > _REJECTED else found


def _entailments(documents: Documents, matches: Matches, asked: list[Owned], judge: PhraseJudge) -> dict[Owned, float]:
    """Each element is read against the closest few of the other text, in their own order."""
    pairs = []
    for side, index in asked:
        closest = (documents[OTHER[side]].element_text(other) for other in sorted(matches[side][index].indices))
        pairs.append((plain(" ".join(closest)), plain(documents[side].element_text(index))))
    return dict(zip(asked, judge.entails(pairs), strict=True))


def _measured(
    documents: Documents, matches: Matches, owned: Owned, log_odds: float, entailment: float | None
) -> Measured:
    side, index = owned
    place = passage_place(documents, matches, side, index)
    found = Measured(place, log_odds, place.opinion.finding, matches[side][index].similarity, entailment)
    return replace(found, term=unexplained_acronym(documents, place))
