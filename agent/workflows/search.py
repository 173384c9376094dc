"""`tellapart search`: what the agent's retrieval finds for a query, and why."""

from dataclasses import asdict, dataclass
from typing import Any

from ...tools.search import Library
from ...tools.literature.catalogue import merged, source_label
from ...graphs.schema.settings import Settings
from ...graphs.runs.spec import checked_text
from ...tools.literature.catalogue import CORPUS
from ...graphs.context.resources import Resources
from ...tools.storage.cache import RunCache
from ...tools.errors import InputError, SourceError
from ...tools.literature.queries import outgoing
from ...tools.text import keywords, stem, words

SEARCHES = "searches"  # the name under which the cache files these, as if they were a run


@dataclass(frozen=True)
class Findings:
    papers: list[dict[str, Any]]
    passages: list[dict[str, Any]]
    sent: list[str]
    warnings: list[str]
    failed: bool  # every source that was asked failed


def find(settings: Settings, resources: Resources, query: str, top: int, *, passages: bool) -> Findings:
    query = checked_text(query, "The query")
    if not settings.corpus and not settings.source:
        raise InputError("There is nothing to search. Name a --source or a --corpus.")
    with resources.guard(settings):
        pins = {name: resources.identity(settings, name) for name in (f"{CORPUS}{path}" for path in settings.corpus)}
        library = Library(settings, resources, RunCache(resources.cache, SEARCHES, offline=settings.offline), pins)
        public = outgoing(query, [query] if len(words(query)) > 8 else [])  # a long query is someone's text
        outcomes = {name: library.search(name, query, top) for name in library.local}
        outcomes |= {name: library.search(name, public, top) for name in settings.source}
        papers = merged([found.papers for found in outcomes.values()])[:top]
        warnings = [warning for found in outcomes.values() for warning in found.warnings]
        states = {found.outcome for found in outcomes.values()}
        if states == {"skipped"}:
            warnings.append("Nothing was searched: this is offline, and the cache lacks that query. Add a --corpus.")
        elif not papers and "failed" not in states:
            warnings.append("Nothing was found.")
        hits = _passages(library, query, papers, settings, warnings) if passages and papers else []
    listed = [
        {name: paper[name] for name in ("id", "title", "url", "date", "snippet")}
        | {"source": source_label(paper["source"]), "matched": _matched(query, f"{paper['title']} {paper['abstract']}")}
        for paper in papers
    ]
    sent = [text for found in outcomes.values() for text in found.sent]
    return Findings(listed, hits, sent, warnings, "failed" in states and states <= {"failed", "skipped"})


def _passages(library: Library, query: str, papers: list[Any], settings: Settings, warnings: list[str]) -> list[dict]:
    try:
        shelved = library.index(papers, library.worth_reading(query, papers))
        warnings += shelved.warnings
        hits = library.retrieve(query, shelved.papers, settings.retrieval or "hybrid")
    except SourceError as error:
        warnings.append(f"No passages could be retrieved. {error}")
        return []
    return [
        asdict(hit) | {"paper": papers[hit.paper]["id"], "level": shelved.listing[hit.paper]["level"]} for hit in hits
    ]


def _matched(query: str, text: str) -> list[str]:
    """The query's longest words that the title or abstract has too."""
    shared = set(keywords(query)) & set(keywords(text))
    return sorted({stem(word): word for word in words(query) if stem(word) in shared}.values(), key=len, reverse=True)[
        :6
    ]
