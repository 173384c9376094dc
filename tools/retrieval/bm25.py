"""Keyword ranking with BM25."""

import warnings
from collections.abc import Sequence

import numpy as np
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from rank_bm25 import BM25Plus

from ..text import keywords


class KeywordIndex:
    def __init__(self, texts: Sequence[str]) -> None:
        # Okapi's weights are zero or negative in a small collection, such as a folder of two notes. These never are.
        self._bm25 = BM25Plus([keywords(text) or [""] for text in texts], delta=0)

    def scores(self, query: str) -> np.ndarray:
        """One score a text: 1 for the best, and 0 for a text that has none of the query's keywords."""
        scores = self._bm25.get_scores(keywords(query))
        return scores / scores.max() if scores.max() > 0 else scores

    def retriever(self, documents: list[Document], limit: int) -> BaseRetriever:
        """`documents` are those whose texts were indexed, in their order."""
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            from langchain_community.retrievers.bm25 import BM25Retriever

        return BM25Retriever(vectorizer=self._bm25, docs=documents, k=limit, preprocess_func=keywords)
