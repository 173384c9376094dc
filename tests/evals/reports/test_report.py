from pathlib import Path

import pandas as pd
import pytest
from support import FLORBIC, KETTLE, NOTES, VALVE
from tellapart.agent import load_results
from tellapart.evals.reports import page


def test_unlabelled_pairs_need_a_label_and_the_audit_says_what_that_means(sweep):
    pd.DataFrame({"a": [FLORBIC, KETTLE], "b": [KETTLE, KETTLE]}).to_csv("theirs.csv")
    assert "--label different" in sweep("--strategy", "baseline", pairs="theirs.csv", status=2).err
    report = sweep("--strategy", "baseline", "--label", "different", "--json", pairs="theirs.csv").json
    accuracy = {line["cell"]: line["accuracy"] for line in report["scores"]}
    assert accuracy["always-different"] == 1
    assert "one class only" in report["audit"][0]
    assert "Identical texts" in report["audit"][1]


def test_a_report_says_who_decided_who_settled_and_how_often_it_searched(sweep, fake_model, write_lines):
    fake_model.plan = ["question", "search", "read", "answer"]
    fake_model.search_tool = "search_corpus"
    pairs = write_lines("pairs.jsonl", [{"a": FLORBIC, "b": VALVE, "label": "same"}])
    options = ("--strategy", "agent,checker", "--set", "planning=tools", "--corpus", NOTES, "--source", "none")
    report = sweep(*options, "--json", pairs=pairs).json
    agent, checker = report["loop"]
    assert agent["searched"] == 1
    assert agent["decided_by_model"] == pytest.approx(5 / 6)  # code has the checker read first
    assert agent["settled_by_literature"] == 1
    assert checker["searched"] == 0
    assert checker["decided_by_model"] == 0
    assert report["relations"][0]["equivalent"] == 1
    assert load_results("out")["relation"][0] == "equivalent"


def test_being_sure_and_wrong_is_counted_and_flagged(sweep, write_lines):
    pairs = [{"a": FLORBIC, "b": KETTLE, "label": label} for label in ("same", "different")]
    report = sweep("--strategy", "checker", "--json", pairs=write_lines("pairs.jsonl", pairs)).json
    assert report["scores"][0]["sure_and_wrong"] == 1
    assert "Wrong and over 90% sure: checker on 1 of 2" in " ".join(report["audit"])


def test_sweeps_of_other_columns_of_one_file_are_not_compared_pair_by_pair(cli, sweep, write_lines):
    pairs = write_lines("pairs.jsonl", [{"a": FLORBIC, "b": KETTLE, "c": VALVE, "label": "different"}])
    sweep("--strategy", "baseline", pairs=pairs)
    sweep("--strategy", "checker", "--column", "b=c", pairs=pairs, out="other")
    report = cli("report", "out", "other", "--json").json
    assert "2 pairs" in report["title"]
    assert "comparisons" not in report


def test_a_users_kinds_stay_values(cli, sweep, write_lines):
    kinds = ["cell", "n", "\x1b[31mred\x1b[0m", "50% & $5"]
    pairs = [{"a": FLORBIC, "b": KETTLE, "label": "different", "kind": kind} for kind in kinds]
    sweep("--strategy", "baseline", pairs=write_lines("pairs.jsonl", pairs))
    assert '"cell"' in cli("report", "out").out
    cli("report", "out", "--export", "tables")
    latex = Path("tables/by_kind.tex").read_text()
    assert "\x1b" not in latex
    assert r"50\% \& \$5" in latex


@pytest.mark.slow
def test_the_page_holds_a_bounded_number_of_rows_and_traces(cli, sweep, write_lines, monkeypatch):
    monkeypatch.setattr(page, "MOST_TRACES", 2)
    monkeypatch.setattr(page, "MOST_LISTED", 3)
    pairs = write_lines("pairs.jsonl", [{"a": FLORBIC, "b": KETTLE, "label": "same"}] * 5)
    sweep("--strategy", "checker", pairs=pairs)
    cli("report", "out", "--html", "report.html")
    html = Path("report.html").read_text()
    assert html.count('data-trace="') == 2
    assert "5; the 3 surest are listed" in html

    monkeypatch.setattr(page, "MOST_TRACE_BYTES", 100)
    cli("report", "out", "--html", "report.html")
    assert 'data-trace="' not in Path("report.html").read_text()


@pytest.mark.slow
def test_a_report_calls_no_model_and_its_wrong_pairs_open_their_traces(cli, sweep, fake_model, browse, tmp_path):
    sweep("--sample", "8", "--strategy", "baseline,cot", "--framing", "same,different", "--order", "ab,ba")
    sweep("--sample", "8", "--strategy", "questions", out="second")
    fake_model.seen.clear()
    assert "always-different" in cli("report", "out", "second", "--html", "report.html", "--export", "tables").out
    report = cli("report", "out", "second", "--json").json
    assert fake_model.seen == []
    assert report["comparisons"][-1]["cell"] == "second/questions"
    assert None not in [line["joint_correct"] for line in report["paper"][:16]]
    assert None not in [line["order_flips"] for line in report["biases"][:8]]
    assert len(pd.read_parquet("tables/rows.parquet")) == 72
    assert cli("report", "out", "second", "--latex").out[:-1] == Path("tables/scores.tex").read_text()

    opened = browse(tmp_path / "report.html")
    opened.click("details summary")
    opened.click("button[data-trace]")
    assert "vote" in opened.frame_locator("iframe").locator("body").text_content()
