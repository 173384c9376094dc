import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import pairwise

import pytest
from support import make_pdf, shared
from support.servers import Answer, Server, feed, paper
from tellapart.tools.errors import SourceError
from tellapart.tools.literature import rate_limit
from tellapart.tools.literature.arxiv import Arxiv
from tellapart.tools.literature.base import Query
from tellapart.tools.literature.fulltext import from_html, from_pdf
from tellapart.tools.text import words


def recorded(folder):
    path = shared(f"science/arxiv/{folder}")
    return [(path / name, entry) for name, entry in json.loads((path / "manifest.json").read_text()).items()]


def test_every_recorded_reply_gives_what_its_manifest_says(arxiv):
    for path, entry in recorded("api"):
        arxiv.fault = lambda _, path=path, entry=entry: Answer(path.read_bytes(), entry["http_status"])
        search, query = Arxiv(arxiv.url, 0).search, Query("testing", entry["entries"] or 10)
        if entry["http_status"] == 200:
            found = search(query)
            assert len({p.id for p in found}) == entry["entries"], path.name
            assert all(p.title and p.abstract and p.url.startswith("https://arxiv.org/abs/") for p in found)
        else:
            with pytest.raises(SourceError, match="rate" if entry["kind"] == "rate_limited" else "refused"):
                search(query)


def test_recorded_html_has_its_sections_and_no_furniture():
    for path, entry in recorded("html"):
        text = from_html(path.read_bytes())
        assert text.startswith(f"## {entry['title']}")
        numbered = [line for line in text.split("\n") if line.startswith("## ") and line.split()[1].isdigit()]
        others = 2 * (entry["arxiv_id"] == "2401.00001v1")  # its abstract and its references are sections too
        assert len(numbered) + others == entry["sections"]
        assert not any(part in text for part in ("References\n", "Journal of Finance, Vol", "Report issue", "LaTeXML"))


def test_recorded_pdfs_have_their_titles_and_no_references():
    for path, entry in recorded("pdf"):
        text = from_pdf(path.read_bytes())
        assert "".join(words(entry["title"])) in "".join(words(text[:1500])), path.name
        assert f"arXiv:{entry['arxiv_id']}" not in text
        assert text.count("arXiv preprint") == 0, path.name


def test_a_topic_is_a_quoted_phrase_in_computing_first_and_then_relaxed(arxiv):
    assert [p.title for p in Arxiv(arxiv.url, 0).search(Query("soil moisture, neural networks"))] == [
        "Moisture sensing"
    ]
    assert arxiv.queries == [
        'all:"soil moisture" AND all:"neural networks" AND (cat:cs.* OR cat:eess.* OR cat:stat.ML)',
        'all:"soil moisture" AND all:"neural networks"',
        'all:"soil moisture"',
    ]
    assert {seen.query["sortBy"] for seen in arxiv.seen} == {"relevance"}
    assert arxiv.seen[0].headers["User-Agent"].startswith("tellapart/")


def test_a_cut_off_date_is_written_with_spaces_and_a_later_revision_is_not_read(arxiv):
    arxiv.papers[0] = arxiv.papers[0] | {"updated": "2022-01-01"}
    (found,) = Arxiv(arxiv.url, 0).search(Query("florbic gate", before=date(2021, 1, 1)))
    assert arxiv.queries[0].endswith("submittedDate:[199101010000 TO 202012312359]")
    assert (found.url, found.abstract) == ("https://arxiv.org/abs/2003.00001v1", "")


def test_results_are_paged(arxiv):
    arxiv.papers = [paper(i, f"Gears {i}", "On gears.") for i in range(150)]
    assert len(Arxiv(arxiv.url, 0).search(Query("gears", 120))) == 120
    assert [seen.query["start"] for seen in arxiv.seen] == ["0", "100"]


def test_full_text_comes_from_html_else_from_the_pdf(arxiv):
    arxiv.papers[1] = arxiv.papers[1] | {"form": "pdf"}
    body = [f"Seals of kind {'abcdefghij'[i]} wear out in about a year of steady use in the field." for i in range(10)]
    arxiv.pdf = make_pdf(
        ["Journal of Seals", *body, "1"], ["Journal of Seals", *body[::-1], "References", "Someone, 1999.", "2"]
    )
    source = Arxiv(arxiv.url, 0)
    first, second = map(source.full_text, source.search(Query("florbic gate")))
    assert (first.level, second.level) == ("html", "pdf")
    assert "one-way check valve" in first.text
    assert "Seals of kind e" in second.text
    assert "Journal" not in second.text
    assert "Someone" not in second.text


def test_retry_after_is_obeyed_a_bounded_number_of_times(arxiv, monkeypatch):
    waits = []
    monkeypatch.setattr(rate_limit.time, "sleep", waits.append)
    arxiv.fault = lambda _: Answer("Rate exceeded.", 429, {"Retry-After": "7"}) if len(arxiv.seen) == 1 else None
    assert Arxiv(arxiv.url, 0).search(Query("florbic gate"))
    assert max(waits) > 5
    arxiv.seen.clear()
    arxiv.fault = lambda _: Answer("Rate exceeded.", 429, {"Retry-After": "0"})
    with pytest.raises(SourceError, match="limiting our rate"):
        Arxiv(arxiv.url, 0).search(Query("florbic gate"))
    assert len(arxiv.seen) == 3
    rate_limit.RateLimiter(arxiv.url, 0)._stamp.unlink()


def test_a_long_ban_is_kept_by_every_client(arxiv):
    arxiv.fault = lambda _: Answer("", 429, {"Retry-After": "600"})
    for expected in ("limiting our rate", "stay away"):
        with pytest.raises(SourceError, match=expected):
            Arxiv(arxiv.url, 0).search(Query("gears"))
    assert len(arxiv.seen) == 1
    rate_limit.RateLimiter(arxiv.url, 0)._stamp.unlink()


def test_one_gate_spaces_the_requests_of_threads_and_processes(arxiv):
    code = (
        "from tellapart.tools.literature.http import Fetcher\n"
        f"for _ in range(3): Fetcher(('arxiv.org',), '{arxiv.url}', 0.2, 20, 1).get('https://arxiv.org/x', 99)"
    )
    others = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: Arxiv(arxiv.url, 0.2).search(Query("florbic gate")), range(6)))
    assert [process.wait() for process in others] == [0, 0]
    assert len(arxiv.seen) == 12
    assert min(later.at - earlier.at for earlier, later in pairwise(arxiv.seen)) >= 0.19


def test_no_link_or_redirect_leads_to_another_host(arxiv):
    elsewhere = Server()
    arxiv.fault = lambda seen: Answer("", 302, {"Location": f"{elsewhere.url}/x"}) if "api" not in seen.path else None
    source = Arxiv(arxiv.url, 0)
    with pytest.raises(SourceError, match="another host"):
        source.full_text(source.search(Query("florbic gate"))[0])
    elsewhere.stop()
    assert elsewhere.seen == []


def test_a_redirect_within_the_service_is_followed(arxiv):
    moved = Answer("", 301, {"Location": "https://export.arxiv.org/moved"})
    arxiv.fault = lambda seen: Answer(feed(arxiv.papers)) if seen.path == "/moved" else moved
    assert len(Arxiv(arxiv.url, 0).search(Query("gears"))) == 3
