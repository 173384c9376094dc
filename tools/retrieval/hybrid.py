"""Finding the passages that answer a question, among given papers only."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..models.encoders import Reranker
from .chroma import Index, chunks
from .bm25 import KeywordIndex
from ..text import sentence_spans, shorten

TOP = 3
_SHORTLIST = 8
_FUSION = 20  # the constant of reciprocal rank fusion
_EXCERPT_WORDS = 70


@dataclass(frozen=True)
class Hit:
    paper: int  # a position in the texts that were searched
    text: str
    score: float


def by_cosine(index: Index, question: str, texts: Sequence[str]) -> list[Hit]:
    """The paper's way: whole chunks, by cosine alone."""
    found = sorted(index.nearest(question, texts).items(), key=lambda item: (-item[1], item[0]))
    return [Hit(paper, chunks(texts[paper])[number], score) for (paper, number), score in found[:TOP]]


def hybrid(index: Index, reranker: Reranker, question: str, texts: Sequence[str]) -> list[Hit]:
    """Vectors and keywords each rank the chunks; the best are cut down to a few sentences, and those are reranked."""
    pieces = {(paper, n): chunk for paper, text in enumerate(texts) for n, chunk in enumerate(chunks(text))}
    matched = dict(zip(pieces, KeywordIndex(list(pieces.values())).scores(question), strict=True))
    fused: dict[tuple[int, int], float] = {}
    for scores in (index.nearest(question, texts), {key: score for key, score in matched.items() if score > 0}):
        for rank, key in enumerate(sorted(scores, key=lambda key: (-scores[key], key))):
            fused[key] = fused.get(key, 0.0) + 1 / (_FUSION + rank)
    shortlist = sorted(fused, key=lambda key: (-fused[key], key))[:_SHORTLIST]
    excerpts = {
        excerpt(question, pieces[key], whole=len(texts[key[0]]) == len(pieces[key])): key[0] for key in shortlist
    }
    scores = reranker.score(question, list(excerpts))
    hits = [Hit(paper, text, round(float(s), 3)) for (text, paper), s in zip(excerpts.items(), scores, strict=True)]
    return sorted(hits, key=lambda hit: -hit.score)[:TOP]


def excerpt(question: str, chunk: str, *, whole: bool) -> str:
    """The chunk's sentence that matches best, with those after it as far as they fit. Verbatim."""
    spans = sentence_spans(chunk) or [(0, len(chunk))]
    scores = KeywordIndex([chunk[start:end] for start, end in spans]).scores(question)
    for i, (start, end) in enumerate(spans):
        cut_or_heading = chunk[start:end].startswith("#") or (not whole and i in (0, len(spans) - 1))
        scores[i] = scores[i] * 0.3 - 0.01 if cut_or_heading else scores[i]
    # A definition tends to come before the other mentions, so the earliest of the good sentences wins.
    first = int(np.argmax(scores >= scores.max() - 0.25 * abs(scores.max())))
    start, end = spans[first]
    for _, further in spans[first + 1 : first + 3]:
        if len(chunk[start:further].split()) <= _EXCERPT_WORDS and "\n\n" not in chunk[end:further]:
            end = further
    return shorten(chunk[start:end], _EXCERPT_WORDS)
