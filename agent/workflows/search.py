"""`tellapart search`: what the agent's retrieval finds for a query, and why."""

from dataclasses import dataclass, field

from ...graphs.context.resources import Resources
from ...graphs.context.toolbox import Toolbox, toolbox_for
from ...graphs.runs.spec import checked_text
from ...tools.errors import InputError, SourceError
from ...tools.literature.catalogue import Found, SearchOutcome, merged, source_label
from ...tools.literature.queries import outgoing
from ...tools.text import keywords, stem, words

SEARCHES = "searches"  # the name under which the cache files these, as if they were a run
_LONGEST_QUERY = 8  # words; a longer one is someone's text
_MATCHES_SHOWN = 6


@dataclass(frozen=True)
class ListedPaper:
    id: str
    title: str
    url: str | None
    date: str | None
    snippet: bool
    source: str
    matched: list[str]  # the query's words that its title or abstract has


@dataclass(frozen=True)
class ListedPassage:
    paper: str
    level: str
    text: str
    score: float


@dataclass
class Findings:
    papers: list[ListedPaper]
    sent: list[str]
    warnings: list[str]
    failed: bool  # every source that was asked failed
    passages: list[ListedPassage] = field(default_factory=list)


def find(resources: Resources, query: str, top: int, *, passages: bool) -> Findings:
    query = checked_text(query, "The query")
    if not resources.settings.corpus and not resources.settings.source:
        raise InputError("There is nothing to search. Name a --source or a --corpus.")
    with resources.network_policy():
        toolbox = toolbox_for(SEARCHES, resources)
        searches = _search_everywhere(toolbox, query, top)
        papers = merged([search.papers for search in searches])[:top]
        outcomes = {search.outcome for search in searches}
        findings = Findings(
            papers=[_listed(paper, query) for paper in papers],
            sent=[sent for search in searches for sent in search.sent],
            warnings=[warning for search in searches for warning in search.warnings],
            failed="failed" in outcomes and outcomes <= {"failed", "skipped"},
        )
        if outcomes == {"skipped"}:
            findings.warnings.append(
                "Nothing was searched: this is offline, and the cache lacks that query. Add a --corpus."
            )
        elif not papers and "failed" not in outcomes:
            findings.warnings.append("Nothing was found.")
        if passages and papers:
            _add_passages(findings, toolbox, query, papers)
    return findings


def _search_everywhere(toolbox: Toolbox, query: str, top: int) -> list[SearchOutcome]:
    private = [query] if len(words(query)) > _LONGEST_QUERY else []
    public = outgoing(query, private)
    local = [toolbox.catalogue.search(name, query, top) for name in toolbox.corpora]
    outside = [toolbox.catalogue.search(name, public, top) for name in toolbox.resources.settings.source]
    return local + outside


def _add_passages(findings: Findings, toolbox: Toolbox, query: str, papers: list[Found]) -> None:
    shelf = toolbox.shelf
    try:
        indexed = shelf.add(papers, shelf.worth_reading(query, papers))
        findings.warnings += indexed.warnings
        hits = shelf.retrieve(query, indexed.papers, toolbox.retrieval)
    except SourceError as error:
        findings.warnings.append(f"No passages could be retrieved. {error}")
        return
    for hit in hits:
        entry = indexed.entries[hit.paper]
        findings.passages.append(ListedPassage(entry["id"], entry["level"], hit.text, hit.score))


def _listed(paper: Found, query: str) -> ListedPaper:
    return ListedPaper(
        id=paper["id"],
        title=paper["title"],
        url=paper["url"],
        date=paper["date"],
        snippet=paper["snippet"],
        source=source_label(paper["source"]),
        matched=_matched(query, f"{paper['title']} {paper['abstract']}"),
    )


def _matched(query: str, text: str) -> list[str]:
    """The query's longest words that the text has too."""
    shared = set(keywords(query)) & set(keywords(text))
    by_stem = {stem(word): word for word in words(query) if stem(word) in shared}
    return sorted(by_stem.values(), key=len, reverse=True)[:_MATCHES_SHOWN]
