"""A run ends with a verdict and a warning whatever the literature does."""

import threading
import tracemalloc
from itertools import repeat

import pytest
from support.servers import Answer, feed, paper, scholar_page
from support import FLORBIC, VALVE, make_pdf
from tellapart.graphs.schema import events as ev

NEVER = threading.Event()


def research(workspace, **settings):
    events = []
    return workspace(**{"strategy": "research", "source_timeout": 1.5} | settings).start(
        FLORBIC, VALVE, events.append
    ).advance(), events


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


@pytest.mark.parametrize("fault", [*FAULTS, "down"])
def test_a_failed_search_never_reads_as_nothing_found(workspace, arxiv, fault):
    arxiv.fault = FAULTS.get(fault)
    if fault == "down":
        arxiv.stop()
    result, events = research(workspace)
    assert (result.status, result.degraded, result.verdict is None) == ("done", True, False)
    assert [event.outcome for event in ev.of_kind(events, ev.Searched)] == ["failed"]
    assert "search of arXiv failed" in result.warnings[0]
    assert "Nothing was found" not in str(result.warnings)
    assert len(arxiv.seen) <= 3


def test_a_huge_paper_is_not_held_in_memory(workspace, arxiv):
    library = workspace().start(FLORBIC, VALVE).run.library
    found = library.search("arxiv", "florbic gate").papers[0]
    arxiv.fault = FAULTS["200 MB"]
    tracemalloc.start()
    text, peak = library.full_text(found), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (text["level"], text["problem"]) == ("abstract", "its reply is larger than 30 MB")
    assert peak < 80 * 2**20


def test_finding_nothing_is_said_and_nothing_is_cited(workspace, arxiv):
    arxiv.papers = []
    result, _ = research(workspace)
    assert (result.degraded, result.questions[0]["citations"]) == (False, [])
    assert "Nothing was found" in result.warnings[0]


def test_one_missing_pdf_costs_only_that_papers_full_text(workspace, arxiv):
    arxiv.papers = [
        paper(i, f"Florbic gate {i}", f"Abstract {i}.", form="none" if i == 2 else "pdf") for i in range(1, 6)
    ]
    arxiv.pdf = make_pdf(["A florbic gate is a valve, and this line is long enough to count as some text."] * 9)
    result, events = research(workspace, strategy="science", k=1)
    assert [row["level"] for row in ev.of_kind(events, ev.Indexed)[0].papers] == [
        "pdf",
        "abstract",
        "pdf",
        "pdf",
        "pdf",
    ]
    assert "No full text for arxiv:2003.00002" in result.warnings[0]


def test_the_agent_fetches_only_papers_worth_reading(workspace, arxiv):
    arxiv.papers = [paper(i, f"Florbic gate {i}", "On the florbic gate.") for i in range(1, 9)]
    research(workspace)
    assert sum(seen.path.startswith("/html") for seen in arxiv.seen) == 2


def test_later_papers_are_dropped_even_if_the_service_ignores_the_date(workspace, arxiv):
    arxiv.fault = lambda seen: Answer(feed(arxiv.papers[:2])) if seen.query else None
    _, events = research(workspace, before="2021")
    assert [found["id"] for found in ev.of_kind(events, ev.Searched)[0].papers] == ["arxiv:2003.00001"]


def test_a_blocked_scholar_gives_way_to_arxiv(workspace, scholar):
    scholar.fault = lambda _: Answer("Forbidden", 403)
    result, events = research(workspace, strategy="science", k=1, source="arxiv,scholar")
    assert [(e.source, e.outcome) for e in ev.of_kind(events, ev.Searched)] == [
        ("scholar", "failed"),
        *[("arxiv", "found")] * 2,
    ]
    assert (len(scholar.seen), "blocked" in result.warnings[0]) == (1, True)


def test_a_scholar_only_paper_is_marked_as_a_snippet(workspace, scholar):
    scholar.page = scholar_page(("Valves of the world today", "https://example.org", "… a florbic gate is a valve …"))
    _, events = research(workspace, source="scholar")
    assert [event.passage["level"] for event in ev.of_kind(events, ev.Assessed)] == ["snippet"]


def test_searches_are_cached_and_failures_are_not(workspace, arxiv):
    arxiv.fault = FAULTS["html"]
    assert research(workspace)[0].degraded
    arxiv.fault = None
    assert not research(workspace)[0].degraded
    arxiv.seen.clear()
    research(workspace)
    assert arxiv.seen == []
