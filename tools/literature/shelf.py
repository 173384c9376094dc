"""The papers that a run has found: fetched, indexed and searched by the passage, all through the cache."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Literal

from typing_extensions import TypedDict

from ..errors import SourceError
from ..models.encoders import Reranker
from ..retrieval.chroma import Index, chunks
from ..retrieval.hybrid import Hit, by_cosine, hybrid
from ..storage.cache import RunCache
from ..storage.fingerprints import Fingerprints
from ..text import digest, shorten
from .catalogue import DAY, Catalogue, Found, PaperText, abstract_of, is_local, may_pass, paper_key

Retrieval = Literal["hybrid", "cosine"]

_WORTH_READING = 2  # papers
_OFF_TOPIC = -9.0  # the reranker's score for an abstract that has nothing to do with the question
_SUMMARY_WORDS = 90


class IndexEntry(TypedDict):
    id: str
    level: str
    chunks: int


@dataclass(frozen=True)
class IndexedPapers:
    papers: list[Found]  # each with the `level` and `digest` of the text that was indexed
    entries: list[IndexEntry]
    warnings: list[str]
    degraded: bool


class _Stored(TypedDict):
    digest: str
    chunks: int
    level: str
    problem: str | None


@dataclass(frozen=True)
class Shelf:
    """`encoders` names the embedder and the reranker, on which everything that is cached here depends."""

    catalogue: Catalogue
    index: Index
    reranker: Reranker
    cache: RunCache
    fingerprints: Fingerprints
    encoders: list[str]

    def worth_reading(self, question: str, papers: Sequence[Found]) -> list[str]:
        """The ids of the few papers whose full text is likeliest to answer the question."""
        local = [paper for paper in papers if is_local(paper["source"])]
        if len(local) == len(papers) <= _WORTH_READING:
            return [paper["id"] for paper in papers]
        scored = sorted(zip(self._relevance(question, papers), papers, strict=True), key=lambda item: -item[0])
        chosen = [paper["id"] for score, paper in scored if score > _OFF_TOPIC and not paper["snippet"]]
        if local:  # a local source ranked its papers by their full text, which can hold a term that the abstract lacks
            chosen.insert(1, local[0]["id"])
        return list(dict.fromkeys(chosen))[:_WORTH_READING]

    def add(self, papers: Sequence[Found], in_full: Sequence[str]) -> IndexedPapers:
        """Index the full text of the papers named `in_full`, and the abstracts of the rest."""
        keys = [paper_key(paper, self.fingerprints) for paper in papers]
        rows = self.cache.get(
            "index",
            [self.encoders, keys, [paper["abstract"] for paper in papers], in_full],
            lambda: [self._store(text) for text in self._fetched(papers, in_full)],
            max_age=30 * DAY,
            ok=lambda rows: not any(may_pass(row["problem"]) for row in rows),
        )
        indexed = IndexedPapers([], [], [], degraded=any(may_pass(row["problem"]) for row in rows))
        lacking: dict[str, list[str]] = defaultdict(list)
        for paper, row in zip(papers, rows, strict=True):
            indexed.papers.append({**paper, "level": row["level"], "digest": row["digest"]})
            indexed.entries.append(IndexEntry(id=paper["id"], level=row["level"], chunks=row["chunks"]))
            if row["problem"]:
                lacking[row["problem"]].append(paper["id"])
        for problem, ids in lacking.items():
            indexed.warnings.append(f"No full text for {', '.join(ids)} ({problem}): the abstract is used.")
        return indexed

    def retrieve(self, question: str, papers: Sequence[Found], retrieval: Retrieval, patent: str = "") -> list[Hit]:
        """Where a term has several senses, the one that suits the `patent` comes first."""

        def search() -> list[dict]:
            texts = [self.text(paper) for paper in papers]
            if retrieval == "cosine":
                hits = by_cosine(self.index, question, texts)
            else:
                hits = hybrid(self.index, self.reranker, question, texts, patent)
            return [asdict(hit) for hit in hits]

        key = [self.encoders, retrieval, question, [paper.get("digest") for paper in papers]]
        if retrieval == "hybrid":
            key.append(patent)
        return [Hit(**hit) for hit in self.cache.get("retrieve", key, search)]

    def text(self, paper: Found) -> str:
        """The text of a paper as it was indexed."""
        if paper.get("level") in ("abstract", "snippet"):
            return abstract_of(paper)["text"]
        text = self.catalogue.full_text(paper)["text"]
        if digest(text) != paper.get("digest"):
            raise SourceError(f"The text of {paper['id']} is no longer at hand. A bundle carries it with --full-text.")
        return text

    def _relevance(self, question: str, papers: Sequence[Found]) -> list[float]:
        summaries = [shorten(f"{paper['title']}. {paper['abstract']}", _SUMMARY_WORDS) for paper in papers]
        key = [self.reranker.repo, question, summaries]
        return self.cache.get("rerank", key, lambda: self.reranker.score(question, summaries).round(3).tolist())

    def _store(self, paper: PaperText) -> _Stored:
        text = paper["text"]
        self.index.add(text)
        return _Stored(digest=digest(text), chunks=len(chunks(text)), level=paper["level"], problem=paper["problem"])

    def _fetched(self, papers: Sequence[Found], in_full: Sequence[str]) -> Iterator[PaperText]:
        """The next paper downloads while the encoder works on this one."""

        def fetch(paper: Found) -> PaperText:
            return self.catalogue.full_text(paper) if paper["id"] in in_full else abstract_of(paper)

        pool = ThreadPoolExecutor(1)
        try:
            yield from pool.map(fetch, papers)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
