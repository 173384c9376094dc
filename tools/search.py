"""A run's access to the literature. Everything goes through the cache, so that a replay needs no source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from .storage.cache import RunCache
from .errors import InputError, SourceError
from .retrieval.chroma import chunks
from .literature.base import Paper, Query
from .retrieval.hybrid import Hit, by_cosine, hybrid
from .text import clean, digest, shorten, squeeze
from ..graphs.schema.records import Found
from ..graphs.schema.settings import Settings
from ..graphs.context.resources import CORPUS, Resources

DAY = 86_400.0
_WORTH_READING = 2  # hybrid retrieval reads this many papers in full, and only the abstracts of the rest
_OFF_TOPIC = -9.0  # the reranker's score for an abstract that has nothing to do with the question
_NAMES = {"arxiv": "arXiv", "scholar": "Google Scholar"}


@dataclass(frozen=True)
class Outcome:
    outcome: Literal["found", "nothing", "failed", "skipped"]
    papers: list[Found]
    sent: list[str]
    warnings: list[str]
    cached: bool


@dataclass(frozen=True)
class Shelved:
    papers: list[Found]  # each with the `level` and `digest` of the text that was indexed
    listing: list[dict[str, Any]]
    warnings: list[str]


def source_label(source: str) -> str:
    return Path(source.removeprefix(CORPUS)).name if source.startswith(CORPUS) else _NAMES.get(source, source)


class Library:
    def __init__(self, settings: Settings, resources: Resources, memo: RunCache, pins: dict[str, str]) -> None:
        self._settings, self._resources, self._memo, self._pins = settings, resources, memo, pins
        self.local = [f"{CORPUS}{path}" for path in settings.corpus]

    def verify(self, name: str) -> None:
        """Before computing anything under a pinned identity, check that it still holds."""
        if name in self._pins and self._resources.identity(self._settings, name) != self._pins[name]:
            raise InputError(f"{name.removeprefix(CORPUS)} has changed since this run began. Start a new run.")

    def search(self, source: str, text: str, limit: int = 10) -> Outcome:
        """For an outside source, `text` must have been through `outgoing`."""
        outside, before, fresh = source not in self.local, self._settings.before, False

        def compute() -> dict[str, Any]:
            nonlocal fresh
            fresh = True
            query, outcome, papers = Query(text, limit, before), "skipped", []
            if not (outside and self._settings.offline):
                self.verify(source)
                try:
                    found = self._resources.source(self._settings, source).search(query)
                    papers = [_tidy(paper) for paper in found if not before or paper.published_before(before)][:limit]
                    outcome = "found" if papers else "nothing"
                except (SourceError, OSError) as error:
                    query.warnings.append(f"The search of {source_label(source)} failed: {error}.")
                    outcome = "failed"
            return {"outcome": outcome, "papers": papers, "sent": query.sent, "warnings": query.warnings}

        found = self._memo.get(
            "search",
            [self.identity(source), text, limit, before, None if outside else self._encoders()],
            compute,
            max_age=DAY if outside else None,
            ok=lambda found: found["outcome"] in ("found", "nothing") and not (outside and found["warnings"]),
        )
        papers = [Found(**paper, source=source) for paper in found["papers"]]
        return Outcome(found["outcome"], papers, found["sent"], found["warnings"], not fresh)

    def worth_reading(self, question: str, papers: Sequence[Found]) -> list[str]:
        """The ids of the few papers whose full text is worth fetching and embedding."""
        if len(papers) <= _WORTH_READING and all(paper["source"] in self.local for paper in papers):
            return [paper["id"] for paper in papers]
        summaries = [shorten(f"{paper['title']}. {paper['abstract']}", 90) for paper in papers]
        reranker = self._resources.reranker(self._settings)
        scores = self._memo.get(
            "rerank",
            [reranker.repo, question, summaries],
            lambda: reranker.score(question, summaries).round(3).tolist(),
        )
        ranked = sorted(range(len(papers)), key=lambda i: -scores[i])
        chosen = [i for i in ranked if not papers[i]["snippet"] and scores[i] > _OFF_TOPIC]
        # A local source ranked its papers by their full text, which can hold a term that the abstract lacks.
        chosen[1:1] = [i for i, paper in enumerate(papers) if paper["source"] in self.local][:1]
        return [papers[i]["id"] for i in dict.fromkeys(chosen)][:_WORTH_READING]

    def index(self, papers: Sequence[Found], in_full: Sequence[str]) -> Shelved:
        """Fetch and index papers."""

        def compute() -> list[dict[str, Any]]:
            rows = []
            for text in self._fetched(papers, in_full):
                self._resources.index(self._settings).add(text["text"])
                rows.append({"digest": digest(text["text"]), "chunks": len(chunks(text.pop("text"))), **text})
            return rows

        key = [self._encoders(), [self._paper_key(paper) for paper in papers], [p["abstract"] for p in papers], in_full]
        rows = self._memo.get("index", key, compute, max_age=30 * DAY, ok=lambda r: not any(p["problem"] for p in r))
        shelved, gaps = Shelved([], [], []), defaultdict(list)
        for paper, row in zip(papers, rows, strict=True):
            shelved.papers.append({**paper, "level": row["level"], "digest": row["digest"]})
            shelved.listing.append({"id": paper["id"], "level": row["level"], "chunks": row["chunks"]})
            if row["problem"]:
                gaps[row["problem"]].append(paper["id"])
        for problem, ids in gaps.items():
            shelved.warnings.append(f"No full text for {', '.join(ids)} ({problem}): the abstract is used.")
        return shelved

    def retrieve(self, question: str, papers: Sequence[Found], way: str) -> list[Hit]:
        def compute() -> list[dict[str, Any]]:
            index, texts = self._resources.index(self._settings), [self.text(paper) for paper in papers]
            if way == "cosine":
                return [asdict(hit) for hit in by_cosine(index, question, texts)]
            return [asdict(hit) for hit in hybrid(index, self._resources.reranker(self._settings), question, texts)]

        key = [self._encoders(), way, question, [paper.get("digest") for paper in papers]]
        return [Hit(**hit) for hit in self._memo.get("retrieve", key, compute)]

    def random_excerpt(self, paper: Found, length: int, seed: int) -> str:
        """`length` consecutive words from anywhere in an indexed paper."""

        def compute() -> str:
            every = self.text(paper).split()
            start = seed % max(len(every) - length + 1, 1)
            return " ".join(every[start : start + length])

        return self._memo.get("excerpt", [paper.get("digest"), length, seed], compute)

    def text(self, paper: Found) -> str:
        """The text of a paper as it was indexed."""
        if paper.get("level") in ("abstract", "snippet"):
            return _summary(paper)["text"]
        if digest((found := self.full_text(paper))["text"]) != paper.get("digest"):
            raise SourceError(f"The text of {paper['id']} is no longer at hand. A bundle carries it with --full-text.")
        return found["text"]

    def _fetched(self, papers: Sequence[Found], in_full: Sequence[str]) -> Iterator[dict[str, Any]]:
        """The next paper downloads while the encoder works on this one."""
        pool = ThreadPoolExecutor(1)
        try:
            yield from pool.map(lambda p: self.full_text(p) if p["id"] in in_full else _summary(p), papers)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def full_text(self, paper: Found) -> dict[str, Any]:
        def compute() -> dict[str, Any]:
            if self._settings.offline and paper["source"] not in self.local:
                return _summary(paper) | {"problem": "it is not in the cache, and the run is offline"}
            self.verify(paper["source"])
            fields: Any = {name: paper[name] for name in ("id", "title", "abstract", "url", "date", "snippet")}
            try:
                found = self._resources.source(self._settings, paper["source"]).full_text(Paper(**fields))
            except (SourceError, OSError) as error:
                return _summary(paper) | {"problem": str(error)}
            if not found or not (text := clean(found.text)).strip():
                return _summary(paper)
            return {"text": text, "level": found.level, "problem": None}

        if paper["source"] in self.local:
            return compute()
        return self._memo.get("fulltext", self._paper_key(paper), compute, ok=lambda found: not found["problem"])

    def identity(self, source: str) -> str:
        """A corpus goes by its content, wherever it lies."""
        return self._pins.get(source, source)

    def _paper_key(self, paper: Found) -> list[Any]:
        return ["arxiv" if paper["source"] == "scholar" else self.identity(paper["source"]), paper["id"], paper["url"]]

    def _encoders(self) -> list[str]:
        return [self._settings.embedder, self._settings.reranker]


def merged(lists: list[list[Found]]) -> list[Found]:
    """The sources' results in turns, each paper once. A real abstract replaces a snippet of the same paper."""
    papers: dict[str, Found] = {}
    for _, paper in sorted(((rank, p) for found in lists for rank, p in enumerate(found)), key=lambda item: item[0]):
        twin = next((p for p in papers.values() if _same_paper(p, paper)), None)
        if twin is None or (twin["snippet"] and not paper["snippet"]):
            papers[twin["id"] if twin else paper["id"]] = paper
    return list(papers.values())


def _same_paper(one: Found, other: Found) -> bool:
    return one["id"] == other["id"] or (
        one["source"] != other["source"] and one["title"].lower() == other["title"].lower()
    )


def _tidy(paper: Paper) -> dict[str, Any]:
    url = paper.url if paper.url and paper.url.startswith(("http://", "https://")) else None
    cleaned = {"id": squeeze(paper.id), "title": squeeze(paper.title), "abstract": squeeze(paper.abstract)[:5000]}
    return asdict(paper) | cleaned | {"url": url and squeeze(url)}


def _summary(paper: Found) -> dict[str, Any]:
    level = "snippet" if paper["snippet"] else "abstract"
    return {"text": paper["abstract"] or paper["title"] or paper["id"], "level": level, "problem": None}
