"""The checker: how far each element of one text is covered by the other, from entailment and similarity."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..storage.cache import RunCache
from ..models.encoders import Embedder, Entailer
from ..text import shared_words, words
from .background import Background
from .elements import plain, split_elements
from .types import OTHER, SIDES, Element, CheckerScores, Side

VERBATIM = (7.0, -8.0)  # the log-odds of entailment and contradiction given to words that the other text repeats
UNRELATED = (-6.0, -3.0)  # and to words that nothing in the other text resembles
RELATED_FROM = 0.25  # below this cosine the entailment model is guessing, so it is not asked
NEAR_COPY = 0.5
_PREMISE_ELEMENTS = 3


@dataclass(frozen=True)
class Checker:
    embedder: Embedder
    entailer: Entailer
    memo: RunCache

    def read(self, a: str, b: str, background: Background | None = None) -> CheckerScores:
        """Compare two texts, with what has been learned about their terms. Swapping them only swaps the result."""
        background = background or Background()
        texts: dict[Side, str] = {"a": a, "b": b}
        spans = {side: split_elements(texts[side]) for side in SIDES}
        parts: dict[Side, list[str]] = {
            side: [background.explain(plain(texts[side][i:j])) for i, j in spans[side]] for side in SIDES
        }
        wholes: dict[Side, str] = {side: background.explain(plain(texts[side])) for side in SIDES}
        cosine, similarity = self._similarities(wholes, parts)

        elements: list[Element] = []
        asked: dict[int, tuple[str, str]] = {}
        for side in SIDES:
            other = OTHER[side]
            for i, (start, end) in enumerate(spans[side]):
                ranked = np.argsort(-similarity[side][i], kind="stable").tolist()
                closeness = float(similarity[side][i][ranked[0]])
                repeated = f" {' '.join(words(parts[side][i]))} " in f" {' '.join(words(wholes[other]))} "
                related = min(cosine, closeness) > RELATED_FROM
                if related and not repeated:
                    premise = _premise(parts[side][i], parts[other], ranked)
                    asked[len(elements)] = (" ".join([premise, *background.about(other, ranked)]), parts[side][i])
                entailment, contradiction = VERBATIM if repeated else UNRELATED
                elements.append(
                    Element(
                        id=f"{side}{i + 1}",
                        side=side,
                        start=start,
                        end=end,
                        match=f"{other}{ranked[0] + 1}" if related or repeated else None,
                        near_copy=shared_words(parts[side][i], parts[other][ranked[0]]) > NEAR_COPY,
                        similarity=closeness,
                        entailment=entailment,
                        contradiction=contradiction,
                    )
                )
        for i, (entailment, contradiction) in zip(asked, self._infer(list(asked.values())), strict=True):
            elements[i]["entailment"], elements[i]["contradiction"] = entailment, contradiction
        whole = self._whole(wholes["a"], wholes["b"]) if cosine > RELATED_FROM else [list(UNRELATED)] * 2
        return CheckerScores(cosine=cosine, whole=whole, elements=elements)

    def cosine(self, a: str, b: str) -> float:
        texts = sorted([plain(a), plain(b)])
        return self.memo.get("cosine", [self.embedder.repo, texts], lambda: float(np.dot(*self.embedder.embed(texts))))

    def _similarities(
        self, wholes: dict[Side, str], parts: dict[Side, list[str]]
    ) -> tuple[float, dict[Side, np.ndarray]]:
        first, second = sorted(SIDES, key=wholes.__getitem__)

        def compute() -> tuple[float, list]:
            vectors = self.embedder.embed([wholes[first], wholes[second], *parts[first], *parts[second]])
            split = 2 + len(parts[first])
            return float(vectors[0] @ vectors[1]), (vectors[2:split] @ vectors[split:].T).round(4).tolist()

        key = [self.embedder.repo, wholes[first], wholes[second], parts[first], parts[second]]
        cosine, matrix = self.memo.get("similarity", key, compute)
        return cosine, {first: np.array(matrix), second: np.array(matrix).T}

    def _infer(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        unique = sorted(set(pairs))
        if not unique:
            return []
        found = self.memo.get("entailment", [self.entailer.repo, unique], lambda: self._entail(unique))
        return [found[unique.index(pair)] for pair in pairs]

    def _whole(self, a: str, b: str) -> list[list[float]] | None:
        """A read against B, then B against A. None when together they are longer than the model can read uncut."""
        pairs = sorted([(b, a), (a, b)])

        def compute() -> list[list[float]] | None:
            fits = len(self.entailer.token_spans(f"{a} {b}")) + 3 <= self.entailer.max_tokens
            return self._entail(pairs) if fits else None

        found = self.memo.get("whole", [self.entailer.repo, pairs], compute)
        return found and [found[pairs.index(pair)] for pair in ((b, a), (a, b))]

    def _entail(self, pairs: Sequence[tuple[str, str]]) -> list[list[float]]:
        return self.entailer.infer(pairs).round(3).tolist()


def _premise(element: str, others: Sequence[str], ranked: Sequence[int]) -> str:
    """An element's near copy if it has one, so that a few changed words stand out; else its closest few, in order."""
    closest = others[ranked[0]]
    if shared_words(element, closest) > 0.6 and len(closest) >= 0.8 * len(element):
        return closest
    return " ".join(others[i] for i in sorted(ranked[:_PREMISE_ELEMENTS]))
