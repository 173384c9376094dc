"""No command writes over one of its inputs, a run's source file or a store."""

from pathlib import Path

import docx
import pytest
from support import FLORBIC, KETTLE, VALVE

OVERWRITING = [
    "trace last --memo draft.docx",
    "trace last --html link.html",
    "trace last --html home/runs.sqlite",
    "bundle export --out home/runs.sqlite",
    "bundle export --out draft.docx",
    "judge --pairs pairs.csv --strategy checker --out ./pairs.csv",
    "sweep results.csv --strategy checker --out .",
    "sweep pairs.csv --strategy checker --out .",
    "sweep pairs.csv --strategy checker --out home",
    "screen draft.docx --against pairs.csv --out pairs.csv",
    "calibrate pairs.csv --out pairs.csv",
    "pairs make pairs.csv --out pairs.csv",
    "report . --html results.csv",
]


@pytest.fixture
def files(cli, home):
    """A draft that an earlier run was read from, a link to it, two tables of pairs and the run store."""
    draft = docx.Document()
    draft.add_paragraph("ABSTRACT")
    draft.add_paragraph(FLORBIC)
    draft.save("draft.docx")
    Path("link.html").symlink_to("draft.docx")
    Path("pairs.csv").write_text(f"a,b\n{FLORBIC},{VALVE}\n")
    Path("results.csv").write_text(f"a,b,label\n{FLORBIC},{VALVE},same\n")
    cli("judge", "draft.docx", VALVE, "--strategy", "checker")
    cli("judge", KETTLE, KETTLE, "--strategy", "checker")
    return {path: path.read_bytes() for path in map(Path, ("draft.docx", "pairs.csv", "results.csv"))}


def test_each_is_refused_and_nothing_is_lost(cli, files):
    for command in OVERWRITING:
        assert "overwritten" in cli(*command.split(), status=2).err, command
    assert {path: path.read_bytes() for path in files} == files
    assert len(cli("runs", "--json").json) == 2


def test_an_earlier_output_may_be_replaced(cli, files):
    Path("page.html").write_text("the old page")
    cli("trace", "last", "--html", "page.html")
    assert "Same invention" in Path("page.html").read_text()


def test_a_reports_tables_replace_no_file_that_a_run_was_read_from(cli):
    Path("labelled.csv").write_text(f"a,b,label\n{FLORBIC},{VALVE},same\n{FLORBIC},{KETTLE},different\n")
    cli("sweep", "labelled.csv", "--strategy", "checker", "--out", "out")
    pairs = f"a,b\n{FLORBIC},{VALVE}\n"
    Path("counts.csv").write_text(pairs)
    cli("judge", "--pairs", "counts.csv", "--strategy", "checker")
    assert "overwritten" in cli("report", "out", "--export", ".", status=2).err
    assert Path("counts.csv").read_text() == pairs
    assert not Path("scores.csv").exists()
    assert "is a file" in cli("report", "out", "--export", "counts.csv", status=2).err
    for _ in range(2):
        cli("report", "out", "--export", "tables")


def test_the_files_that_were_screened_are_not_overwritten_later(cli):
    cli("patents", "example")
    cli("screen", "draft.txt", "--against", "patents.csv", "--strategy", "checker", "--shortlist", "1")
    for name in ("draft.txt", "patents.csv"):
        assert "overwritten" in cli("trace", "last", "--html", name, status=2).err
