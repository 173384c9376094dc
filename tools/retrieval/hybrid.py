"""LangChain retrievers of the passages that answer a question, among given papers only."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from ..models.encoders import Embedder, Reranker
from ..text import sentence_spans, sentences, shorten
from .bm25 import KeywordIndex
from .chroma import Index, chunks
from .explanations import Treatment, around, term_asked_about, treatment

TOP = 3
_EXPLANATIONS = 2
_SHORTLIST = 8
_FUSION = 20  # the constant of reciprocal rank fusion
_EXCERPT_WORDS = 70
_EXCERPT_SENTENCES = 3
_NEARLY_BEST = 0.25  # a sentence within this share of the best score is as good
_SENSE_WEIGHT = 10.0  # of a cosine with the patent, beside the reranker's log-odds


@dataclass(frozen=True)
class Hit:
    paper: int  # a position in the texts that were searched
    text: str
    score: float


class ChunkRetriever(BaseRetriever):
    """Whole chunks of the papers' texts from Chroma, the nearest in meaning first.

    A document's metadata holds its `paper`, as a position in `texts`, and its `score`, a cosine.
    """

    index: Index
    texts: list[str]

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        cosines = self.index.nearest(query, self.texts)
        documents = _chunked(self.texts)
        nearest = sorted(cosines, key=lambda place: (-cosines[place], place))
        return [_scored(documents[place], documents[place].page_content, cosines[place]) for place in nearest]


class PassageRetriever(BaseRetriever):
    """A few sentences at a time, the most useful first.

    Meaning and keywords each rank the chunks. The best are cut down to their best sentences, and those are reranked.
    """

    index: Index
    reranker: Reranker
    texts: list[str]

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        documents = list(_chunked(self.texts).values())
        keywords = KeywordIndex([document.page_content for document in documents])
        matching = int((keywords.scores(query) > 0).sum())
        retrievers = [ChunkRetriever(index=self.index, texts=self.texts), keywords.retriever(documents, matching)]
        rankings = [retriever.invoke(query, {"callbacks": run_manager.get_child()}) for retriever in retrievers]

        excerpts: dict[str, Document] = {}
        for chunk in _fused(rankings)[:_SHORTLIST]:
            whole = chunk.page_content == self.texts[chunk.metadata["paper"]]
            excerpts[excerpt(query, chunk.page_content, whole=whole)] = chunk
        scores = self.reranker.score(query, list(excerpts))
        passages = [_scored(excerpts[text], text, round(float(s), 3)) for text, s in zip(excerpts, scores, strict=True)]
        return sorted(passages, key=lambda passage: -passage.metadata["score"])


class ExplanationRetriever(BaseRetriever):
    """Single sentences that explain the term which the query asks about, if it asks about one.

    A term can have several senses, so a sentence counts for more the nearer it is to the `patent`.
    """

    embedder: Embedder
    reranker: Reranker
    texts: list[str]
    patent: str

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        term = term_asked_about(query)
        found = self._explanations(term)[:_SHORTLIST] if term else []
        if not found:
            return []
        excerpts = [document.page_content for document in found]
        scores = self.reranker.score(query, excerpts)
        if self.patent:
            patent, *vectors = self.embedder.embed([self.patent, *excerpts])
            scores = scores + _SENSE_WEIGHT * np.inner(vectors, patent)
        scored = [_scored(one, one.page_content, round(float(s), 3)) for one, s in zip(found, scores, strict=True)]
        return sorted(scored, key=lambda one: (-one.metadata["treatment"], -one.metadata["score"]))

    def _explanations(self, term: str) -> list[Document]:
        """The plainest of each paper, and the plainest of those first."""
        found = []
        for paper, text in enumerate(self.texts):
            best = max(sentences(text), key=lambda sentence: treatment(term, sentence), default="")
            if (treated := treatment(term, best)) > Treatment.USES:
                metadata = {"paper": paper, "treatment": treated}
                found.append(Document(around(term, best, _EXCERPT_WORDS), metadata=metadata))
        return sorted(found, key=lambda document: -document.metadata["treatment"])


def by_cosine(index: Index, question: str, texts: Sequence[str]) -> list[Hit]:
    """The paper's way."""
    return _best(ChunkRetriever(index=index, texts=list(texts)).invoke(question))


def hybrid(index: Index, reranker: Reranker, question: str, texts: Sequence[str], patent: str = "") -> list[Hit]:
    """The agent's way. Up to two explanations come first, and then the passages that do not repeat them."""
    explainer = ExplanationRetriever(embedder=index.embedder, reranker=reranker, texts=list(texts), patent=patent)
    explanations = explainer.invoke(question)[:_EXPLANATIONS]
    passages = PassageRetriever(index=index, reranker=reranker, texts=list(texts)).invoke(question)
    others = [one for one in passages if not any(told.page_content in one.page_content for told in explanations)]
    return _best([*explanations, *others])


def excerpt(question: str, chunk: str, *, whole: bool) -> str:
    """The chunk's sentence that matches best, with those after it as far as they fit. Verbatim."""
    spans = sentence_spans(chunk) or [(0, len(chunk))]
    scores = KeywordIndex([chunk[start:end] for start, end in spans]).scores(question)
    for i, (start, _) in enumerate(spans):
        may_be_cut = not whole and i in (0, len(spans) - 1)
        is_heading = chunk.startswith("#", start)
        if may_be_cut or is_heading:
            scores[i] = scores[i] * 0.3 - 0.01  # less a little, so that it also loses a tie at zero
    # A definition tends to come before the other mentions, so the earliest of the good sentences wins.
    good_enough = scores.max() - _NEARLY_BEST * abs(scores.max())
    first = next(i for i, score in enumerate(scores) if score >= good_enough)
    start, end = spans[first]
    for _, further in spans[first + 1 : first + _EXCERPT_SENTENCES]:
        if len(chunk[start:further].split()) <= _EXCERPT_WORDS and "\n\n" not in chunk[end:further]:
            end = further
    return shorten(chunk[start:end], _EXCERPT_WORDS)


def _chunked(texts: Sequence[str]) -> dict[tuple[int, int], Document]:
    """By the paper's position and the chunk's number."""
    return {
        (paper, number): Document(chunk, id=f"{paper}:{number}", metadata={"paper": paper})
        for paper, text in enumerate(texts)
        for number, chunk in enumerate(chunks(text))
    }


def _scored(chunk: Document, text: str, score: float) -> Document:
    return Document(text, id=chunk.id, metadata={**chunk.metadata, "score": score})


def _fused(rankings: Sequence[list[Document]]) -> list[Document]:
    documents = {document.id: document for ranking in rankings for document in ranking}
    scores: dict[str | None, float] = defaultdict(float)
    for ranking in rankings:
        for rank, document in enumerate(ranking):
            scores[document.id] += 1 / (_FUSION + rank)
    return sorted(documents.values(), key=lambda document: -scores[document.id])


def _best(documents: Sequence[Document]) -> list[Hit]:
    return [Hit(found.metadata["paper"], found.page_content, found.metadata["score"]) for found in documents[:TOP]]
