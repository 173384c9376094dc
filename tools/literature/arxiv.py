"""arXiv: search through the `arxiv` package, and the papers' own full text."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from difflib import SequenceMatcher
from typing import Any

import arxiv
from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ..errors import SourceError
from ..text import squeeze, words
from .base import FullText, Paper, Query
from .fulltext import from_html, from_pdf
from .http import Fetcher, Page
from .queries import arxiv_queries

INTERVAL = 3.0  # arXiv's terms of use
IDENTIFIER = r"(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})"
_HOSTS = ("export.arxiv.org", "arxiv.org", "www.arxiv.org")
_FEED_BYTES, _HTML_BYTES, _PDF_BYTES = 4 * 2**20, 12 * 2**20, 30 * 2**20
_ATOM = "{http://www.w3.org/2005/Atom}"
_SAME_TITLE = 0.93


class Arxiv:
    def __init__(self, base: str | None = None, interval: float = INTERVAL, timeout: float = 20.0) -> None:
        logging.getLogger("arxiv").setLevel(logging.ERROR)
        self._fetcher = Fetcher(_HOSTS, base, interval if base else max(interval, INTERVAL), timeout, tries=3)

    def search(self, query: Query) -> list[Paper]:
        for written in arxiv_queries(query.text, query.before):
            query.sent.append(written)
            if papers := self._results(arxiv.Search(written, max_results=query.limit), query.before):
                return papers
        return []

    def by_ids(self, ids: Sequence[str], query: Query) -> list[Paper]:
        query.sent.append(f"id_list={','.join(ids)}")
        return self._results(arxiv.Search(id_list=list(ids), max_results=len(ids)), query.before)

    def by_titles(self, titles: Sequence[str], query: Query) -> dict[str, Paper]:
        """The papers whose titles really match, by the title asked for. One request serves all."""
        written = " OR ".join(f'ti:"{" ".join(words(title)[:20])}"' for title in titles)
        query.sent.append(written)
        found = self._results(arxiv.Search(written, max_results=3 * len(titles)), query.before)
        return {title: paper for title in titles for paper in reversed(found) if same_title(title, paper.title)}

    def full_text(self, paper: Paper) -> FullText:
        versioned = (paper.url or "").partition("/abs/")[2]
        with suppress(SourceError):  # most papers from before 2024 have no HTML
            return FullText(from_html(self._document(f"html/{versioned}", _HTML_BYTES)), "html")
        return FullText(from_pdf(self._document(f"pdf/{versioned}", _PDF_BYTES)), "pdf")

    def _document(self, path: str, limit: int) -> bytes:
        page = self._fetcher.get(f"https://arxiv.org/{path}", limit)
        if page.status_code != 200:
            raise SourceError(f"HTTP {page.status_code}")
        return page.content

    def _results(self, search: arxiv.Search, before: date | None) -> list[Paper]:
        client: Any = arxiv.Client(page_size=min(search.max_results or 1, 100), delay_seconds=0, num_retries=0)
        client._session = _CheckedSession(self._fetcher)
        papers: list[Paper] = []
        with suppress(arxiv.UnexpectedEmptyPageError):  # arXiv's totals overstate what it will deliver
            papers.extend(filter(None, (_paper(result, before) for result in client.results(search))))
        return papers


class _CheckedSession:
    """Stands in for the client's session, which has no timeout and takes any page for an empty feed."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher

    def get(self, url: str, **_: Any) -> Page:
        page = self._fetcher.get(url, _FEED_BYTES)
        try:
            feed = etree.fromstring(page.content, etree.XMLParser(resolve_entities=False, no_network=True))
        except etree.XMLSyntaxError:
            feed = None
        if feed is None or feed.tag != f"{_ATOM}feed":
            raise SourceError(f"its reply (HTTP {page.status_code}) is not a whole Atom feed")
        if page.status_code != 200 or "/api/errors" in (feed.findtext(f"{_ATOM}entry/{_ATOM}id") or ""):
            reason = squeeze(feed.findtext(f"{_ATOM}entry/{_ATOM}summary") or f"HTTP {page.status_code}")
            raise SourceError(f"it refused the query ({reason[:120]})")
        return page


def _paper(result: arxiv.Result, before: date | None) -> Paper | None:
    """Links are built from the id, never taken from the reply.

    A paper revised after `before` is read as first posted.
    """
    if not (found := re.search(rf"/abs/({IDENTIFIER})(v\d+)?\Z", result.entry_id)):
        return None
    revised = bool(before and result.updated.date() >= before)
    return Paper(
        id=f"arxiv:{found[1]}",
        title=squeeze(result.title),
        abstract="" if revised else squeeze(result.summary),
        url=f"https://arxiv.org/abs/{found[1]}{'v1' if revised else found[2] or ''}",
        date=result.published.date().isoformat(),
    )


def same_title(one: str, other: str) -> bool:
    numbers = [re.findall(r"\d+", title) for title in (one, other)]  # "Llama 2" is not "Llama 3"
    ratio = SequenceMatcher(None, " ".join(words(one)), " ".join(words(other)), autojunk=False).ratio()
    return ratio >= _SAME_TITLE and numbers[0] == numbers[1]
