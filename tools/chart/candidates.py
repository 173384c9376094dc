"""Finding the sentences of a reference that come closest to a limitation."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .index import ReferenceIndex, Sentence
from .limitations import Limitation
from .terms import DECIDING, LIGHT
from .values import Fit, check_values, values_in

_MINOR = 0.5  # the weight of a light word, or of one that an earlier limitation brought in
_DECIDING = 1.0  # and of "not" and "only", however often the reference has them
_WORTH_ADDING = 0.1  # the share of a limitation that a second sentence must bring
_NEARBY = 3  # passages
_IN_ANOTHER_PASSAGE = 0.7  # what a second sentence counts for there, against 1 in the first one's own
_SHORTLIST = 12
_PROMISING = 1.15  # a candidate whose coverage plus twice its cosine is under this hardly ever discloses
# What counts in a sentence's rank, besides the share of the limitation's words that it has.
_MEANING = 0.6
_PHRASING = 0.2
_VALUES = 0.3
_EMBODIMENT = 0.15
_WORTH_OF_FIT: dict[Fit, float] = {"within": 1, "overlaps": 0.5, "broader": 0.5, "outside": 0.5, "unstated": 0}


@dataclass(frozen=True)
class Candidate:
    """One sentence, or two that complete each other, the more telling first.

    `coverage` is the weighted share of the limitation's terms that they have, and `phrasing` the share of its pairs
    of neighbouring terms.
    """

    sentences: tuple[Sentence, ...]
    coverage: float
    phrasing: float
    cosine: float

    @property
    def first(self) -> Sentence:
        return self.sentences[0]

    @property
    def is_promising(self) -> bool:
        return self.coverage + 2 * self.cosine >= _PROMISING

    @property
    def keys(self) -> frozenset[str]:
        return self.sentences[0].keys | self.sentences[-1].keys

    @property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return self.sentences[0].pairs | self.sentences[-1].pairs

    @property
    def premise(self) -> str:
        return " ".join(sentence.text for sentence in sorted(self.sentences, key=lambda sentence: sentence.number))


class Search:
    """One limitation, or one query, against every sentence of a reference."""

    def __init__(self, limitation: Limitation, index: ReferenceIndex) -> None:
        self.limitation = limitation
        self.index = index
        self.terms = index.glossary.terms(limitation.text)
        self.values = values_in(limitation.text, index.glossary)
        self.weights = self._weights()
        self.pairs = frozenset(pairwise(token.key for token in self.terms))
        self._cosines = index.cosines(limitation.statement)
        self._scores = np.array([self._score(sentence) for sentence in index.sentences])
        self._ranked = [index.sentences[i] for i in np.argsort(-self._scores, kind="stable")]

    @property
    def best_passage(self) -> int:
        return next((sentence for sentence in self._ranked if sentence.in_description), self._ranked[0]).passage

    @property
    def best_score(self) -> float:
        return float(self._scores.max())

    def share(self, keys: Collection[str]) -> float:
        """The share of the limitation's terms, by weight, that are among `keys`."""
        return sum(weight for key, weight in self.weights.items() if key in keys)

    def lacking(self, keys: Collection[str]) -> list[str]:
        """The limitation's words, as it writes them, whose keys are not among `keys`."""
        spans = dict.fromkeys((term.start, term.end) for term in self.terms if term.key not in keys)
        return list(dict.fromkeys(self.limitation.text[start:end] for start, end in spans))

    def absent_words(self) -> list[str]:
        """The limitation's words that the reference has nowhere, light words aside."""
        return self.lacking({*self.index.vocabulary, *LIGHT})

    def candidates(self, count: int, embodiment: Sequence[int] = ()) -> list[Candidate]:
        """The description's best sentences and its nearest in meaning, then the best of the abstract and the claims.

        `embodiment` holds the best passages of the claim's limitations, and sentences near those gain.
        """
        described = [sentence for sentence in self._ranked if sentence.in_description]
        others = [sentence for sentence in self._ranked if not sentence.in_description]
        first = self._best_of(described, count, embodiment)
        nearest = max(described, key=lambda sentence: self._cosines[sentence.number], default=None)
        if nearest and not any(nearest.text in candidate.premise for candidate in first):
            first.append(self.candidate(nearest))
        return first + self._best_of(others, max(count - len(first), 1), embodiment)

    def candidate(self, *sentences: Sentence) -> Candidate:
        return Candidate(
            sentences,
            coverage=self.share(sentences[0].keys | sentences[-1].keys),
            phrasing=self._phrasing(sentences[0].pairs | sentences[-1].pairs),
            cosine=max(float(self._cosines[sentence.number]) for sentence in sentences),
        )

    def _best_of(self, ranked: Sequence[Sentence], count: int, embodiment: Sequence[int]) -> list[Candidate]:
        chosen: list[Candidate] = []
        for sentence in sorted(ranked[:_SHORTLIST], key=lambda sentence: -self._rank(sentence, embodiment)):
            if len(chosen) == count:
                break
            candidate = self._completed(sentence)
            if not any(candidate.first.text in other.premise for other in chosen):
                chosen.append(candidate)
        return chosen

    def _weights(self) -> Mapping[str, float]:
        earlier = {token.key for token in self.index.glossary.terms(self.limitation.earlier)}
        minor = earlier | LIGHT
        weights = {term.key: self.index.rarity(term.key) * (_MINOR if term.key in minor else 1) for term in self.terms}
        weights |= {key: _DECIDING for key in DECIDING if key in weights}
        total = sum(weights.values())
        return {key: weight / total for key, weight in weights.items()}

    def _score(self, sentence: Sentence) -> float:
        meaning = _MEANING * self._cosines[sentence.number]
        return self.share(sentence.keys) + meaning + _PHRASING * self._phrasing(sentence.pairs)

    def _rank(self, sentence: Sentence, embodiment: Sequence[int]) -> float:
        near = [abs(sentence.passage - passage) <= _NEARBY for passage in embodiment]
        checks = check_values(self.values, values_in(sentence.text, self.index.glossary)) if self.values else []
        fits = [_WORTH_OF_FIT[check.fit] for check in checks]
        return (
            self._scores[sentence.number]
            + _EMBODIMENT * sum(near) / max(len(near), 1)
            + _VALUES * sum(fits) / max(len(fits), 1)
        )

    def _phrasing(self, pairs: frozenset[tuple[str, str]]) -> float:
        return len(self.pairs & pairs) / len(self.pairs) if self.pairs else 0.0

    def _completed(self, first: Sentence) -> Candidate:
        """With the sentence nearby that brings most of what it lacks. If that one says much more, it leads."""
        nearby = self.index.around(first, _NEARBY)

        def worth(other: Sentence) -> float:
            closeness = 1 if other.passage == first.passage else _IN_ANOTHER_PASSAGE
            return closeness * self.share(other.keys - first.keys) * (1 + self._scores[other.number])

        second = max(nearby, key=lambda other: (worth(other), -abs(other.number - first.number)))
        if self.share(second.keys - first.keys) < _WORTH_ADDING:
            return self.candidate(first)
        if self.share(second.keys) > self.share(first.keys) + _WORTH_ADDING:
            return self._completed(second)
        return self.candidate(first, second)
