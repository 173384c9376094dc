"""Google Scholar finds the papers, and arXiv supplies their text.

`scholarly` only builds URLs and parses pages. Its own getter retries for ever, disguises itself and opens a browser at
a captcha, so ours replaces it. At the first block we stop, and stay away for an hour.
"""

import os
import re
import threading
import time
from functools import cache
from itertools import islice
from typing import Any

from bs4 import BeautifulSoup

from ..errors import SourceError, one_line
from ..text import digest, squeeze, words
from .arxiv import IDENTIFIER, Arxiv, same_title
from .base import FullText, Paper, Query
from .http import Fetcher

INTERVAL = 10.0
_PAGE_BYTES = 3 * 2**20
_AWAY_SECONDS = 3600.0
_ARXIV_LINK = re.compile(rf"https?://(?:www\.|export\.)?arxiv\.org/(?:abs|pdf|html)/({IDENTIFIER})")
_CAPTCHA = "#gs_captcha_ccl, #gs_captcha_f, #recaptcha, #captcha-form, .rc-doscaptcha-body"
_lock = threading.Lock()  # scholarly's Navigator is a singleton that keeps page state


class Scholar:
    def __init__(
        self, arxiv: Arxiv, base: str | None = None, interval: float = INTERVAL, timeout: float = 20.0
    ) -> None:
        self._arxiv = arxiv
        pace = interval if base else max(interval, INTERVAL)
        self._fetcher = Fetcher(("scholar.google.com",), base, pace, timeout, tries=1)
        self._blocked_until = 0.0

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
        with _lock:
            scholarly, navigator = _scholarly()
            navigator._get_page = lambda url, premium=False: self._page(url)
            text = query.text.replace(",", "")
            query.sent.append(text)
            year = query.before and query.before.year
            try:
                found = scholarly.search_pubs(text, patents=False, citations=False, year_high=year)
                return [_paper(row) for row in islice(found, query.limit)]
            except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
                raise SourceError(f"its page has a layout that cannot be read ({one_line(error, 60)})") from None

    def _on_arxiv(self, rows: list[Paper], query: Query) -> dict[str, Paper]:
        ids = [row.id.removeprefix("arxiv:") for row in rows if row.id.startswith("arxiv:")]
        resolved = {paper.id: paper for paper in self._arxiv.by_ids(list(dict.fromkeys(ids)), query)} if ids else {}
        rest = [row for row in rows if row.id not in resolved and len(words(row.title)) > 2]
        matched = self._arxiv.by_titles([row.title for row in rest], query) if rest else {}
        return resolved | {row.id: matched[row.title] for row in rest if row.title in matched}

    def _page(self, url: str) -> str:
        if time.monotonic() < self._blocked_until:
            raise SourceError("it blocked us earlier, so it is left alone")
        try:
            page = self._fetcher.get(url, _PAGE_BYTES)
        except SourceError as error:
            if "another host" in str(error):  # Google's "unusual traffic" page
                raise self._blocked() from None
            raise
        soup = BeautifulSoup(page.content.decode(errors="replace"), "html.parser")
        rows = soup.select("div.gs_r:has(div.gs_ri)")
        if page.status_code in (403, 429) or soup.select_one(_CAPTCHA) or (not rows and "unusual traffic" in soup.text):
            raise self._blocked()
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

    def _blocked(self) -> SourceError:
        self._blocked_until = time.monotonic() + _AWAY_SECONDS
        return SourceError("it blocked the request, so Scholar is now off")


@cache
def _scholarly() -> tuple[Any, Any]:
    environment = dict(os.environ)  # importing it loads any .env file that it can find
    try:
        from scholarly import scholarly
        from scholarly._navigator import Navigator
    finally:
        for name in os.environ.keys() - environment.keys():
            del os.environ[name]
        os.environ.update(environment)
    return scholarly, Navigator()


def _paper(row: dict[str, Any]) -> Paper:
    bib, link = row["bib"], row.get("pub_url", "")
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
