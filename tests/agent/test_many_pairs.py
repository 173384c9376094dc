"""`tellapart judge --pairs`."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest
from support import FLORBIC, KETTLE, VALVE

ROWS = [
    ["Ref", "B", "A", "verdict"],
    ["=1+1", VALVE, FLORBIC, "mine"],
    ["007", "", KETTLE, ""],
    ["@x", KETTLE, VALVE, ""],
]


def read_csv(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def judge_pairs(cli):
    with Path("pairs.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["My pairs"], *ROWS])

    def run(*arguments, table="pairs.csv", status=2):
        return cli("judge", "--pairs", table, "--strategy", "checker", *arguments, status=status)

    return run


def test_a_bad_row_costs_only_that_row(judge_pairs):
    ran = judge_pairs("--json")
    statuses = {line["id"]: line["status"] for line in map(json.loads, ran.out.splitlines())}
    assert statuses == {"1": "done", "2": "failed", "3": "done"}
    assert "Row 4: Text B is empty" in ran.err


def test_the_users_columns_are_kept_and_never_become_formulas(judge_pairs):
    judge_pairs("--out", "out.xlsx")
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [[cell or "" for cell in line[:4]] for line in sheet.values] == ROWS
    assert sheet["E1"].value == "tellapart_verdict"
    assert sheet["A2"].data_type == "s"
    judge_pairs("--out", "out.csv")
    assert [row["Ref"] for row in read_csv("out.csv")] == ["'=1+1", "007", "'@x"]


def test_each_verdict_comes_with_its_reasons(judge_pairs):
    assert "(written by code)" in " ".join(judge_pairs().out.split())
    judge_pairs("--out", "out.csv")
    row = read_csv("out.csv")[2]
    assert row["rationale"].endswith("(written by code)")
    assert "settled by" in row["points"]
    assert "relation" in row


def test_the_same_command_reuses_its_runs(cli, judge_pairs):
    judge_pairs()
    judge_pairs()
    assert len(cli("runs", "--json").json) == 2


def test_a_malformed_row_is_accounted_for(judge_pairs):
    Path("ragged.csv").write_text(f"a,b\n{FLORBIC},{VALVE}\n{KETTLE},{VALVE},one too many\n")
    ran = judge_pairs("--out", "out.csv", "--json", table="ragged.csv")
    assert [row["status"] for row in read_csv("out.csv")] == ["done", "unreadable row"]
    assert len(ran.out.splitlines()) == 2


def test_a_sheet_that_was_not_read_is_named(judge_pairs):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("More pairs")):
        sheet.append(["a", "b"])
        sheet.append([FLORBIC, VALVE])
    book.save("two.xlsx")
    assert "More pairs" in judge_pairs("--out", "out.xlsx", table="two.xlsx", status=0).err
    assert "More pairs" in openpyxl.load_workbook("out.xlsx")["About"]["A1"].value


def test_a_missing_file_is_never_judged_as_a_text(judge_pairs):
    Path("names.csv").write_text(f"a,b\nmissing.docx,{VALVE}\n")
    assert "no file at missing.docx" in judge_pairs("--json", table="names.csv").err


def test_one_claim_for_a_whole_table_is_refused(cli):
    assert "claim 8" in cli("judge", "--pairs", "pairs.csv", "--claim", "2", status=2).err
