"""A reference, sentence by sentence, to be searched by meaning and by words.

Its vectors go into a Chroma collection in memory, which is dropped afterwards. None of it reaches a disk or server.
"""

import math
import re
import secrets
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..models.encoders import Embedder
from ..patents.passages import Passage
from ..retrieval.clients import in_memory
from ..text import Span, sentence_spans, trimmed
from .terms import Glossary
from .types import Quote

_MOST_WORDS = 90  # in a sentence; a longer one is cut at its clauses
_CLAUSE_ENDS = (re.compile(r"[;:]\s"), re.compile(r",\s"), re.compile(r"\s"))
_NEAREST = 40
_BATCH = 1000


@dataclass(frozen=True)
class Sentence:
    """`number` is its place in the reference, and `passage` the place of the passage that holds it."""

    number: int
    passage: int
    in_description: bool
    span: Span
    text: str
    keys: frozenset[str]
    pairs: frozenset[tuple[str, str]]  # of terms that follow each other


_Nearest = Callable[[str], dict[int, float]]  # from a query to the cosines of some sentences, by their numbers


class ReferenceIndex:
    """Make one with `indexed`."""

    def __init__(
        self, passages: Sequence[Passage], sentences: Sequence[Sentence], glossary: Glossary, nearest: _Nearest
    ) -> None:
        self.passages = passages
        self.sentences = sentences
        self.glossary = glossary
        self._nearest = nearest
        self._counts = Counter(key for sentence in sentences for key in sentence.keys)

    def cosines(self, query: str) -> np.ndarray:
        """The query's cosine with each sentence. Those that are not among the nearest get the lowest of those."""
        nearest = self._nearest(query)
        lowest = min(nearest.values())
        return np.array([nearest.get(sentence.number, lowest) for sentence in self.sentences])

    def quotes(self, sentences: Sequence[Sentence]) -> list[Quote]:
        """A quote for each sentence, or a single one for two that follow each other."""
        first = min(sentences, key=lambda sentence: sentence.number)
        last = max(sentences, key=lambda sentence: sentence.number)
        if first.passage == last.passage and last.number - first.number == 1:
            return [self._quote(first, last)]
        return [self._quote(sentence, sentence) for sentence in sentences]

    def in_context(self, sentence: Sentence) -> Quote:
        """With the sentence before it and the one after, as far as they are in its passage."""
        around = self.sentences[max(sentence.number - 1, 0) : sentence.number + 2]
        kept = [other for other in around if other.passage == sentence.passage]
        return self._quote(kept[0], kept[-1])

    def around(self, sentence: Sentence, passages: int) -> list[Sentence]:
        """The sentences of its passage, and of that many passages on either side. A claim stands alone."""
        if not sentence.in_description:
            return [other for other in self.sentences if other.passage == sentence.passage]
        return [
            other
            for other in self.sentences
            if other.in_description and abs(other.passage - sentence.passage) <= passages
        ]

    def joins(self, one: str, other: str) -> bool:
        """Whether any sentence has both terms."""
        return any(one in sentence.keys and other in sentence.keys for sentence in self.sentences)

    @property
    def vocabulary(self) -> Collection[str]:
        return self._counts.keys()

    def rarity(self, key: str) -> float:
        """From 1, for a word that the reference lacks, down to about 0.3 for one that it uses everywhere."""
        return 1 - 0.7 * math.log1p(self._counts[key]) / math.log(len(self.sentences) + 20)

    def _quote(self, first: Sentence, last: Sentence) -> Quote:
        passage = self.passages[first.passage]
        return Quote(text=passage.text[first.span[0] : last.span[1]], where=passage.where)


@contextmanager
def indexed(passages: Sequence[Passage], claims: str, embedder: Embedder) -> Iterator[ReferenceIndex]:
    """`claims` is read for the acronyms that it spells out."""
    glossary = Glossary.of(claims, *(passage.text for passage in passages))
    sentences = _sentences(passages, glossary)
    client = in_memory()
    name = f"reference-{secrets.token_hex(8)}"
    hnsw = {"space": "cosine", "ef_search": 400, "num_threads": 1}
    collection = client.create_collection(name, configuration={"hnsw": hnsw}, embedding_function=None)

    def nearest(query: str) -> dict[int, float]:
        count = min(_NEAREST, len(sentences))
        found = collection.query(query_embeddings=embedder.embed([query]), n_results=count, include=["distances"])
        distances = zip(found["ids"][0], found["distances"][0], strict=True)
        return {int(number): round(1 - distance, 4) for number, distance in distances}

    try:
        for start in range(0, len(sentences), _BATCH):
            batch = sentences[start : start + _BATCH]
            vectors = embedder.embed([sentence.text for sentence in batch])
            collection.add(ids=[str(sentence.number) for sentence in batch], embeddings=vectors)
        yield ReferenceIndex(passages, sentences, glossary, nearest)
    finally:
        client.delete_collection(name)


def _sentences(passages: Sequence[Passage], glossary: Glossary) -> list[Sentence]:
    sentences: list[Sentence] = []
    for place, passage in enumerate(passages):
        for whole in sentence_spans(passage.text):
            for start, end in _short_enough(passage.text, whole):
                text = passage.text[start:end]
                keys = [token.key for token in glossary.terms(text)]
                sentence = Sentence(
                    number=len(sentences),
                    passage=place,
                    in_description=not passage.where.startswith(("abstract", "claim")),
                    span=(start, end),
                    text=text,
                    keys=frozenset(keys),
                    pairs=frozenset(pairwise(keys)),
                )
                sentences.append(sentence)
    return sentences


def _short_enough(text: str, span: Span) -> list[Span]:
    """Halved, again and again, at the strongest stop near its middle."""
    start, end = span
    if len(text[start:end].split()) <= _MOST_WORDS:
        return [span]
    margin = (end - start) // 5
    for stop in _CLAUSE_ENDS:
        if cuts := [found.end() for found in stop.finditer(text, start + margin, end - margin)]:
            cut = min(cuts, key=lambda cut: abs(2 * cut - start - end))
            return _short_enough(text, trimmed(text, start, cut)) + _short_enough(text, trimmed(text, cut, end))
    return [span]
