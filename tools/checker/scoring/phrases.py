"""Judging whether two phrases mean the same: alone, in their sentences, or given what the literature says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...models.encoders import Embedder, Entailer
from ...text import shorten

Phrases = tuple[str, str]

_PASSAGES = 2
_PASSAGE_WORDS = 60


@dataclass(frozen=True)
class Entailment:
    """The log-odds that the first phrase entails the second, the reverse, and that they contradict each other."""

    forward: float
    backward: float
    contradiction: float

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

    def entails(self, pairs: Sequence[Phrases]) -> list[float]:
        """The log-odds that each premise entails its hypothesis."""
        return self.entailer.infer(pairs)[:, 0].round(3).tolist() if pairs else []

    def both_ways(self, pairs: Sequence[Phrases], background: str = "") -> list[Entailment]:
        """The `background` is put before every premise."""
        if not pairs:
            return []
        ordered = [ordering for first, second in pairs for ordering in ((first, second), (second, first))]
        scores = self.entailer.infer([(f"{background} {premise}".strip(), claim) for premise, claim in ordered]).round(
            3
        )
        return [
            Entailment(float(forward[0]), float(backward[0]), float(max(forward[1], backward[1])))
            for forward, backward in zip(scores[::2], scores[1::2], strict=True)
        ]

    def informed(self, term: str, other: str, passages: Sequence[str]) -> float:
        """The log-odds that `other` means what `term` does, given sentences about the term."""
        background = " ".join(shorten(passage, _PASSAGE_WORDS) for passage in passages[:_PASSAGES])
        entailment = self.both_ways([(statement(term), statement(other))], background)[0]
        similarity = self.similarities([(f"{term}. {background}".strip(), other)])[0]
        return round(float(np.clip(0.4 * entailment.forward + 8 * (similarity - 0.4), -4, 4)), 3)


def statement(phrase: str) -> str:
    """A phrase as a sentence, which is what an entailment model is trained on."""
    return f"It uses {phrase}."
