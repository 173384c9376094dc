"""The user's own papers as a source: a JSON Lines file, one document, or a folder of either."""

import logging
import re
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..formats.dates import day_first, read_date
from ..formats.documents import SUFFIXES, read_document
from ..formats.files import file_hash
from ..formats.jsonlines import json_records
from ..models.encoders import Embedder, Reranker
from ..retrieval.bm25 import KeywordIndex
from ..retrieval.embeddings import cached_vectors
from ..storage.cache import Cache
from ..text import clean, counted, digest, shorten, squeeze
from .base import FullText, Paper, Query

log = logging.getLogger(__name__)

_LINES = (".jsonl", ".ndjson", ".json")
_SHORTLIST = 20
_RERANKED = 6
_CLEAR_LEAD = 0.25  # a paper whose score is this far behind the best is not reranked
_VECTOR_WEIGHT = 1.0
_RERANK_WEIGHT = 0.02
_PROBLEMS_SHOWN = 3

_Stamps = list[tuple[Path, int, int, int]]  # each file's size and times, which tell cheaply that it has changed


@dataclass(frozen=True)
class LoadedCorpus:
    papers: list[Paper]
    texts: dict[str, str]
    keywords: KeywordIndex
    problems: list[str]


class Corpus:
    """Edits to its files are noticed only when `identity` is read, so what it serves always has that identity."""

    def __init__(self, path: Path, embedder: Embedder, reranker: Reranker, vectors: Cache) -> None:
        self._path = path
        self._embedder = embedder
        self._reranker = reranker
        self._vectors = vectors
        self._lock = threading.RLock()
        self._stamps: _Stamps = []
        self._identity = ""
        self._loaded: LoadedCorpus | None = None

    @property
    def identity(self) -> str:
        """A hash of the content as it is now, wherever it lies."""
        with self._lock:
            stamps = self._current_stamps()
            if stamps != self._stamps:
                identity = digest([(self._name(path), file_hash(path)) for path, *_ in stamps])
                if identity != self._identity:
                    self._loaded = None
                self._identity = identity
                self._stamps = stamps
            return self._identity

    def search(self, query: Query) -> list[Paper]:
        """Keywords over the full text shortlist, vectors of the abstracts reorder, and a close call is reranked."""
        loaded = self.shelf()
        query.warnings.extend(loaded.problems)
        keyword_scores = self._keyword_scores(loaded, query)
        shortlist = [i for i in _best_first(keyword_scores)[: max(_SHORTLIST, query.limit)] if keyword_scores[i] > 0]
        papers = [loaded.papers[i] for i in shortlist]
        if len(papers) < 2:
            return papers
        scores = keyword_scores[shortlist] / keyword_scores.max()
        scores += _VECTOR_WEIGHT * self.similarities(query.text, papers)
        close = [i for i in _best_first(scores)[:_RERANKED] if scores[i] > scores.max() - _CLEAR_LEAD]
        if len(close) > 1:
            reranked = self._reranker.score(shorten(query.text, 150), [_summary(papers[i]) for i in close])
            scores[close] += _RERANK_WEIGHT * (reranked - reranked.min())
        return [papers[i] for i in _best_first(scores)[: query.limit]]

    def full_text(self, paper: Paper) -> FullText:
        return FullText(self.shelf().texts[paper.id])

    def similarities(self, text: str, papers: list[Paper]) -> np.ndarray:
        vectors = cached_vectors(self._embedder, self._vectors, [_summary(paper) for paper in papers])
        return vectors @ self._embedder.embed([text])[0]

    def shelf(self) -> LoadedCorpus:
        """The papers, read from disk on first use."""
        with self._lock:
            if self._loaded is None:
                expected = self._identity or self.identity
                loaded = self._load()
                if self.identity != expected:
                    raise InputError(f"{self._path} has changed since this run began. Start a new run.")
                self._loaded = loaded
            return self._loaded

    def _current_stamps(self) -> _Stamps:
        statuses = {path: path.stat() for path in corpus_files(self._path)}
        return [(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for path, status in statuses.items()]

    def _keyword_scores(self, loaded: LoadedCorpus, query: Query) -> np.ndarray:
        scores = loaded.keywords.scores(query.text)
        if not query.before:
            return scores
        if undated := sum(paper.date is None for paper in loaded.papers):
            query.warnings.append(f"--before left out {counted(undated, 'undated document')} of {self._path.name}.")
        return np.where([paper.published_before(query.before) for paper in loaded.papers], scores, 0.0)

    def _load(self) -> LoadedCorpus:
        log.info("Reading %s ...", self._path.name)
        papers: list[Paper] = []
        texts: dict[str, str] = {}
        problems: list[str] = []
        for path in corpus_files(self._path):
            try:
                for paper, text in self._read(path, problems):
                    if paper.id in texts:
                        problems.append(f"{path.name} repeats the id {paper.id!r}.")
                    else:
                        papers.append(paper)
                        texts[paper.id] = text
            except InputError as error:
                problems.append(str(error))
        if not papers:
            raise InputError(f"{self._path} holds no paper that can be read. {' '.join(problems[:1])}".strip())
        shown = problems[:_PROBLEMS_SHOWN]
        if len(problems) > len(shown):
            shown.append(f"{len(problems) - len(shown):,} more in {self._path.name}.")
        index = KeywordIndex([f"{paper.title} {paper.abstract} {texts[paper.id]}" for paper in papers])
        return LoadedCorpus(papers, texts, index, [f"Skipped: {problem}" for problem in shown])

    def _read(self, path: Path, problems: list[str]) -> Iterator[tuple[Paper, str]]:
        """Each paper in a file, with its text."""
        if path.suffix.lower() in _LINES:
            yield from self._read_rows(path, problems)
            return
        document = read_document(path)
        without_heading = re.sub(r"\A#.*\n", "", document.text)
        yield Paper(self._name(path), document.title, squeeze(shorten(without_heading, 200))), document.text

    def _read_rows(self, path: Path, problems: list[str]) -> Iterator[tuple[Paper, str]]:
        own_problems: list[str] = []
        rows = {number: _as_text(record) for number, record in json_records(path, own_problems)}
        is_day_first = bool(day_first(row.get("date", "") for row in rows.values()))
        for number, row in rows.items():
            if text := row.get("text") or row.get("abstract"):
                yield _paper(row, text, f"{self._name(path)}:{number}", is_day_first), text
            else:
                own_problems.append(f"Row {number} has no `text`.")
        problems += [f"{path.name}: {problem}" for problem in own_problems]

    def _name(self, path: Path) -> str:
        return squeeze(path.relative_to(self._path).as_posix() if self._path.is_dir() else path.name)


def corpus_files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"There is no corpus at {path}. Name a JSON Lines file or a folder of documents.")
    if not path.is_dir():
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in SUFFIXES + _LINES
        and file.is_file()
        and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
    ]
    if not found:
        raise InputError(f"{path} holds no documents. Add PDF, HTML, Word, text, Markdown or JSON Lines files.")
    return found


def _best_first(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, kind="stable")


def _as_text(record: Mapping[str, object]) -> dict[str, str]:
    return {name.strip().lower(): clean(str(value)).strip() for name, value in record.items() if value is not None}


def _paper(row: dict[str, str], text: str, fallback_id: str, is_day_first: bool) -> Paper:
    spelled = row.get("date") or row.get("year", "")
    link = row.get("url") or row.get("source", "")
    partial = re.fullmatch(r"(\d{4}(?:-\d\d)?)(?:\.0)?", spelled)
    return Paper(
        id=row.get("id") or fallback_id,
        title=squeeze(row.get("title") or shorten(text, 10)),
        abstract=squeeze(row.get("abstract") or shorten(text, 200)),
        url=link if link.startswith(("http://", "https://")) else None,
        date=partial[1] if partial else read_date(spelled, is_day_first),
    )


def _summary(paper: Paper) -> str:
    return shorten(f"{paper.title}. {paper.abstract}", 170)
