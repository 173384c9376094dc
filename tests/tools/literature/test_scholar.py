"""Google Scholar's client."""

import subprocess
import sys

import pytest
from support import ROOT
from support.servers import Answer, scholar_page
from tellapart.tools.errors import SourceError
from tellapart.tools.literature.arxiv import Arxiv
from tellapart.tools.literature.base import Query
from tellapart.tools.literature.scholar import Scholar


@pytest.fixture
def connect(arxiv, scholar):
    return lambda: Scholar(Arxiv(arxiv.url, 0), scholar.url, 0)


def test_a_page_of_results_is_read(scholar, connect):
    scholar.page = (ROOT / "tests" / "fixtures" / "replies" / "scholar-results.html").read_bytes()
    article, book = connect().rows(Query("florbic gate"))
    assert article.id == "arxiv:2099.00001"
    assert article.title == "Florbic gates and their seals"
    assert article.date == "2023"
    assert book.title == "A handbook of valves"
    assert book.date is None
    assert book.snippet


def test_papers_resolve_by_link_or_checked_title_and_duplicates_merge(scholar, connect):
    scholar.page = scholar_page(
        ("Florbic gates in irrigation", "https://arxiv.org/abs/2003.00001", "… bits of …"),
        ("Wear of Florbic Gate Seals", "https://example.org/1", "… more bits …"),
        ("Florbic gates in irrigation.", "https://example.org/2", "… the journal's copy …"),
        ("Wear of florbic", "https://example.org/3", "… another paper …"),
    )
    source = connect()
    found = source.search(Query("florbic gate"))
    assert [paper.id.partition(":")[0] for paper in found] == ["arxiv", "arxiv", "scholar"]
    assert [paper.title for paper in found if paper.snippet] == ["Wear of florbic"]
    assert found[1].abstract == "Seals of a florbic gate wear out."
    assert source.full_text(found[0]).level == "html"
    assert source.full_text(found[2]) is None


def test_a_single_hit_is_returned(scholar, connect):
    scholar.page = scholar_page(("A lone paper", "https://example.org", "…")).replace("gs_scl", "gs_scl gs_fmar")
    assert [row.title for row in connect().rows(Query("lone paper"))] == ["A lone paper"]


@pytest.mark.parametrize(
    "block",
    [
        Answer("Forbidden", 403),
        Answer("", 429),
        Answer('<html><div id="gs_captcha_ccl"></div></html>'),
        Answer("<html>Our systems have detected unusual traffic</html>"),
        Answer("", 302, {"Location": "http://127.0.0.1:9/sorry"}),
    ],
)
def test_the_first_block_is_the_last_request(scholar, connect, block):
    scholar.fault = lambda _: block
    source = connect()
    for _ in range(2):
        with pytest.raises(SourceError, match="blocked"):
            source.search(Query("gears"))
    (seen,) = scholar.seen
    assert seen.headers["User-Agent"].startswith("tellapart/")


def test_an_unknown_page_is_a_failure_and_no_match_is_not(scholar, connect):
    assert connect().search(Query("gears")) == []
    scholar.page = "<html><body>Down for maintenance</body></html>"
    with pytest.raises(SourceError, match="not a page of results"):
        connect().search(Query("gears"))


@pytest.mark.slow
def test_importing_scholarly_leaves_the_environment_alone(tmp_path):
    (tmp_path / ".env").write_text("PLANTED=1\n")
    code = (
        "import os; from tellapart.tools.literature.scholar import _scholarly; _scholarly(); "
        "print(os.environ.get('PLANTED'))"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=tmp_path)
    assert ran.stdout == "None\n"
