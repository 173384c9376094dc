"""Keyword ranking with BM25."""

import math
from collections.abc import Sequence

import numpy as np
from rank_bm25 import BM25Okapi

from ..text import keywords


class _PositiveBM25(BM25Okapi):
    def _calc_idf(self, nd: dict[str, int]) -> None:
        """Lucene's weights. Okapi's are zero or negative in a small collection, such as a folder of two notes."""
        self.idf = {word: math.log(1 + (self.corpus_size - n + 0.5) / (n + 0.5)) for word, n in nd.items()}


class KeywordIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        self._bm25 = _PositiveBM25([keywords(text) or [""] for text in texts])

    def scores(self, query: str) -> np.ndarray:
        """One score a text: 1 for the best, and 0 for a text that has none of the query's keywords."""
        scores = self._bm25.get_scores(keywords(query))
        return scores / scores.max() if scores.max() > 0 else scores
