"""Reading a pair: the open points, and all that was measured at them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..models.encoders import Embedder, Entailer
from ..storage.cache import RunCache
from .calibration import sigmoid
from .language.claims import pair_kind, plain
from .language.document import Documents, is_recast, prepare
from .limits import outside_fit
from .places.alignment import align
from .scoring.edits import measure_edit
from .scoring.measured import Measured, Measurements
from .scoring.passages import claim_side, measure_passages
from .scoring.phrases import PhraseJudge
from .types import OTHER, SIDES, Element, Evidence, Point, Reading, Side
from .wording import describe

VERBATIM = 7.0  # the log-odds of entailment given to an element that the other text repeats

_METHOD = 7  # part of every cache key: raise it when the same texts would get another reading
_MATCH_FROM = 0.25  # similarity
_NEAR_COPY_FROM = 0.8


@dataclass(frozen=True)
class Checker:
    """Whatever it computes is cached whole, so that a replay loads no encoder."""

    embedder: Embedder
    entailer: Entailer
    cache: RunCache

    def read(self, a: str, b: str) -> Reading:
        """Compare two texts. Swapping them only mirrors the result."""
        return self.cache.get("reading", self._key(a, b), lambda: _read(a, b, self._judge))

    def reread(self, point: Point, passages: Sequence[str]) -> float:
        """The log-odds that the point's two phrases mean the same, given sentences about its term."""
        words = {"a": point["a_words"], "b": point["b_words"]}
        side = point["term_side"] or min(SIDES, key=lambda side: (len(words[side]), words[side]))
        term = words[side]
        other = words[OTHER[side]]
        return self.cache.get(
            "rereading", self._key(term, other, *passages), lambda: self._judge.informed(term, other, passages)
        )

    def cosine(self, a: str, b: str) -> float:
        return self.cache.get(
            "cosine", [self.embedder.repo, sorted([plain(a), plain(b)])], lambda: _cosine(a, b, self._judge)
        )

    @property
    def _judge(self) -> PhraseJudge:
        return PhraseJudge(self.embedder, self.entailer)

    def _key(self, *texts: str) -> list[object]:
        return [_METHOD, self.embedder.repo, self.entailer.repo, *texts]


def read_words(a: str, b: str) -> Reading:
    """A reading by words alone. It names differences, and no calibration holds for it."""
    return _read(a, b, None)


def _cosine(a: str, b: str, judge: PhraseJudge) -> float:
    first, second = sorted([plain(a), plain(b)])
    return judge.similarities([(first, second)])[0]


def _read(a: str, b: str, judge: PhraseJudge | None) -> Reading:
    documents = prepare(a, b)
    cosine = _cosine(a, b, judge) if judge else 0.0
    changes = None if claim_side(documents) else align(documents)
    if changes is None:
        measurements = measure_passages(documents, cosine, judge)
    else:
        measurements = measure_edit(documents, changes, judge)
    first = next(iter(documents))
    in_order = sorted(measurements.places, key=lambda measured: measured.place.parts[first].words)
    places = {f"d{number}": measured for number, measured in enumerate(in_order, start=1)}
    return Reading(
        kind=pair_kind(a, b),
        edited=changes is not None,
        recast=is_recast(*documents.values()),
        encoders=[judge.embedder.name, judge.entailer.repo] if judge else None,
        cosine=cosine,
        whole=measurements.whole,
        support={side: measurements.support[side] for side in SIDES},
        claim_side=claim_side(documents),
        elements=[element for side in SIDES for element in _elements(documents, measurements, side)],
        points=[_point(documents, name, measured) for name, measured in places.items()],
        evidence={name: _evidence(measured) for name, measured in places.items()},
        outside=outside_fit(a, b),
        cautions=_cautions(documents),
    )


def _elements(documents: Documents, measurements: Measurements, side: Side) -> list[Element]:
    """In an edit, an element is disclosed until one of its points says otherwise."""
    elements = []
    for index, ((start, end), closest) in enumerate(
        zip(documents[side].elements, measurements.matches[side], strict=True)
    ):
        entailment = measurements.disclosed.get((side, index), VERBATIM)
        elements.append(
            Element(
                id=f"{side}{index + 1}",
                side=side,
                start=start,
                end=end,
                match=f"{OTHER[side]}{closest.indices[0] + 1}" if closest.similarity >= _MATCH_FROM else None,
                near_copy=closest.similarity >= _NEAR_COPY_FROM,
                similarity=closest.similarity,
                entailment=entailment,
                contradiction=-VERBATIM,
            )
        )
    return elements


def _point(documents: Documents, name: str, measured: Measured) -> Point:
    place = measured.place
    shown: list[Side] = [side for side in SIDES if _has_a_say(measured, side)]
    words = {side: documents[side].quote(place.parts[side].words) if side in shown else "" for side in SIDES}
    quotes = {side: documents[side].quote(place.parts[side].context) for side in shown}
    elements = {side: f"{side}{place.parts[side].element + 1}" for side in shown}
    term = measured.term
    point = Point(
        id=name,
        kind=place.opinion.kind,
        a_quote=quotes.get("a"),
        b_quote=quotes.get("b"),
        a_words=words["a"],
        b_words=words["b"],
        a_element=elements.get("a"),
        b_element=elements.get("b"),
        term=term.text if term else None,
        term_side=term.side if term else None,
        finding=place.opinion.finding if place.opinion.sure else "unclear",
        p_same=round(sigmoid(measured.log_odds), 4),
        settled_by="code" if place.opinion.sure else None,
        note="",
    )
    point["note"] = describe(point)
    return point


def _has_a_say(measured: Measured, side: Side) -> bool:
    """A text has no quote at a limitation that it lacks, or at a passage that nothing in it resembles."""
    place = measured.place
    if place.opinion.kind == "unmatched":
        return bool(place.parts[side].content)
    is_counterpart = place.opinion.kind == "passage" and measured.lean != f"{side}_narrower"
    return not is_counterpart or measured.similarity >= _MATCH_FROM


def _evidence(measured: Measured) -> Evidence:
    return Evidence(
        log_odds=measured.log_odds,
        lean=measured.lean,
        entailment=measured.entailment,
        similarity=measured.similarity,
        size=measured.place.size,
        new_words=measured.place.new_words,
        unread=bool(measured.term and measured.term.opaque),
    )


def _cautions(documents: Documents) -> list[str]:
    return [
        f"{side.upper()} is a dependent claim, and its parent is missing. Put the parent claim's text before it."
        for side in SIDES
        if (claim := documents[side].claim) and claim.is_dependent
    ]
