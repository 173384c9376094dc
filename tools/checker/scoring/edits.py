"""Measuring an edit: the encoders read only the words that differ, with a few on either side."""

from collections.abc import Sequence
from dataclasses import replace

from ..language.document import Documents
from ..places.alignment import Change
from ..places.edits import edited_places
from ..places.passages import match_elements, word_vectors
from ..places.place import Place
from ..types import NARROWER, OTHER, Finding, Side
from .measured import Measured, Measurements
from .phrases import Entailment, PhraseJudge
from .terms import replaced_term

SETTLED = 4.0  # the log-odds of what code has settled

_MOST_READ = 16  # places: the largest, so that the entailment model's cost has a bound
_LONGEST_READ = 70  # tokens
_FEW = 2  # places
_ARRANGED = 1.0  # the most log-odds for words that have moved: the entailment model often overlooks that they have
_CLEARLY = 2.0  # log-odds of entailment, for one side to be called the narrower


def measure_edit(documents: Documents, changes: Sequence[Change], judge: PhraseJudge | None) -> Measurements:
    places = edited_places(documents, changes)
    measured = [by_words(place) for place in places]
    if judge:
        doubtful = [index for index, place in enumerate(places) if not place.opinion.sure]
        largest = sorted(doubtful, key=lambda index: -places[index].size)[:_MOST_READ]
        for index, read in zip(largest, _read(documents, [places[index] for index in largest], judge), strict=True):
            measured[index] = read
    matches = match_elements({side: word_vectors(document) for side, document in documents.items()})
    return Measurements(measured, matches, {side: _shared_words(documents, side) for side in documents})


def by_words(place: Place) -> Measured:
    """What code has settled, or else a guess from how much differs."""
    if place.opinion.sure:
        return Measured(place, SETTLED if place.opinion.finding == "same" else -SETTLED, place.opinion.finding)
    return Measured(place, max(1.0 - 0.5 * place.size, -SETTLED), place.opinion.finding)


def _shared_words(documents: Documents, side: Side) -> float:
    own = documents[side].vocabulary
    return round(len(own & documents[OTHER[side]].vocabulary) / max(len(own), 1), 4)


def _read(documents: Documents, places: Sequence[Place], judge: PhraseJudge) -> list[Measured]:
    first, second = documents
    words = [(_quote(documents, place, first), _quote(documents, place, second)) for place in places]
    contexts = [(_context(documents, place, first), _context(documents, place, second)) for place in places]
    short = [pair for pair, place in zip(contexts, places, strict=True) if _is_short(place)]
    entailments = dict(zip(short, judge.both_ways(short), strict=True))
    measured = []
    for place, context, similarity in zip(places, contexts, judge.similarities(words), strict=True):
        found = replace(by_words(place), similarity=similarity)
        if entailment := entailments.get(context):
            found = replace(
                found,
                log_odds=_log_odds(place, entailment, similarity),
                lean=_lean(place, entailment, first),
                entailment=entailment.lower,
                term=replaced_term(documents, place, judge, is_decisive=len(places) <= _FEW),
            )
        measured.append(found)
    return measured


def _quote(documents: Documents, place: Place, side: Side) -> str:
    return " ".join(documents[side].quote(place.parts[side].words).split())


def _context(documents: Documents, place: Place, side: Side) -> str:
    return " ".join(documents[side].quote(place.parts[side].context).split())


def _is_short(place: Place) -> bool:
    return all(len(part.tokens) <= _LONGEST_READ for part in place.parts.values())


def _log_odds(place: Place, entailment: Entailment, similarity: float) -> float:
    log_odds = 0.6 * entailment.lower + 2.5 * (similarity - 0.5) - 0.15 * place.new_words + 0.5
    shared = set.intersection(*(set(part.content) for part in place.parts.values()))
    return round(min(log_odds, _ARRANGED) if len(shared) > 2 or not place.size else log_odds, 3)


def _lean(place: Place, entailment: Entailment, first: Side) -> Finding:
    """Of two wordings, one that entails the other and is not entailed by it is the narrower."""
    if place.opinion.finding != "differs" or place.opinion.kind not in ("wording", "preamble"):
        return place.opinion.finding
    if entailment.forward > _CLEARLY and entailment.backward < 0:
        return NARROWER[first]
    return NARROWER[OTHER[first]] if entailment.backward > _CLEARLY and entailment.forward < 0 else "differs"
