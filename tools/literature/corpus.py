"""The user's own papers as a source: a JSON Lines file, one document, or a folder of either."""

import logging
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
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
_CLEAR_LEAD = 0.25
_VECTOR_WEIGHT, _RERANK_WEIGHT = 1.0, 0.02


@dataclass(frozen=True)
class LoadedCorpus:
    papers: list[Paper]
    texts: dict[str, str]
    keywords: KeywordIndex
    problems: list[str]


class Corpus:
    def __init__(self, path: Path, embedder: Embedder, reranker: Reranker, vectors: Cache) -> None:
        self._path, self._embedder, self._reranker, self._vectors = path, embedder, reranker, vectors
        self._lock = threading.Lock()

    @cached_property
    def identity(self) -> str:
        """A hash of the content, wherever it lies."""
        return digest([(self._name(path), file_hash(path)) for path in corpus_files(self._path)])

    def search(self, query: Query) -> list[Paper]:
        """Keywords over the full text shortlist, vectors of the abstracts reorder, and a close call is reranked."""
        shelf = self.shelf()
        query.warnings.extend(shelf.problems)
        scores = shelf.keywords.scores(query.text)
        if query.before:
            scores = scores * [paper.published_before(query.before) for paper in shelf.papers]
            if undated := sum(paper.date is None for paper in shelf.papers):
                query.warnings.append(f"--before left out {counted(undated, 'undated document')} of {self._path.name}.")
        shortlist = [i for i in np.argsort(-scores, kind="stable")[: max(_SHORTLIST, query.limit)] if scores[i] > 0]
        papers, scores = [shelf.papers[i] for i in shortlist], scores[shortlist]
        if len(papers) < 2:
            return papers
        scores = scores / scores[0] + _VECTOR_WEIGHT * self.similarities(query.text, papers)
        order = np.argsort(-scores, kind="stable")
        if len(close := [i for i in order[:_RERANKED] if scores[i] > scores[order[0]] - _CLEAR_LEAD]) > 1:
            reranked = self._reranker.score(shorten(query.text, 150), [_summary(papers[i]) for i in close])
            scores[close] += _RERANK_WEIGHT * (reranked - reranked.min())
        return [papers[i] for i in np.argsort(-scores, kind="stable")[: query.limit]]

    def full_text(self, paper: Paper) -> FullText:
        return FullText(self.shelf().texts[paper.id])

    def similarities(self, text: str, papers: list[Paper]) -> np.ndarray:
        return (
            cached_vectors(self._embedder, self._vectors, list(map(_summary, papers))) @ self._embedder.embed([text])[0]
        )

    def shelf(self) -> LoadedCorpus:
        with self._lock:
            return self._shelf

    @cached_property
    def _shelf(self) -> LoadedCorpus:
        log.info("Reading %s ...", self._path.name)
        papers, texts, problems = [], {}, []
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
        if len(problems) > 3:
            problems[3:] = [f"{len(problems) - 3:,} more in {self._path.name}."]
        index = KeywordIndex([f"{paper.title} {paper.abstract} {texts[paper.id]}" for paper in papers])
        return LoadedCorpus(papers, texts, index, [f"Skipped: {problem}" for problem in problems])

    def _read(self, path: Path, problems: list[str]) -> Iterator[tuple[Paper, str]]:
        if path.suffix.lower() not in _LINES:
            document = read_document(path)
            yield (
                Paper(self._name(path), document.title, squeeze(shorten(re.sub(r"\A#.*\n", "", document.text), 200))),
                document.text,
            )
            return
        found: list[str] = []
        rows = [
            (
                number,
                {
                    name.strip().lower(): clean(str(value)).strip()
                    for name, value in record.items()
                    if value is not None
                },
            )
            for number, record in json_records(path, found)
        ]
        european = bool(day_first(row.get("date", "") for _, row in rows))
        for number, row in rows:
            if text := row.get("text") or row.get("abstract"):
                yield _paper(row, text, f"{self._name(path)}:{number}", european), text
            else:
                found.append(f"Row {number} has no `text`.")
        problems += [f"{path.name}: {problem}" for problem in found]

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


def _paper(row: dict[str, str], text: str, fallback_id: str, european: bool) -> Paper:
    spelled, link = row.get("date") or row.get("year", ""), row.get("url") or row.get("source", "")
    partial = re.fullmatch(r"(\d{4}(?:-\d\d)?)(?:\.0)?", spelled)
    return Paper(
        id=row.get("id") or fallback_id,
        title=squeeze(row.get("title") or shorten(text, 10)),
        abstract=squeeze(row.get("abstract") or shorten(text, 200)),
        url=link if link.startswith(("http://", "https://")) else None,
        date=partial[1] if partial else read_date(spelled, european),
    )


def _summary(paper: Paper) -> str:
    return shorten(f"{paper.title}. {paper.abstract}", 170)
