"""Google Scholar finds the papers, and arXiv supplies their text.

`scholarly` only builds URLs and parses pages. Its own getter retries for ever, disguises itself and opens a browser at
a captcha, so ours replaces it. At the first block we stop, and stay away for an hour.
"""

import os
import re
import threading
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from bs4 import BeautifulSoup

from ..errors import SourceError, one_line
from ..text import digest, squeeze, words
from .arxiv import IDENTIFIER, Arxiv, same_title
from .base import FullText, Paper, Query
from .http import Fetcher, LedAway

INTERVAL = 10.0
_PAGE_BYTES = 3 * 2**20
_ARXIV_LINK = re.compile(rf"https?://(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/({IDENTIFIER})")
_CAPTCHA = "#gs_captcha_ccl, #gs_captcha_f, #recaptcha, #captcha-form, .rc-doscaptcha-body"
_BLOCKED = "it blocked us as a robot"
_lock = threading.Lock()  # scholarly's Navigator is a singleton that keeps page state


class Scholar:
    def __init__(
        self, arxiv: Arxiv, base: str | None = None, interval: float = INTERVAL, timeout: float = 20.0
    ) -> None:
        self._arxiv = arxiv
        pace = interval if base else max(interval, INTERVAL)
        self._fetcher = Fetcher({"scholar.google.com": pace}, base, timeout, tries=1)

    def search(self, query: Query) -> list[Paper]:
        rows = self.rows(query)
        try:
            resolved = self._on_arxiv(rows, query)
        except SourceError as error:
            query.warnings.append(
                f"Scholar's papers could not be looked up on arXiv ({error}): only snippets are used."
            )
            resolved = {}
        papers: list[Paper] = []
        for paper in (resolved.get(row.id, row) for row in rows):
            if not any(paper.id == kept.id or same_title(paper.title, kept.title) for kept in papers):
                papers.append(paper)
        return papers

    def full_text(self, paper: Paper) -> FullText | None:
        return None if paper.snippet else self._arxiv.full_text(paper)

    def rows(self, query: Query) -> list[Paper]:
        """Scholar's own results. A row that links to arXiv has that paper's id."""
        text = query.text.replace(",", "")
        last_year = query.before.year if query.before else None
        with _lock:
            library = _scholarly()
            library.navigator._get_page = lambda url, premium=False: self._page(url)
            query.sent.append(text)
            try:
                found = library.client.search_pubs(text, patents=False, citations=False, year_high=last_year)
                return [_paper(row) for row in islice(found, query.limit)]
            except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
                raise SourceError(f"its page has a layout that cannot be read ({one_line(error, 60)})") from None

    def _on_arxiv(self, rows: list[Paper], query: Query) -> dict[str, Paper]:
        """The papers that arXiv has, by the id of their row: through its link, or else its title."""
        resolved = {}
        if ids := [row.id.removeprefix("arxiv:") for row in rows if row.id.startswith("arxiv:")]:
            resolved = {paper.id: paper for paper in self._arxiv.by_ids(list(dict.fromkeys(ids)), query)}
        if rest := [row for row in rows if row.id not in resolved and len(words(row.title)) > 2]:
            by_title = self._arxiv.by_titles([row.title for row in rest], query)
            resolved |= {row.id: by_title[row.title] for row in rest if row.title in by_title}
        return resolved

    def _page(self, url: str) -> str:
        try:
            page = self._fetcher.get(url, _PAGE_BYTES)
        except LedAway:  # to Google's "unusual traffic" page
            raise self._fetcher.refusal(_BLOCKED) from None
        soup = BeautifulSoup(page.content.decode(errors="replace"), "html.parser")
        rows = soup.select("div.gs_r:has(div.gs_ri)")
        if soup.select_one(_CAPTCHA) or (not rows and "unusual traffic" in soup.text):
            raise self._fetcher.refusal(_BLOCKED)
        if page.status_code != 200 or not (rows or "did not match any articles" in soup.text):
            raise SourceError(f"its reply (HTTP {page.status_code}) is not a page of results")
        if b"<html" in page.content.lower() and b"</html>" not in page.content.lower():
            raise SourceError("its reply broke off")
        for position, row in enumerate(rows):  # a lone hit and older layouts have other classes, and parse as nothing
            row["class"] = "gs_r gs_or gs_scl"
            row.attrs.setdefault("data-rp", str(position))
        for count in soup.select(".gs_ab_mdw"):
            count.decompose()
        return str(soup)


class _Scholarly(NamedTuple):
    """The library has no annotations that fit."""

    client: Any
    navigator: Any


@cache
def _scholarly() -> _Scholarly:
    environment = dict(os.environ)  # importing it loads any .env file that it can find
    try:
        from scholarly import scholarly
        from scholarly._navigator import Navigator
    finally:
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)
    return _Scholarly(scholarly, Navigator())


def _paper(row: dict[str, Any]) -> Paper:
    bib = row["bib"]
    link = row.get("pub_url", "")
    title = squeeze(bib["title"])
    on_arxiv = _ARXIV_LINK.match(link) or _ARXIV_LINK.match(row.get("eprint_url", ""))
    return Paper(
        id=f"arxiv:{on_arxiv[1]}" if on_arxiv else f"scholar:{digest(words(title))[:12]}",
        title=title,
        abstract=squeeze(bib.get("abstract", "")),
        url=link if link.startswith(("http://", "https://")) else None,
        date=bib["pub_year"] if str(bib.get("pub_year")).isdigit() else None,
        snippet=True,
    )
