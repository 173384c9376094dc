"""Traces: in the terminal, as data, and as a page in Chromium."""

import json
import re
import tarfile
from itertools import permutations
from pathlib import Path

import pypdfium2
import pytest
from support import FLORBIC, KETTLE, NOTES, ROOT, VALVE
from support.script import call
from tellapart.agent.trace.layout import lay_out
from tellapart.agent.trace.reasoning import COLUMNS, reasoning_graph
from tellapart.agent.workspace import Workspace
from tellapart.graphs.schema.settings import Settings

HOSTILE = '</script><script>alert(1)</script><img src="http://127.0.0.1:9/x" onerror="alert(2)"> [bold]"]-->'


@pytest.fixture
def investigate(cli, fake_model):
    def run(*plan):
        fake_model.plan = list(plan)
        options = ("--model", fake_model.name, "--planning", "tools", "--no-rule", "--json")
        return cli("judge", f"{FLORBIC} {HOSTILE}", f"{VALVE} {HOSTILE}", *options).json["run"]

    return run


@pytest.fixture
def run(investigate):
    return investigate("question", "search", "read", "answer")


@pytest.fixture
def long_run(investigate):
    retrievals = [call("retrieve_passages", point="d1", question=f"Does seal {number} last?") for number in range(7)]
    return investigate("question", "search", "read", *retrievals, "answer")


def test_runs_are_listed_and_searched(cli, run):
    other = cli("judge", KETTLE, KETTLE, "--strategy", "checker", "--json").json["run"]
    assert [found["run"] for found in cli("runs", "--json").json] == [other, run]
    assert [found["run"] for found in cli("runs", "SOLAR", "agent", "--json").json] == [run]
    assert cli("runs", "%", "--json").json == []
    assert "tellapart runs" in cli("trace", "zzz", status=2).err


def test_each_step_shows_its_reason_call_reply_and_point(cli, run):
    drawn = cli("trace", run[:5]).out
    assert "search d1 by the model: “It is in the script.”" in drawn
    assert 'search_arxiv(query="florbic gate")' in drawn
    assert "Searched for “florbic gate”" in drawn
    assert "d1 same by the literature" in drawn
    assert re.search(r"The model made 5 of \d decisions", drawn)
    assert "[bold]" in drawn


def test_a_long_run_folds_by_point(cli, long_run):
    folded = cli("trace").out
    assert "retrieve_passages(" not in folded
    assert "--full" in folded
    assert "Verdict" in folded
    assert cli("trace", "--full").out.count("retrieve_passages(") == 7


def test_a_trace_is_exported(cli, run):
    exported = cli("trace", "--json").json
    answering = next(step for step in exported["steps"] if step["action"] == "answer")
    assert answering["settled"][0]["point"] == "d1"
    assert exported["choosers"]["model"] == 5
    assert {node["kind"] for node in exported["nodes"]} == set(COLUMNS)
    assert exported["events"][-1]["result"] == exported["result"]
    for line in cli("trace", "--mermaid").out.splitlines()[2:]:
        assert re.fullmatch(r'  n\d+(\["[^"<>\[\]]*"\](:::muted)?| -(\.-|-)> n\d+)', line)


def test_two_runs_show_where_they_parted(cli, run):
    again = cli("replay", run, "--json").json["run"]
    assert "never parted" in cli("trace", run, again).out
    overruled = cli("replay", run, "--answer", "d1=differs", "--json").json
    assert overruled["verdict"] == "different"
    assert cli("trace", run, overruled["run"], "--json").json["second"][0] == "you corrected d1"
    assert "corrected d1" in cli("trace", overruled["run"]).out


def test_influence_leaves_out_each_piece_of_evidence(cli, run):
    shifts = cli("trace", "--influence", "--json").json["influence"]
    assert [shift["evidence"] for shift in shifts] == ["q1", "p1"]


def test_a_run_of_format_1_shows_whole(cli):
    with tarfile.open(ROOT / "tests" / "fixtures" / "format-1.tar.gz") as archive:
        archive.extractall(filter="data")
    expected = json.loads(Path("expected.json").read_text())
    drawn = " ".join(cli("trace", expected["run"]).out.split())
    result = cli("trace", expected["run"], "--json").json["result"]
    assert result["questions"][0]["text"] in drawn
    assert result["questions"][0]["citations"][0]["quote"] in drawn
    assert result["differences"][0]["note"] in drawn
    for found in cli("runs", "--json").json:
        cli("trace", found["run"], "--html", "page.html")


def test_no_two_nodes_overlap(cli, fake_model):
    cli("judge", FLORBIC, VALVE, "--model", fake_model.name, "--strategy", "science", "--k", "3", "--corpus", NOTES)
    boxes = lay_out(reasoning_graph(Workspace(Settings.load()).events("last"))).boxes
    assert len(boxes) > 30
    assert not [(a, b) for a, b in permutations(boxes, 2) if a.x == b.x and a.y <= b.y < a.bottom]


@pytest.mark.slow
def test_the_page_works_in_a_browser(cli, long_run, browse, tmp_path):
    cli("trace", "--influence", "--html", "page.html")
    page = browse(tmp_path / "page.html", color_scheme="dark")
    assert HOSTILE in page.inner_text(".texts")
    assert "florbic gate" in page.inner_text("mark")

    assert not page.is_visible("#point-d1 .step")
    page.click("#points a")
    assert 'search_arxiv(query="florbic gate")' in page.inner_text("#point-d1")

    page.click('.node[data-id="q1"]')
    assert "chosen by the model" in page.inner_text("#details")
    page.press('.node[data-id="q1"]', "ArrowRight")
    assert page.inner_text("#details h3") == "Query"
    assert page.evaluate("scrollY") > 0
    assert page.locator("h1").bounding_box()["y"] >= 0

    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.click("#theme")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != dark
    printed = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())]
    assert "How p_same moved" in " ".join(printed)
