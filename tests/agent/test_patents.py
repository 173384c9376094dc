"""Importing patents, drafts, `similar` and `screen`."""

import csv
import json
import zipfile
from pathlib import Path

import docx
import openpyxl
import pandas as pd
import pytest
from support import KETTLE, make_pdf, shared
from tellapart.agent.workflows.inputs import resolve
from tellapart.evals.datasets.pairs import BUNDLED, load_pairs
from tellapart.tools.formats.dates import day_first, read_date
from tellapart.tools.patents import similar
from tellapart.tools.patents.numbers import patent_id

EXAMPLES = load_pairs(BUNDLED["examples"])
TEXTS = list(dict.fromkeys(text for pair in EXAMPLES if pair.kind == "neighbour" for text in (pair.a, pair.b)))
APPLICATION = [
    *("KETTLE", "BACKGROUND OF THE INVENTION", "[0001] Water boils slowly, as one", "claims: in every kitchen."),
    *(
        "What is claimed is:",
        "1. A kettle comprising: a spout; and a coil rated at",
        "2.5 kW.",
        "2. The kettle of claim 1, with a lid.",
    ),
    *("3. A method of boiling water, comprising: heating a coil.", "ABSTRACT", KETTLE),
]


def write_csv(name, rows, **options):
    with Path(name).open("w", newline="", encoding=options.pop("encoding", "utf-8")) as file:
        csv.writer(file, **options).writerows(rows)
    return name


@pytest.fixture
def export():
    rows = [
        [f"US {9_000_000 + i:,} B2", f"Title {i}", text, f"{2015 + i % 5}-03-03", f"Firm {i % 3}", "G06F 3/01"]
        for i, text in enumerate(TEXTS)
    ]
    return write_csv(
        "export.csv", [["Publication Number", "Title", "Abstract", "Publication Date", "Applicants", "CPC"], *rows]
    )


def test_every_real_export_gives_its_expected_counts(cli, monkeypatch, tmp_path):
    folder = shared("patents/formats")
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        monkeypatch.setenv("TELLAPART_HOME", str(tmp_path / name))
        found = cli("patents", "import", folder / name, "--json").json
        assert [found[key] for key in ("records", "with_abstract", "total")] == [
            expected[key] for key in ("records", "with_abstract", "distinct_ids")
        ], name
        assert found["skipped"] == []
        title = cli("patents", "show", expected["first_id"], "--json").json["title"]
        assert (title or "").replace('"', "") == (expected["first_title"] or "").replace('"', ""), name


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (
            ["US 9,833,479 B2", "US-9833479-B2", "09833479", "us9833479", "U.S. Pat. No. 9,833,479", "9833479.0"],
            "US9833479",
        ),
        (
            ["US 2015/0112182 A1", "US-2015112182-A1", "https://patents.google.com/patent/US20150112182A1/en"],
            "US20150112182",
        ),
        (["EP2525365A1", "EP 2 525 365 B1"], "EP2525365"),
        (["RE45,678", "US RE45678 E"], "USRE45678"),
        (["D0712345", "USD712345S"], "USD712345"),
        (["A kettle", "42", "", "1. A method"], None),
    ],
)
def test_spellings_of_one_patent_agree(spellings, expected):
    assert {patent_id(spelling) for spelling in spellings} == {expected}


def test_dates_are_read_as_they_are_spelled():
    spellings = [
        "2017-12-05",
        "20171205",
        "2017/12/5 00:00",
        "12/5/2017",
        "5 Dec 2017",
        "December 5th, 2017",
        "05-Dec-17",
        "43074",
    ]
    assert {read_date(spelling) for spelling in spellings} == {"2017-12-05"}
    columns = (
        ["03/04/2019", "25/04/2019"],
        ["03/04/2019", "04/25/2019"],
        ["03.04.2019"],
        ["05/12/2017"],
        ["03/04/2019"],
    )
    assert [day_first(column) for column in columns] == [True, False, True, True, None]


def test_zipped_patentsview_tables_merge_by_patent(cli):
    tables = {
        "g_patent": [["patent_id", "patent_date", "patent_title"], ["10000001", "2018-06-19", "Kettle"]],
        "g_patent_abstract": [["patent_id", "patent_abstract"], ["10000001", KETTLE]],
        "g_claims_2018": [
            ["patent_id", "claim_sequence", "claim_text", "dependent"],
            ["10000001", 1, "2. The kettle of claim 1.", "claim 1"],
            ["10000001", 0, "1. A kettle with a coil.", ""],
        ],
    }
    for name, rows in tables.items():
        with zipfile.ZipFile(f"{name}.tsv.zip", "w") as archive:
            archive.write(write_csv(f"{name}.tsv", rows, delimiter="\t", quoting=csv.QUOTE_NONNUMERIC))
    assert "Lens" in cli("patents", "import", "g_patent.tsv.zip").err
    assert cli("patents", "import", *(f"{name}.tsv.zip" for name in tables), "--json").json["total"] == 1
    shown = cli("patents", "show", "US10000001B2", "--json").json
    assert (shown["title"], shown["abstract"], shown["claims"][0]) == ("Kettle", KETTLE, "1. A kettle with a coil.")
    assert (
        "first independent claim"
        in cli("judge", "10000001", "10000001", "--text", "claims", "--strategy", "checker").err
    )
    assert "g_detail_desc_text" in cli("judge", "10000001", KETTLE, "--text", "description", status=2).err


@pytest.mark.parametrize("writer", ["to_excel", "to_parquet", "to_json"])
def test_any_table_imports_with_its_columns_mapped(cli, writer):
    frame, name = (
        pd.DataFrame({"Ref": [9833479], "Summary": ["Café kettle"]}),
        f"t.{writer[3:].replace('excel', 'xlsx')}",
    )
    getattr(frame, writer)(name, **({"orient": "records", "lines": True} if writer == "to_json" else {}))
    assert "--column id=NAME" in cli("patents", "import", name, status=2).err
    cli("patents", "import", name, "--column", "id=ref", "--column", "abstract=Summary")
    assert cli("patents", "show", "9833479", "--json").json["abstract"] == "Café kettle"


def test_a_bad_row_costs_only_that_row(cli):
    Path("t.csv").write_text(
        'id,abstract\n9000001,fine\nnonsense,x\n9000002,"never closed\n9000003,a,b\n\n9000004,"two\nlines"\n'
    )
    found = cli("patents", "import", "t.csv", "--json").json
    assert (found["records"], sorted(problem.split()[2] for problem in found["skipped"])) == (2, ["3", "4", "5"])


def test_entities_and_archives_are_limited(cli):
    Path("secret.txt").write_text("SECRET")
    document = (
        "<publication-reference><document-id><doc-number>9000001</doc-number></document-id>"
        "</publication-reference><abstract>a &x; b</abstract>"
    )
    Path("t.xml").write_text(
        f'<?xml version="1.0"?><!DOCTYPE r [<!ENTITY x SYSTEM "secret.txt">]><us-patent-grant>'
        f"{document}</us-patent-grant>"
    )
    cli("patents", "import", "t.xml")
    assert cli("patents", "show", "9000001", "--json").json["abstract"] == "a b"
    with zipfile.ZipFile("t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", b"0" * 2**26)
    assert "unpacks to more than" in cli("patents", "import", "t.zip", status=2).err


@pytest.mark.parametrize("name", ["draft.txt", "draft.pdf", "draft.docx"])
def test_the_parts_of_a_whole_application_are_found(name, home):
    document = docx.Document()
    for line in APPLICATION:
        document.add_paragraph(line)
    document.save("draft.docx")
    Path("draft.txt").write_text("\n".join(APPLICATION))
    Path("draft.pdf").write_bytes(make_pdf(APPLICATION[:6], APPLICATION[6:]))
    assert resolve(name, home).text == KETTLE
    claim = resolve(name, home, "claims")
    assert (claim.text, "independent claims: 1, 3" in claim.origin) == (
        "1. A kettle comprising: a spout; and a coil rated at 2.5 kW.",
        True,
    )
    assert resolve(name, home, "claims", 3).text.startswith("3. A method")
    assert resolve(name, home, "description").text == "Water boils slowly, as one claims: in every kitchen."


@pytest.mark.parametrize("embed_all_up_to", [0, 2000])
def test_similar_groups_a_family(cli, export, monkeypatch, embed_all_up_to):
    monkeypatch.setattr(similar, "EMBED_ALL_UP_TO", embed_all_up_to)
    write_csv("more.csv", [["id", "abstract"], ["9100001", TEXTS[0]], ["9100002", TEXTS[0] + " It works."]])
    cli("patents", "import", export, "more.csv")
    first, second, *_ = cli("patents", "similar", "9100001", "--json").json["patents"]
    assert (first["id"], first["family"], first["same_text"], second["id"]) == (
        "US9000000",
        ["US9100002"],
        True,
        "US9000001",
    )


def test_screen_accounts_for_every_row_and_searches_nothing_outside(cli, export, model, arxiv):
    with Path(export).open("a") as file:
        file.write("US 9500000,=No text,,2016-01-05,,\nrubbish,x,y,,,\n")
    rewrite = next(pair for pair in EXAMPLES if pair.id == "lock-rewrite")
    draft, original = (rewrite.b, rewrite.a) if rewrite.a in TEXTS else (rewrite.a, rewrite.b)
    options = ("--model", model.name, "--strategy", "research", "--shortlist", "3", "--before", "2019", "--json")
    found = cli("screen", draft, "--against", export, "--out", "out.xlsx", *options).json
    assert found["counts"] == {
        "judged": 3,
        "not shortlisted": 13,
        "not before the date": 4,
        "without text": 1,
        "unreadable row": 1,
    }
    assert found["patents"][0]["patent"] == f"US{9_000_000 + TEXTS.index(original)}"
    assert arxiv.seen == []
    book = openpyxl.load_workbook("out.xlsx")
    assert (book["Results"].max_row, "legal opinion" in str(list(book["About"].values))) == (23, True)


def test_screen_gives_only_the_unclear_to_the_agent(cli, export, model, home):
    from tellapart.tools.checker.calibration import calibration_path, load_calibration

    fit = load_calibration(home, "", "")
    command = ("screen", TEXTS[0], "--against", export, "--model", model.name, "--shortlist", "2", "--json")
    assert [row["judged_by"] for row in cli(*command).json["patents"][:2]] == ["checker", "checker"]
    (path := calibration_path(home, fit.embedder, fit.checker)).parent.mkdir()
    path.write_text(fit.model_copy(update={"clear": (0.0, 0.9)}).model_dump_json())
    assert [row["judged_by"] for row in cli(*command).json["patents"][:2]] == ["checker", "agent"]


def test_pairs_are_built_as_the_paper_builds_them(cli, export):
    write_csv(
        "more.csv",
        [
            ["id", "abstract", "date"],
            ["9100001", TEXTS[0].upper(), "2020-01-07"],
            ["9100002", TEXTS[2] + " It works.", "2020-01-07"],
            ["5000000", KETTLE, "1991-03-19"],
        ],
    )
    cli("patents", "import", export, "more.csv")
    found = cli("pairs", "build", "--since", "2015", "--out", "pairs.parquet", "--json").json
    assert (found["patents"], found["identical_excluded"], found["pairs"], found["near_duplicates"]) == (22, 1, 21, 2)
    assert found == cli("pairs", "stats", "pairs.parquet", "--json").json
    pairs = load_pairs(Path("pairs.parquet"))
    assert len({frozenset((pair.a, pair.b)) for pair in pairs}) == len(pairs) == 21 - found["mirrored"]
    assert "US9000000-US9000001" in {pair.id for pair in pairs}
    assert cli("pairs", "build", "--cpc", "paper", "--out", "pairs.parquet", "--json").json["patents"] == 20
    assert "82.55%" in cli("pairs", "stats", "pairs.parquet").out


def test_pairs_make_marks_its_texts_and_drops_the_misshapen(cli, model):
    from support.servers import completion

    write_csv("theirs.csv", [["first abstract", "second abstract"], [KETTLE, TEXTS[0]]])
    model.fault = lambda _: completion(KETTLE.replace("coil", "heater"))
    cli("pairs", "make", "theirs.csv", "--model", model.name, "--out", "made.jsonl")
    rows = [json.loads(line) for line in Path("made.jsonl").read_text().splitlines()]
    assert [(row["kind"], row["label"]) for row in rows] == [
        ("", "different"),
        ("rephrase", "same"),
        ("synonyms", "same"),
        ("changed", "different"),
    ]
    assert all("model-written" in row["origin"] for row in rows[1:])
    assert len({pair.group for pair in load_pairs(Path("made.jsonl"))}) == 1
