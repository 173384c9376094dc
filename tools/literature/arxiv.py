"""arXiv: search through the `arxiv` package, and the papers' own full text."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from difflib import SequenceMatcher

import arxiv
from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ..errors import NoSuchDocument, SourceError
from ..text import squeeze, words
from .base import FullText, Paper, Query
from .fulltext import from_html, from_pdf
from .http import Fetcher, Page, Refused
from .queries import arxiv_queries

INTERVAL = 3.0  # seconds, by the terms of use of arXiv's API
IDENTIFIER = r"(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})"
_EXPORT = "export.arxiv.org"  # the host that arXiv keeps for programs
_PACES = {_EXPORT: INTERVAL, "arxiv.org": 15.0, "www.arxiv.org": 15.0}  # the main site's is from its robots.txt
_FEED_BYTES = 4 * 2**20
_HTML_BYTES = 12 * 2**20
_PDF_BYTES = 30 * 2**20
_ROBOT_CHECK = re.compile(rb"captcha|not a robot|automated (?:download|request)|access denied", re.IGNORECASE)
_ATOM = "{http://www.w3.org/2005/Atom}"
_SAME_TITLE = 0.93


class Arxiv:
    """Only a mirror, named by `base`, may be asked more often than arXiv allows."""

    def __init__(self, base: str | None = None, interval: float = INTERVAL, timeout: float = 20.0) -> None:
        logging.getLogger("arxiv").setLevel(logging.ERROR)
        paces = {host: interval if base else max(interval, pace) for host, pace in _PACES.items()}
        self._fetcher = Fetcher(paces, base, timeout, tries=3)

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
        try:
            return FullText(from_html(self._document(f"html/{versioned}", _HTML_BYTES)), "html")
        except Refused:
            raise
        except SourceError:  # most papers from before 2024 have no HTML
            return FullText(from_pdf(self._document(f"pdf/{versioned}", _PDF_BYTES)), "pdf")

    def _document(self, path: str, limit: int) -> bytes:
        page = self._fetcher.get(f"https://{_EXPORT}/{path}", limit)
        if page.status_code == 404:
            raise NoSuchDocument("HTTP 404")
        if page.status_code != 200:
            raise SourceError(f"HTTP {page.status_code}")
        if not (page.content.startswith(b"%PDF") or b"ltx_document" in page.content):
            _stop_at_a_robot_check(page, self._fetcher)
        return page.content

    def _results(self, search: arxiv.Search, before: date | None) -> list[Paper]:
        client = _Client(self._fetcher, page_size=min(search.max_results or 1, 100))
        papers: list[Paper] = []
        with suppress(arxiv.UnexpectedEmptyPageError):  # arXiv's totals overstate what it will deliver
            papers.extend(filter(None, (_paper(result, before) for result in client.results(search))))
        return papers


class _Client(arxiv.Client):
    def __init__(self, fetcher: Fetcher, page_size: int) -> None:
        super().__init__(page_size, delay_seconds=0, num_retries=0)
        self._session = _CheckedSession(fetcher)  # pyright: ignore[reportAttributeAccessIssue]


class _CheckedSession:
    """Stands in for the client's session, which has no timeout and takes any page for an empty feed."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher

    def get(self, url: str, **_: object) -> Page:
        page = self._fetcher.get(url, _FEED_BYTES)
        try:
            feed = etree.fromstring(page.content, etree.XMLParser(resolve_entities=False, no_network=True))
        except etree.XMLSyntaxError:
            feed = None
        if feed is None or feed.tag != f"{_ATOM}feed":
            if b"<feed" not in page.content:
                _stop_at_a_robot_check(page, self._fetcher)
            raise SourceError(f"its reply (HTTP {page.status_code}) is not a whole Atom feed")
        if page.status_code != 200 or "/api/errors" in (feed.findtext(f"{_ATOM}entry/{_ATOM}id") or ""):
            reason = squeeze(feed.findtext(f"{_ATOM}entry/{_ATOM}summary") or f"HTTP {page.status_code}")
            raise SourceError(f"it refused the query ({reason[:120]})")
        return page


def _stop_at_a_robot_check(page: Page, fetcher: Fetcher) -> None:
    if _ROBOT_CHECK.search(page.content):
        raise fetcher.refusal("it took us for a robot")


def _paper(result: arxiv.Result, before: date | None) -> Paper | None:
    """Links are built from the id, never taken from the reply.

    A paper revised after `before` is read as first posted.
    """
    found = re.search(rf"/abs/(?P<id>{IDENTIFIER})(?P<version>v\d+|)\Z", result.entry_id)
    if not found:
        return None
    revised = bool(before and result.updated.date() >= before)
    version = "v1" if revised else found["version"]
    return Paper(
        id=f"arxiv:{found['id']}",
        title=squeeze(result.title),
        abstract="" if revised else squeeze(result.summary),
        url=f"https://arxiv.org/abs/{found['id']}{version}",
        date=result.published.date().isoformat(),
    )


def same_title(one: str, other: str) -> bool:
    if re.findall(r"\d+", one) != re.findall(r"\d+", other):  # "Llama 2" is not "Llama 3"
        return False
    return SequenceMatcher(None, " ".join(words(one)), " ".join(words(other)), autojunk=False).ratio() >= _SAME_TITLE
