"""Searches and full text from any source, through the cache, so that a replay needs no source."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import date
from itertools import zip_longest
from pathlib import Path
from typing import Literal, NotRequired, Protocol

from typing_extensions import TypedDict

from ..errors import NoSuchDocument, SourceError, SourceOffline
from ..storage.cache import RunCache
from ..storage.fingerprints import Fingerprints
from ..text import clean, squeeze
from .base import Paper, Query, Source

CORPUS = "corpus:"  # a local source is named by this and its path
DAY = 86_400.0
_LABELS = {"arxiv": "arXiv", "scholar": "Google Scholar"}
_LONGEST_ABSTRACT = 5000  # characters
_HAS_NONE = "the source has none"

Outcome = Literal["found", "nothing", "failed", "skipped"]


class Found(TypedDict):
    """A paper that a search found. `level` and `digest` are set once it is indexed."""

    id: str
    title: str
    abstract: str
    url: str | None
    date: str | None
    snippet: bool
    source: str
    level: NotRequired[str]
    digest: NotRequired[str]


class PaperText(TypedDict):
    """`level` is html, pdf, text, abstract or snippet. `problem` says why the full text could not be had."""

    text: str
    level: str
    problem: str | None


@dataclass(frozen=True)
class SearchOutcome:
    """`sent` is exactly what left the machine when the search was made."""

    outcome: Outcome
    papers: list[Found]
    sent: list[str]
    warnings: list[str]
    cached: bool


class Catalogue(Protocol):
    def search(self, source: str, text: str, limit: int) -> SearchOutcome: ...
    def full_text(self, paper: Found) -> PaperText: ...


class _StoredSearch(TypedDict):
    outcome: Outcome
    papers: list[dict]  # the fields of each Paper
    sent: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class CachedCatalogue:
    """`encoders` names those by which a local source ranks its papers."""

    open_source: Callable[[str], Source]
    cache: RunCache
    fingerprints: Fingerprints
    before: date | None
    encoders: list[str]

    def search(self, source: str, text: str, limit: int) -> SearchOutcome:
        outside = not is_local(source)
        cached = True

        def ask_source() -> _StoredSearch:
            nonlocal cached
            cached = False
            return self._search(source, Query(text, limit, self.before))

        def is_sound(stored: _StoredSearch) -> bool:
            return stored["outcome"] in ("found", "nothing") and not (outside and stored["warnings"])

        key = [self.fingerprints.of(source), text, limit, self.before, None if outside else self.encoders]
        stored = self.cache.get("search", key, ask_source, max_age=DAY if outside else None, ok=is_sound)
        papers = [Found(**paper, source=source) for paper in stored["papers"]]
        return SearchOutcome(stored["outcome"], papers, stored["sent"], stored["warnings"], cached)

    def full_text(self, paper: Found) -> PaperText:
        if is_local(paper["source"]):
            return self._full_text(paper)
        key = paper_key(paper, self.fingerprints)
        return self.cache.get(
            "fulltext", key, lambda: self._full_text(paper), ok=lambda text: not may_pass(text["problem"])
        )

    def _search(self, source: str, query: Query) -> _StoredSearch:
        self.fingerprints.verify(source)
        papers: list[Paper] = []
        try:
            papers = self.open_source(source).search(query)
        except SourceOffline:
            outcome = "skipped"
        except (SourceError, OSError) as error:
            query.warnings.append(f"The search of {source_label(source)} failed: {error}.")
            outcome = "failed"
        else:
            papers = [paper for paper in papers if not self.before or paper.published_before(self.before)]
            outcome = "found" if papers else "nothing"
        tidied = [asdict(_tidy(paper)) for paper in papers[: query.limit]]
        return _StoredSearch(outcome=outcome, papers=tidied, sent=query.sent, warnings=query.warnings)

    def _full_text(self, paper: Found) -> PaperText:
        self.fingerprints.verify(paper["source"])
        wanted = Paper(paper["id"], paper["title"], paper["abstract"], paper["url"], paper["date"], paper["snippet"])
        try:
            full = self.open_source(paper["source"]).full_text(wanted)
        except SourceOffline:
            return abstract_of(paper, "it is not in the cache, and the run is offline")
        except NoSuchDocument:
            return abstract_of(paper, _HAS_NONE)
        except (SourceError, OSError) as error:
            return abstract_of(paper, str(error))
        if full is None or not clean(full.text).strip():
            return abstract_of(paper)
        return PaperText(text=clean(full.text), level=full.level, problem=None)


def is_local(source: str) -> bool:
    return source.startswith(CORPUS)


def source_label(source: str) -> str:
    return Path(source.removeprefix(CORPUS)).name if is_local(source) else _LABELS.get(source, source)


def paper_key(paper: Found, fingerprints: Fingerprints) -> list[str | None]:
    """What a paper's text is cached under. Scholar's papers get their text from arXiv."""
    source = "arxiv" if paper["source"] == "scholar" else fingerprints.of(paper["source"])
    return [source, paper["id"], paper["url"]]


def abstract_of(paper: Found, problem: str | None = None) -> PaperText:
    text = paper["abstract"] or paper["title"] or paper["id"]
    return PaperText(text=text, level="snippet" if paper["snippet"] else "abstract", problem=problem)


def may_pass(problem: str | None) -> bool:
    """Whether a later try could get the full text. Only then is a run that went without it degraded."""
    return problem not in (None, _HAS_NONE)


def merged(results: Sequence[Sequence[Found]]) -> list[Found]:
    """Several sources' results in turns, each paper once. A real abstract replaces a snippet of the same paper."""
    in_turns = [paper for rank in zip_longest(*results) for paper in rank if paper]
    kept: list[Found] = []
    for paper in in_turns:
        twin = next((other for other in kept if _same_paper(other, paper)), None)
        if twin is None:
            kept.append(paper)
        elif twin["snippet"] and not paper["snippet"]:
            kept[kept.index(twin)] = paper
    return kept


def _same_paper(one: Found, other: Found) -> bool:
    same_title = one["title"].lower() == other["title"].lower()
    return one["id"] == other["id"] or (same_title and one["source"] != other["source"])


def _tidy(paper: Paper) -> Paper:
    on_the_web = paper.url and paper.url.startswith(("http://", "https://"))
    return Paper(
        id=squeeze(paper.id),
        title=squeeze(paper.title),
        abstract=squeeze(paper.abstract)[:_LONGEST_ABSTRACT],
        url=squeeze(paper.url or "") if on_the_web else None,
        date=paper.date,
        snippet=paper.snippet,
    )
