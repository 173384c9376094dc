"""The commands `patents`, `screen` and `pairs`."""

import csv
import json
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support import KETTLE
from support.documents import paragraph, write_csv, write_docx
from support.servers import completion
from tellapart.evals.datasets.pairs import BUNDLED, load_pairs
from tellapart.tools.checker.calibration import calibration_path, load_calibration
from tellapart.tools.patents import similar

EXAMPLES = load_pairs(BUNDLED["examples"])
TEXTS = list(dict.fromkeys(text for pair in EXAMPLES if pair.kind == "neighbour" for text in (pair.a, pair.b)))
CLAIMS = ["1. A kettle with a coil.", "2. The kettle of claim 1, wherein the coil is flat."]


@pytest.fixture
def export():
    header = ["Publication Number", "Title", "Abstract", "Publication Date", "Applicants", "CPC"]
    rows = [
        [f"US {9_000_000 + i:,} B2", f"Title {i}", text, f"{2015 + i % 5}-03-03", f"Firm {i % 3}", "G06F 3/01"]
        for i, text in enumerate(TEXTS)
    ]
    return write_csv("export.csv", [header, *rows])


@pytest.fixture
def patentsview():
    """Three zipped tables about one patent."""
    tables = {
        "g_patent": [["patent_id", "patent_date", "patent_title"], ["10000001", "2018-06-19", "Kettle"]],
        "g_patent_abstract": [["patent_id", "patent_abstract"], ["10000001", KETTLE]],
        "g_claims_2018": [
            ["patent_id", "claim_sequence", "claim_text", "dependent"],
            ["10000001", 1, CLAIMS[1], "claim 1"],
            ["10000001", 0, CLAIMS[0], ""],
        ],
    }
    for name, rows in tables.items():
        with zipfile.ZipFile(f"{name}.tsv.zip", "w") as archive:
            archive.write(write_csv(f"{name}.tsv", rows, delimiter="\t", quoting=csv.QUOTE_NONNUMERIC))
    return [f"{name}.tsv.zip" for name in tables]


def test_tables_merge_by_patent(cli, patentsview):
    assert cli("patents", "import", *patentsview, "--json").json["total"] == 1
    shown = cli("patents", "show", "US10000001B2", "--json").json
    assert shown["title"] == "Kettle"
    assert shown["abstract"] == KETTLE
    assert shown["claims"] == CLAIMS


def test_what_an_import_lacks_is_named_with_where_to_get_it(cli, patentsview):
    assert "Lens" in cli("patents", "import", patentsview[0]).err
    assert "g_detail_desc_text" in cli("judge", "10000001", KETTLE, "--text", "description", status=2).err


def test_any_claim_of_an_imported_patent_is_judged_on_either_side(cli, patentsview):
    cli("patents", "import", *patentsview)
    ran = cli("judge", "10000001", "US10000001 claim 2", "--claim", "2", "--strategy", "checker", "--json")
    assert "A is US10000001: claim 2, read with claim 1." in ran.err
    assert "B is US10000001: claim 2, read with claim 1." in ran.err
    assert ran.json["verdict"] == "same"


def test_a_table_of_pairs_resolves_its_cells_as_judge_does(cli, patentsview):
    cli("patents", "import", *patentsview)
    write_csv("pairs.csv", [["a", "b"], ["US10000001 claim 1", CLAIMS[0]], ["missing.docx", KETTLE]])
    ran = cli("judge", "--pairs", "pairs.csv", "--strategy", "checker", "--json", status=2)
    named, missing = map(json.loads, ran.out.splitlines())
    assert named["verdict"] == "same"
    assert "no file at missing.docx" in missing["error"]


def test_what_is_read_from_a_file_can_be_shown(cli):
    write_docx("draft.docx", *map(paragraph, ["CLAIMS", *CLAIMS, "ABSTRACT", KETTLE]))
    assert KETTLE in cli("patents", "show", "draft.docx").out
    shown = cli("patents", "show", "draft.docx claim 2", "--json").json
    assert shown["claims"] == ["2. A kettle with a coil; wherein the coil is flat."]


@pytest.mark.parametrize(
    ("name", "writer", "options"),
    [("t.xlsx", "to_excel", {}), ("t.parquet", "to_parquet", {}), ("t.json", "to_json", {"orient": "records"})],
)
def test_any_table_imports_with_its_columns_mapped(cli, name, writer, options):
    frame = pd.DataFrame({"Ref": [9833479], "Summary": ["Café kettle"]})
    getattr(frame, writer)(name, **options)
    assert "--column id=NAME" in cli("patents", "import", name, status=2).err
    cli("patents", "import", name, "--column", "id=ref", "--column", "abstract=Summary")
    assert cli("patents", "show", "9833479", "--json").json["abstract"] == "Café kettle"


def test_the_example_files_import_and_replace_no_file_of_the_users(cli):
    cli("patents", "example")
    assert cli("patents", "import", "patents.csv", "--json").json["with_claims"] == 30
    Path("draft.txt").write_text(KETTLE)
    assert "would be overwritten" in cli("patents", "example", status=2).err
    assert Path("draft.txt").read_text() == KETTLE


@pytest.mark.parametrize("embed_all_up_to", [0, 2000])
def test_similar_groups_a_family(cli, export, monkeypatch, embed_all_up_to):
    monkeypatch.setattr(similar, "EMBED_ALL_UP_TO", embed_all_up_to)
    write_csv("more.csv", [["id", "abstract"], ["9100001", TEXTS[0]], ["9100002", TEXTS[0] + " It works."]])
    cli("patents", "import", export, "more.csv")
    first, second, *_ = cli("patents", "similar", "9100001", "--json").json["patents"]
    assert first["id"] == "US9000000"
    assert first["family"] == ["US9100002"]
    assert first["same_text"]
    assert second["id"] == "US9000001"


def test_screen_accounts_for_every_row_and_searches_nothing_outside(cli, export, model, arxiv):
    with export.open("a") as file:
        file.write("US 9500000,=No text,,2016-01-05,,\nrubbish,x,y,,,\n")
    draft = TEXTS[3]
    options = ("--model", model.name, "--strategy", "research", "--shortlist", "3", "--before", "2019", "--json")
    found = cli("screen", draft, "--against", export, "--out", "out.xlsx", *options).json
    assert found["counts"] == {
        "judged": 3,
        "not shortlisted": 13,
        "not before the date": 4,
        "without text": 1,
        "unreadable row": 1,
    }
    assert found["patents"][0]["patent"] == "US9000003"
    assert arxiv.seen == []
    book = openpyxl.load_workbook("out.xlsx")
    assert book["Results"].max_row == 23
    assert "legal opinion" in str(list(book["About"].values))


def test_screen_gives_only_the_unclear_to_the_agent(cli, export, model, home):
    def judges():
        ran = cli("screen", TEXTS[0], "--against", export, "--model", model.name, "--shortlist", "2", "--json")
        return [row["judged_by"] for row in ran.json["patents"][:2]]

    assert judges() == ["checker", "checker"]
    fit = load_calibration(home, "", "")
    path = calibration_path(home, fit.embedder, fit.checker)
    path.parent.mkdir()
    path.write_text(fit.model_copy(update={"clear": (0.0, 0.9)}).model_dump_json())
    assert judges() == ["checker", "agent"]


def screen_before_2019(cli, *rows):
    write_csv("export.csv", [["Publication Number", "Publication Date", "Abstract"], *([*row, KETTLE] for row in rows)])
    return cli("screen", KETTLE, "--against", "export.csv", "--before", "2019", "--strategy", "checker", "--json")


GRANT = ["EP2000002B1", "2020-05-06"]
APPLICATION = ["EP2000002A1", "2015-03-04"]


@pytest.mark.parametrize("rows", [[GRANT, APPLICATION], [APPLICATION, GRANT]])
def test_before_goes_by_the_earliest_publication_in_any_order(cli, rows):
    (patent,) = screen_before_2019(cli, *rows).json["patents"]
    assert patent["outcome"] == "judged"
    assert patent["published"] == "2015-03-04"


def test_before_knows_an_earlier_publication_that_was_imported(cli):
    cli("patents", "import", write_csv("old.csv", [["Publication Number", "Publication Date"], APPLICATION]))
    (patent,) = screen_before_2019(cli, GRANT).json["patents"]
    assert patent["outcome"] == "judged"


def test_before_says_when_it_knows_only_the_grant_date(cli):
    ran = screen_before_2019(cli, GRANT, ["EP2000003A1", "2020-05-06"])
    grant, application = ran.json["patents"]
    assert grant["outcome"] == "not before the date"
    assert "may have been published earlier" in grant["notes"]
    assert not application["notes"]
    assert "left out 1 patent by the grant date alone" in ran.err


def test_pairs_are_built_as_the_paper_builds_them(cli, export):
    more = [
        ["id", "abstract", "date"],
        ["9100001", TEXTS[0].upper(), "2020-01-07"],
        ["9100002", TEXTS[2] + " It works.", "2020-01-07"],
        ["5000000", KETTLE, "1991-03-19"],
    ]
    cli("patents", "import", export, write_csv("more.csv", more))
    found = cli("pairs", "build", "--since", "2015", "--out", "pairs.parquet", "--json").json
    assert found["patents"] == 22
    assert found["identical_excluded"] == 1
    assert found["pairs"] == 21
    assert found["near_duplicates"] == 2
    assert found == cli("pairs", "stats", "pairs.parquet", "--json").json
    pairs = load_pairs(Path("pairs.parquet"))
    assert len(pairs) == 21 - found["mirrored"]
    assert len({frozenset((pair.a, pair.b)) for pair in pairs}) == len(pairs)
    assert "US9000000-US9000001" in {pair.id for pair in pairs}
    assert cli("pairs", "build", "--cpc", "paper", "--out", "pairs.parquet", "--json").json["patents"] == 20
    assert "82.55%" in cli("pairs", "stats", "pairs.parquet").out


def test_pairs_make_marks_its_texts_and_drops_the_misshapen(cli, model):
    write_csv("theirs.csv", [["first abstract", "second abstract"], [KETTLE, TEXTS[0]]])
    model.fault = lambda _: completion(KETTLE.replace("coil", "heater"))
    cli("pairs", "make", "theirs.csv", "--model", model.name, "--out", "made.jsonl")
    rows = [json.loads(line) for line in Path("made.jsonl").read_text().splitlines()]
    assert [row["kind"] for row in rows] == ["", "rephrase", "synonyms", "changed"]
    assert [row["label"] for row in rows] == ["different", "same", "same", "different"]
    assert all("model-written" in row["origin"] for row in rows[1:])
    assert len({pair.group for pair in load_pairs(Path("made.jsonl"))}) == 1
