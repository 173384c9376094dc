"""The chart command, its files, and the sheet of limitations that screening adds."""

import io
from pathlib import Path

import docx
import openpyxl
import pytest
from bs4 import BeautifulSoup
from support.charts import CLAIMS, REFERENCE

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> [bold]'


@pytest.fixture
def chart(cli):
    Path("claims.txt").write_text(CLAIMS)
    Path("export.csv").write_text(
        "Publication Number,Title,Publication Date,Abstract,Description\n"
        f'US9000001B2,Ball valve,2015-01-06,A valve with a ball is described.,"{REFERENCE}"\n'
        "US9000002B2,Kettle,2016-01-05,A kettle boils water in a jug.,\n",
        encoding="utf-8",
    )
    cli("patents", "import", "export.csv")
    return lambda *options, **keywords: cli(
        "chart", "claims.txt", "US9000001", "--strategy", "checker", *options, **keywords
    )


def words_in(path):
    if path.endswith(".html"):
        return BeautifulSoup(Path(path).read_text(encoding="utf-8"), "lxml").get_text()
    if path.endswith(".xlsx"):
        return " ".join(str(value) for sheet in openpyxl.load_workbook(path) for row in sheet.values for value in row)
    return "".join(docx.Document(path).element.xpath("//w:t/text()"))


def test_json_keeps_the_contract(chart):
    (claim,) = chart("--claim", "3", "--json").json["claims"]
    assert claim["number"] == 3
    assert claim["finding"] == "all-found"
    assert claim["limitations"][-1].keys() >= {"text", "finding", "p", "quote", "where"}
    assert claim["limitations"][-1]["where"] == "[0002]"


def test_the_terminal_ends_in_plain_words(chart):
    out = chart().out
    assert "Claim 1: every limitation is found." in out
    assert "Claim 2: not found: “further comprising a display" in out


@pytest.mark.parametrize("name", ["chart.docx", "chart.xlsx", "chart.html"])
def test_each_paper_names_the_documents_and_says_what_the_user_overruled(chart, name):
    chart("--out", name, "--overrule", f"2.1=found: {HOSTILE}")
    words = words_in(name)
    assert "claims.txt" in words
    assert "US9000001 · Ball valve · 6 January 2015" in words
    assert "a helical spring that presses a ball against a seat" in words
    assert "Overruled by the user. The software said: not found." in words
    assert HOSTILE in words
    assert "not a legal opinion" in words


def test_a_limitation_never_becomes_a_formula(cli):
    cli("chart", "=SUM(A1) of a ball", REFERENCE, "--strategy", "checker", "--out", "chart.xlsx")
    cell = openpyxl.load_workbook("chart.xlsx")["Chart"]["C2"]
    assert cell.value == "=SUM(A1) of a ball"
    assert cell.data_type == "s"


def test_a_saved_chart_is_overruled_in_every_claim_that_has_the_row(chart, cli):
    chart("--out", "chart.json")
    claims = cli("chart", "--from", "chart.json", "--overrule", "1.2=missing", "--json").json["claims"]
    assert [claim["finding"] for claim in claims] == ["missing"] * 3
    assert claims[2]["limitations"][1]["overruled"] == "found"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--claim", "9"], "There is no claim 9"),
        (["--out", "chart.pdf"], ".docx"),
        (["--overrule", "1.2=maybe"], "found, missing or unclear"),
        (["--overrule", "7.1=found"], "no row 7.1"),
        (["--from", "chart.json"], "Give it no claims"),
    ],
)
def test_mistakes_are_named(chart, options, message):
    assert message in chart(*options, status=2).err


def test_an_input_is_never_overwritten(cli):
    Path("reference.html").write_text(f"<p>{REFERENCE}</p>", encoding="utf-8")
    ran = cli("chart", CLAIMS, "reference.html", "--strategy", "checker", "--out", "reference.html", status=2)
    assert "overwritten" in ran.err


def test_screening_charts_the_draft_against_each_description(chart, cli):
    options = ("--claim", "2", "--strategy", "checker", "--out", "results.xlsx", "--json")
    first, _ = cli("screen", "claims.txt", "--against", "export.csv", *options).json["patents"]
    assert first["patent"] == "US9000001"
    assert first["limitations_found"] == "3 of 4"
    assert first["differences"] == "Not found: further comprising a display that shows an acidity"
    book = openpyxl.load_workbook("results.xlsx")
    assert book["Results"]["B2"].hyperlink.target == "https://patents.google.com/patent/US9000001"
    assert book["Limitations"]["C1"].value == "US9000001"
    assert "[0001]" in book["Limitations"]["C4"].value


@pytest.mark.slow
def test_the_page_runs_no_script_and_fetches_nothing(chart, browse, tmp_path):
    chart("--out", "chart.html", "--overrule", f"2.1=found: {HOSTILE}")
    assert HOSTILE in browse(tmp_path / "chart.html").inner_text("body")


def test_the_repl_charts_overrules_and_writes(chart, cli, monkeypatch):
    lines = ["/a claims.txt", "/b US9000001", "/chart 2", "/chart 2.1 found It is in Fig. 2", "/chart chart.html"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    assert "Claim 2: every limitation is found." in cli("--strategy", "checker").out
    assert "It is in Fig. 2" in words_in("chart.html")


def test_identical_abstracts_are_compared_by_their_claims(cli):
    for name, part in (("parent.txt", "a spring"), ("child.txt", "a magnet")):
        Path(name).write_text(
            f"ABSTRACT\n\nA valve has a ball.\n\nCLAIMS\n\n1. A valve comprising: a ball; and {part}."
        )
    result = cli("judge", "parent.txt", "child.txt", "--strategy", "checker", "--json").json
    assert result["verdict"] == "different"
    assert "abstracts are identical" in " ".join(result["warnings"])


@pytest.mark.parametrize("name", ["memo.docx", "memo.xlsx", "memo.html"])
def test_a_memo_names_both_documents_and_the_point_that_the_user_overruled(chart, cli, monkeypatch, name):
    Path("other.txt").write_text(CLAIMS.replace("copper", "glass"))
    lines = ["/a claims.txt claim 1", "/b other.txt claim 1", "/run", "/correct d1 same", f"/memo {name}"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    cli("--strategy", "checker")
    words = words_in(name)
    assert "claims.txt and other.txt" in words
    assert "Same invention" in words
    assert "a helical spring that presses a ball against a seat" in words
    assert "Overruled by the user." in words
    assert "Differs" not in words
    assert "not a legal opinion" in words
