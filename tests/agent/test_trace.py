"""Traces: in the terminal, as data, as a page in Chromium, and as a memo."""

import re

import docx
import pypdfium2
import pytest
from support import FLORBIC, KETTLE, NOTES, VALVE

HOSTILE = '</script><script>alert(1)</script><img src="http://127.0.0.1:9/x" onerror="alert(2)"> [bold]"]-->'


@pytest.fixture
def scripted_run(cli, model):
    return cli("judge", f"{FLORBIC} {HOSTILE}", VALVE, "--model", model.name, "--strategy", "research", "--json").json[
        "run"
    ]


def test_runs_are_listed_and_searched(cli, scripted_run):
    other = cli("judge", KETTLE, KETTLE, "--strategy", "checker", "--json").json["run"]
    assert [run["run"] for run in cli("runs", "--json").json] == [other, scripted_run]
    assert [run["run"] for run in cli("runs", "SOLAR", "research", "--json").json] == [scripted_run]
    assert cli("runs", "%", "--json").json == []
    assert other in cli("runs").out
    assert "tellapart runs" in cli("trace", "zzz", status=2).err


def test_a_trace_is_drawn_and_exported(cli, scripted_run):
    drawn = cli("trace", scripted_run[:5]).out
    assert "[bold]" in drawn
    assert "accepted p1" in drawn
    exported = cli("trace", "last", "--json").json
    assert {node["kind"] for node in exported["nodes"]} == {
        "patent",
        "element",
        "question",
        "query",
        "paper",
        "passage",
        "answer",
        "verdict",
    }
    assert exported["events"][-1]["result"] == exported["result"]
    for line in cli("trace", "last", "--mermaid").out.splitlines()[2:]:
        assert re.fullmatch(r'  n\d+(\["[^"<>\[\]]*"\](:::muted)?| -(\.-|-)> n\d+)', line)


def test_two_runs_show_where_they_parted(cli, scripted_run):
    again = cli("replay", scripted_run, "--json").json["run"]
    assert "never parted" in cli("trace", scripted_run, again).out
    edited = cli("replay", scripted_run, "--answer", "q1=It is a filter.", "--json").json["run"]
    parting = cli("trace", scripted_run, edited, "--json").json
    assert parting["second"][0] == "you corrected the answer to q1"
    assert any(step.startswith("answer") for step in parting["shared"])


def test_the_page_of_a_real_run_works_in_a_browser(cli, browse, tmp_path):
    cli(
        "judge",
        f"{FLORBIC} {HOSTILE}",
        f"{VALVE} {HOSTILE}",
        "--model",
        "starter",
        "--strategy",
        "research",
        "--offline",
        "--corpus",
        NOTES,
    )
    cli("trace", "last", "--influence", "--html", "page.html")
    page = browse(tmp_path / "page.html", color_scheme="dark")
    assert HOSTILE in page.inner_text(".texts")
    assert "florbic gate" in page.inner_text("mark")
    assert page.locator(".node.passage.muted").count() > 0
    page.click('.node[data-id="q1"]')
    page.click("#details summary")
    assert 'Ask what "florbic gate" means.' in page.inner_text("#details")
    assert "tokens" in page.inner_text("#details")
    page.press('.node[data-id="q1"]', "ArrowRight")
    assert page.inner_text("#details h3") == "Query"
    page.click('.node[data-id="verdict"]')
    assert re.search(r"judge \d+%", page.inner_text("#details"))
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.click("#theme")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != dark
    assert "How p_same moved" in " ".join(
        sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())
    )


def test_no_two_nodes_overlap(cli, model):
    from tellapart.agent.workspace import Workspace
    from tellapart.agent.trace.layout import lay_out
    from tellapart.agent.trace.reasoning import reasoning_graph
    from tellapart.graphs.schema.settings import Settings

    cli("judge", FLORBIC, VALVE, "--model", model.name, "--strategy", "science", "--corpus", NOTES)
    boxes = lay_out(reasoning_graph(Workspace(Settings.load()).events("last"))).boxes
    assert len(boxes) > 60
    assert not [(a, b) for a in boxes for b in boxes if a is not b and a.x == b.x and a.y <= b.y < a.y + a.height]


def test_a_memo_fits_a_page_and_says_what_it_is(cli, scripted_run, browse, tmp_path):
    for name in ("memo.html", "memo.docx"):
        cli("trace", "last", "--memo", name)
    page, document = browse(tmp_path / "memo.html"), docx.Document(tmp_path / "memo.docx")
    assert len(pypdfium2.PdfDocument(page.pdf(format="A4"))) == 1
    for text in (page.inner_text("body"), " ".join(paragraph.text for paragraph in document.paragraphs)):
        assert all(
            part in text for part in ("not a legal opinion", scripted_run, "arxiv.org/abs/2003.00001", "scripted")
        )
    assert document.tables[0].cell(1, 1).text == "“A drip line is fed by a solar pump.”"
    assert ".docx" in cli("trace", "last", "--memo", "memo.pdf", status=2).err
