"""Judging whether two phrases mean the same: alone, in their sentences, or given what the literature says."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...models.encoders import Embedder, Entailer
from ...text import shorten

Phrases = tuple[str, str]

_PASSAGES = 2
_PASSAGE_WORDS = 60
_SUREST = 3.0  # log-odds

# Logistic fits of entailment and similarity, on terms beside their plain meanings and beside neighbouring techniques.
_INFORMED = (0.6, 8.5, -0.5)
_UNINFORMED = (0.4, 3.9, 0.1)


@dataclass(frozen=True)
class Entailment:
    """The log-odds that the first phrase entails the second, and the reverse."""

    forward: float
    backward: float

    @property
    def lower(self) -> float:
        return min(self.forward, self.backward)


@dataclass(frozen=True)
class PhraseJudge:
    embedder: Embedder
    entailer: Entailer

    def similarities(self, pairs: Sequence[Phrases]) -> list[float]:
        if not pairs:
            return []
        vectors = self.embedder.embed([phrase for pair in pairs for phrase in pair])
        return (vectors[::2] * vectors[1::2]).sum(axis=1).astype(float).round(4).tolist()

    def pieces(self, word: str) -> int:
        """How many the embedder's small vocabulary needs for the word: the more, the rarer."""
        return len(self.embedder.token_spans(word))

    def knows(self, word: str) -> bool:
        """Whether the entailment model's large vocabulary has the word whole, as it has most technical words."""
        return len(self.entailer.token_spans(word)) == 1

    def entails(self, pairs: Sequence[Phrases]) -> list[float]:
        """The log-odds that each premise entails its hypothesis."""
        return self.entailer.infer(pairs)[:, 0].round(3).tolist() if pairs else []

    def both_ways(self, pairs: Sequence[Phrases]) -> list[Entailment]:
        scores = self.entails([ordering for pair in pairs for ordering in (pair, (pair[1], pair[0]))])
        return list(map(Entailment, scores[::2], scores[1::2]))

    def informed(self, term: str, other: str, passages: Sequence[str]) -> float:
        """The log-odds that `other` means what `term` does, given sentences about the term."""
        background = " ".join(shorten(passage, _PASSAGE_WORDS) for passage in passages[:_PASSAGES])
        entailment = self.entails([(f"{background} {statement(term)}".strip(), statement(other))])[0]
        similarity = self.similarities([(f"{term}. {background}".strip(), other)])[0]
        per_entailment, per_similarity, intercept = _INFORMED if background else _UNINFORMED
        log_odds = per_entailment * entailment + per_similarity * similarity + intercept
        return round(min(max(log_odds, -_SUREST), _SUREST), 3)


def statement(phrase: str) -> str:
    """A phrase as a sentence, which is what an entailment model is trained on."""
    return f"It uses {phrase}."
