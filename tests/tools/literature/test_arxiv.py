"""arXiv's client: what it asks, what it makes of the replies, and when it stops asking."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import pairwise

import pytest
from support import ROOT, make_pdf
from support.servers import Answer, Server, feed, paper
from tellapart.tools.errors import SourceError
from tellapart.tools.literature import rate_limit
from tellapart.tools.literature.arxiv import Arxiv
from tellapart.tools.literature.base import Paper, Query
from tellapart.tools.literature.fulltext import from_html
from tellapart.tools.literature.http import Fetcher

REPLIES = ROOT / "tests" / "fixtures" / "replies"
FIRST = Paper("arxiv:2003.00001", "Florbic gates in irrigation", url="https://arxiv.org/abs/2003.00001v2")


def client(arxiv):
    return Arxiv(arxiv.url, interval=0)


def test_a_feed_is_read_with_ids_of_both_styles(arxiv):
    arxiv.fault = lambda _: Answer((REPLIES / "arxiv-search.xml").read_bytes())
    new, old = client(arxiv).search(Query("gate"))
    assert new == Paper(
        id="arxiv:2099.00001",
        title="Florbic Gates & Their Seals at $10^5$ Cycles",
        abstract="We cycle florbic gates until their seals fail, and find that wear is <1% a year.",
        url="https://arxiv.org/abs/2099.00001v3",
        date="2023-09-30",
    )
    assert old.id == "arxiv:cond-mat/9913001"


@pytest.mark.parametrize("status", [200, 400])
def test_an_error_feed_is_a_failure_and_not_a_paper(arxiv, status):
    arxiv.fault = lambda _: Answer((REPLIES / "arxiv-error.xml").read_bytes(), status)
    with pytest.raises(SourceError, match="incorrect id format"):
        client(arxiv).search(Query("gate"))


def test_html_gives_the_papers_own_words():
    text = from_html((REPLIES / "arxiv-paper.html").read_bytes())
    headings = [line for line in text.splitlines() if line.startswith("## ")]
    assert headings == ["## Florbic Gates and Their Seals", "## Abstract", "## 1 Introduction", "## 2 Results"]
    assert "check valve. It opens above p_{0} and shuts" in text
    for furniture in ("Zoë", "Funded", "cell 0.37", "1999", "LaTeXML"):
        assert furniture not in text


def test_a_topic_is_a_quoted_phrase_in_computing_first_and_then_relaxed(arxiv):
    (found,) = client(arxiv).search(Query("soil moisture, neural networks"))
    assert found.title == "Moisture sensing"
    assert arxiv.queries == [
        'all:"soil moisture" AND all:"neural networks" AND (cat:cs.* OR cat:eess.* OR cat:stat.ML)',
        'all:"soil moisture" AND all:"neural networks"',
        'all:"soil moisture"',
    ]
    assert {seen.query["sortBy"] for seen in arxiv.seen} == {"relevance"}
    assert arxiv.seen[0].headers["User-Agent"].startswith("tellapart/")


def test_a_cut_off_date_is_written_with_spaces_and_a_later_revision_is_not_read(arxiv):
    arxiv.papers[0] = arxiv.papers[0] | {"updated": "2022-01-01"}
    (found,) = client(arxiv).search(Query("florbic gate", before=date(2021, 1, 1)))
    assert arxiv.queries[0].endswith("submittedDate:[199101010000 TO 202012312359]")
    assert found.url == "https://arxiv.org/abs/2003.00001v1"
    assert found.abstract == ""


def test_results_are_paged(arxiv):
    arxiv.papers = [paper(i, f"Gears {i}", "On gears.") for i in range(150)]
    assert len(client(arxiv).search(Query("gears", 120))) == 120
    assert [seen.query["start"] for seen in arxiv.seen] == ["0", "100"]


def test_full_text_comes_from_html(arxiv):
    found = client(arxiv).full_text(FIRST)
    assert found.level == "html"
    assert "one-way check valve" in found.text


def test_without_html_it_comes_from_the_pdf_less_its_furniture(arxiv):
    arxiv.papers[0] = arxiv.papers[0] | {"form": "pdf"}
    body = [f"Seals of kind {kind} wear out in about a year of steady use in the field." for kind in "abcdefghij"]
    arxiv.pdf = make_pdf(
        ["Journal of Seals", "arXiv:2003.00001v2 [cs.RO] 1 Mar 2020", *body, "1"],
        ["Journal of Seals", *reversed(body), "References", "Someone, 1999.", "2"],
    )
    found = client(arxiv).full_text(FIRST)
    assert found.level == "pdf"
    assert "Seals of kind e" in found.text
    for furniture in ("Journal", "Someone", "arXiv:"):
        assert furniture not in found.text


@pytest.mark.parametrize(
    ("refusal", "reason"),
    [
        (Answer("Forbidden", 403), "HTTP 403"),
        (Answer("", 406), "HTTP 406"),
        (Answer("<html>Please solve this reCAPTCHA</html>"), "robot"),
    ],
)
def test_a_refusal_is_the_last_request_of_any_client(arxiv, refusal, reason):
    arxiv.fault = lambda _: refusal
    source = client(arxiv)
    with pytest.raises(SourceError, match=reason):
        source.full_text(FIRST)
    with pytest.raises(SourceError, match=reason):
        source.search(Query("gears"))
    with pytest.raises(SourceError, match="stay away"):
        client(arxiv).search(Query("gears"))
    assert len(arxiv.seen) == 1


@pytest.fixture
def waits(monkeypatch):
    """What the rate limiter would have slept."""
    seconds = []
    monkeypatch.setattr(rate_limit.time, "sleep", seconds.append)
    return seconds


def test_retry_after_is_obeyed(arxiv, waits):
    busy = Answer("Rate exceeded.", 429, {"Retry-After": "7"})
    arxiv.fault = lambda _: busy if len(arxiv.seen) == 1 else None
    assert client(arxiv).search(Query("florbic gate"))
    assert max(waits) > 5


def test_a_busy_service_is_tried_three_times(arxiv):
    arxiv.fault = lambda _: Answer("Rate exceeded.", 429, {"Retry-After": "0"})
    with pytest.raises(SourceError, match="limiting our rate"):
        client(arxiv).search(Query("florbic gate"))
    assert len(arxiv.seen) == 3


def test_a_long_ban_is_kept_by_every_client(arxiv):
    arxiv.fault = lambda _: Answer("", 429, {"Retry-After": "600"})
    with pytest.raises(SourceError, match="limiting our rate"):
        client(arxiv).search(Query("gears"))
    with pytest.raises(SourceError, match="stay away"):
        client(arxiv).search(Query("gears"))
    assert len(arxiv.seen) == 1


def test_each_host_gets_the_pause_that_it_asks_for(arxiv, waits):
    fetcher = Fetcher({"quick.example": 3, "slow.example": 15}, arxiv.url, timeout=20, tries=1)
    for host in ("quick.example", "slow.example", "quick.example"):
        fetcher.get(f"https://{host}/", limit=99)
    assert waits == pytest.approx([0, 3, 15], abs=1)


@pytest.mark.slow
def test_one_gate_spaces_the_requests_of_threads_and_processes(arxiv):
    code = (
        "from tellapart.tools.literature.http import Fetcher\n"
        f"for _ in range(3): Fetcher({{'arxiv.org': 0.2}}, '{arxiv.url}', 20, 1).get('https://arxiv.org/x', 99)"
    )
    others = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Arxiv(arxiv.url, 0.2).search(Query("florbic gate")), range(6)))
    assert [process.wait() for process in others] == [0, 0]
    assert len(arxiv.seen) == 12
    assert min(later.at - earlier.at for earlier, later in pairwise(arxiv.seen)) >= 0.19


def test_no_redirect_leads_to_another_host(arxiv):
    with Server() as elsewhere:
        arxiv.fault = lambda _: Answer("", 302, {"Location": f"{elsewhere.url}/x"})
        with pytest.raises(SourceError, match="another host"):
            client(arxiv).full_text(FIRST)
    assert elsewhere.seen == []


def test_a_redirect_to_no_valid_address_is_a_failed_search(arxiv):
    arxiv.fault = lambda _: Answer("", 302, {"Location": "http://[broken"})
    with pytest.raises(SourceError, match="not valid"):
        client(arxiv).search(Query("gears"))


def test_a_redirect_within_the_service_is_followed(arxiv):
    moved = Answer("", 301, {"Location": "https://export.arxiv.org/moved"})
    arxiv.fault = lambda seen: Answer(feed(arxiv.papers)) if seen.path == "/moved" else moved
    assert len(client(arxiv).search(Query("gears"))) == 3
