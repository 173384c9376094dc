"""A run ends with a verdict and a warning whatever the literature does."""

import threading
import tracemalloc
from itertools import repeat

import pytest
from support import FLORBIC, VALVE, make_pdf
from support.servers import Answer, feed, paper, scholar_page
from tellapart.graphs.schema import events as ev

NEVER = threading.Event()


def drip():
    while not NEVER.wait(0.1):
        yield b" "


FAULTS = {
    "out of order": lambda _: Answer("Oops", 503),
    "rate limit": lambda _: Answer("Rate exceeded.", 429, {"Retry-After": "0"}),
    "silent": lambda _: NEVER.wait(5) or Answer(""),
    "dripping": lambda _: Answer(drip()),
    "html": lambda _: Answer("<html><body>Maintenance</body></html>"),
    "half a reply": lambda _: Answer(feed([paper(1, "T", "A")])[:400]),
    "broken off": lambda _: Answer(feed([]), length=99_999),
    "200 MB": lambda _: Answer(repeat(b"x" * 2**20, 200)),
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", [*FAULTS, "down"])
def test_a_failed_search_never_reads_as_nothing_found(lead, arxiv, fault):
    arxiv.fault = FAULTS.get(fault)
    if fault == "down":
        arxiv.stop()
    ran = lead("search", source_timeout=0.5, rule=False)
    assert ran.result.status == "done"
    assert ran.result.degraded
    assert [event.outcome for event in ran.of(ev.Searched)] == ["failed"]
    assert "search of arXiv failed" in ran.result.warnings[0]
    assert "could not be reached" in ran.replies[0]
    assert len(arxiv.seen) <= 3


def test_a_huge_paper_is_not_held_in_memory(workspace, arxiv):
    catalogue = workspace().start(FLORBIC, VALVE).run.tools.catalogue
    found = catalogue.search("arxiv", "florbic gate", 10).papers[0]
    arxiv.fault = FAULTS["200 MB"]
    tracemalloc.start()
    text = catalogue.full_text(found)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert text["level"] == "abstract"
    assert text["problem"] == "its reply is larger than 30 MB"
    assert peak < 80 * 2**20


def test_finding_nothing_is_said_and_nothing_is_cited(run, arxiv):
    arxiv.papers = []
    result = run().result
    assert not result.degraded
    assert result.questions[0]["citations"] == []
    assert "Nothing was found" in result.warnings[0]


def test_one_missing_pdf_costs_only_that_papers_full_text(run, arxiv):
    arxiv.papers = [paper(i, f"Florbic gate {i}", f"Abstract {i}.", form=None if i == 2 else "pdf") for i in (1, 2, 3)]
    arxiv.pdf = make_pdf(["A florbic gate is a valve, and this line is long enough to count as some text."] * 9)
    ran = run(strategy="science", k=1)
    assert [row["level"] for row in ran.of(ev.Indexed)[0].papers] == ["pdf", "abstract", "pdf"]
    assert "No full text for arxiv:2003.00002" in ran.result.warnings[0]
    assert not ran.result.degraded  # no later try would find it, so a sweep scores the row


def test_only_papers_worth_reading_are_fetched(run, arxiv):
    arxiv.papers = [paper(i, f"Florbic gate {i}", "On the florbic gate.") for i in range(1, 9)]
    run()
    assert sum(seen.path.startswith("/html") for seen in arxiv.seen) == 2


def test_later_papers_are_dropped_even_if_the_service_ignores_the_date(run, arxiv):
    arxiv.fault = lambda seen: Answer(feed(arxiv.papers[:2])) if seen.query else None
    assert [found["id"] for found in run(before="2021").of(ev.Searched)[0].papers] == ["arxiv:2003.00001"]


def test_a_blocked_scholar_gives_way_to_arxiv(run, scholar):
    scholar.fault = lambda _: Answer("Forbidden", 403)
    ran = run(strategy="science", k=1, source="arxiv,scholar")
    assert [event.source for event in ran.of(ev.Searched)] == ["scholar", "arxiv", "arxiv"]
    assert len(scholar.seen) == 1
    assert "blocked" in ran.result.warnings[0]


def test_a_scholar_only_paper_is_marked_as_a_snippet(run, scholar):
    scholar.page = scholar_page(("Valves of the world today", "https://example.org", "… a florbic gate is a valve …"))
    assert [event.passage["level"] for event in run(source="scholar").of(ev.Assessed)] == ["snippet"]


def test_searches_are_cached_and_failures_are_not(run, arxiv):
    arxiv.fault = FAULTS["html"]
    assert run().result.degraded
    arxiv.fault = None
    assert not run().result.degraded
    arxiv.seen.clear()
    run()
    assert arxiv.seen == []
