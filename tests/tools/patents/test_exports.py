"""Exports in the layouts of their sources. The stand-ins are invented and model-written."""

import gzip
import json
from contextlib import suppress
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import KETTLE, shared
from support.documents import write_csv
from support.soup import soup
from tellapart.tools.errors import InputError
from tellapart.tools.patents.exports import Export
from tellapart.tools.patents.exports.cells import plain_text
from tellapart.tools.patents.importing import import_exports
from tellapart.tools.patents.numbers import patent_id
from tellapart.tools.patents.store import PatentStore

CLAIMS = {1: "1. A kettle comprising: a spout; and a coil.", 2: "2. The kettle of claim 1, with a lid."}
FRENCH = "Une bouilloire a un bec."


def only_patent(path):
    export = Export(Path(path))
    ((_, patent),) = export
    assert export.problems == []
    return patent


def write_json(record, **options):
    Path("t.json").write_text(json.dumps(record, **options))
    return "t.json"


def test_a_csv_of_google_patents():
    rows = [
        ["search URL:", "https://patents.google.com/?q=kettle"],
        ["id", "title", "assignee", "priority date", "publication date", "grant date"],
        ["TW-I400111-B", "Kettle ", "Acme", "2010-01-05", "2013-07-01", "2013-07-01"],
    ]
    patent = only_patent(write_csv("t.csv", rows))
    assert patent.id == "TWI400111"
    assert patent.title == "Kettle"
    assert patent.may_be_older


def test_a_csv_of_lens():
    rows = [
        ["#", "Jurisdiction", "Kind", "Display Key", "Publication Date", "Abstract", "CPC Classifications"],
        [1, "US", "A1", "US 2011/0100002 A1", "2011-05-05", KETTLE, "A47J27/21;;H05B3/82"],
    ]
    patent = only_patent(write_csv("t.csv", rows, "utf-8-sig"))
    assert patent.id == "US20110100002"
    assert patent.cpc == {0: "A47J27/21", 1: "H05B3/82"}
    assert not patent.may_be_older


def test_a_csv_of_espacenet_with_several_publications_in_a_cell():
    rows = [
        ["Espacenet"],
        ["1 result found for kettle"],
        [],
        ["No", "Title", "Abstract", "Applicants", "Publication number", "Publication date", "Earliest publication"],
        [1, "Kettle", KETTLE, "Société Thé", "EP2000002A1 \nEP2000002B1", "2009-03-04 \n2011-05-11", "02.03.2009"],
    ]
    patent = only_patent(write_csv("t.csv", rows, "cp1252", delimiter=";"))
    assert patent.id == "EP2000002"
    assert patent.assignee == "Société Thé"
    assert patent.date == "2011-05-11"
    assert patent.published == "2009-03-02"


def test_a_query_of_patentsview_with_its_doubled_quotes():
    rows = [["patent_number", "patent_title"], ['"5000002"', '"A ""quiet"" kettle"']]
    assert only_patent(write_csv("t.csv", rows)).title == 'A "quiet" kettle'


def test_a_country_beside_patentsviews_numbers_is_not_their_office():
    rows = [["patent_id", "assignee_organization", "country"], ["5000002", "Acme", "JP"]]
    assert only_patent(write_csv("t.csv", rows)).id == "US5000002"


def write_patentscope(*rows):
    book = openpyxl.Workbook()
    for row in [[], ["Time:", "01.02.2024 10:00:00"], ["Query:", "kettle"], [], *rows]:
        book.active.append(row)
    book.save("t.xlsx")
    return Path("t.xlsx")


def test_a_sheet_of_patentscope_has_the_office_in_a_column_of_its_own():
    patent = only_patent(
        write_patentscope(
            ["Application Id", "Publication Number", "Publication Date", "Country", "Abstract"],
            ["EP14000009", "2000002", "04.03.2009", "EP", f"(FR) {FRENCH} (EN) <p>{KETTLE}</p>"],
        )
    )
    assert patent.id == "EP2000002"
    assert patent.date == "2009-03-04"
    assert patent.abstract == KETTLE


def test_patentscopes_own_keys_are_used_with_a_warning():
    export = Export(write_patentscope(["Application Id", "Title"], ["WO2011000002", "Kettle"], ["US73000009", "Pot"]))
    assert [patent.id for _, patent in export] == ["WO2011000002", "US73000009"]
    assert "Publication Number" in export.notes[0]


LENS = {
    "lens_id": "000-000-000-000-002",
    "jurisdiction": "EP",
    "doc_number": "2000002",
    "kind": "B1",
    "date_published": "2011-05-11",
    "biblio": {
        "invention_title": [{"text": "Bouilloire", "lang": "fr"}, {"text": "Kettle", "lang": "en"}],
        "parties": {"applicants": [{"extracted_name": {"value": "ACME"}}]},
        "classifications_cpc": {"classifications": [{"symbol": "A47J27/21"}]},
    },
    "abstract": [{"text": FRENCH, "lang": "fr"}, {"text": KETTLE, "lang": "en"}],
    "claims": [
        {"claims": [{"claim_text": [FRENCH]}], "lang": "fr"},
        {
            "claims": [
                {"claim_text": ["A kettle comprising:", "a spout; and a coil."]},
                {"claim_text": ["The kettle of claim 1, with a lid."]},
            ],
            "lang": "en",
        },
    ],
    "description": {"text": "[0001] Water boils.\n[0002] It is hot.", "lang": "en"},
}
BIGQUERY = {
    "publication_number": "EP-2000002-B1",
    "country_code": "EP",
    "publication_date": 20110511,
    "grant_date": 0,
    "title_localized": [{"text": "Bouilloire", "language": "fr"}, {"text": "Kettle", "language": "en"}],
    "abstract_localized": [{"text": FRENCH, "language": "fr"}, {"text": KETTLE, "language": "en"}],
    "claims_localized": [{"text": "We claim:\n" + "\n".join(CLAIMS.values()), "language": "en"}],
    "description_localized": [{"text": "[0001] Water boils.\n[0002] It is hot.", "language": "en"}],
    "assignee_harmonized": [{"name": "ACME", "country_code": "GB"}],
    "cpc": [{"code": "A47J27/21", "inventive": True}],
}


def saved_by_pandas(method, name):
    getattr(pd.DataFrame([BIGQUERY]), method)(name)
    return name


@pytest.mark.parametrize(
    "save",
    [
        lambda: write_json(LENS),
        lambda: write_json({"total": 1, "data": [LENS]}, indent=2),
        lambda: write_json(BIGQUERY),
        lambda: saved_by_pandas("to_parquet", "t.parquet"),
        lambda: saved_by_pandas("to_csv", "t.csv"),
    ],
    ids=["Lens", "a reply of Lens", "BigQuery", "BigQuery as Parquet", "BigQuery as CSV"],
)
def test_a_nested_record_gives_plain_english(save):
    patent = only_patent(save())
    assert patent.id == "EP2000002"
    assert patent.title == "Kettle"
    assert patent.abstract == KETTLE
    assert patent.claims == CLAIMS
    assert patent.description == "[0001] Water boils.\n\n[0002] It is hot."
    assert patent.date == "2011-05-11"
    assert patent.assignee == "ACME"
    assert patent.cpc == {0: "A47J27/21"}


def test_a_record_of_hupd():
    record = {
        "application_number": "14000002",
        "publication_number": "US20160100002A1-20160414",
        "patent_number": "None",
        "date_published": "20160414",
        "patent_issue_date": "20180102",
        "abstract": KETTLE,
        "claims": " ".join(CLAIMS.values()),
        "background": "<SOH> BACKGROUND <EOH>Water boils slowly.",
        "full_description": "The coil is in the base.",
    }
    patent = only_patent(write_json(record, indent=4))
    assert patent.id == "US20160100002"
    assert patent.published == "2016-04-14"
    assert patent.claims == CLAIMS
    assert patent.part("description") == "Water boils slowly. The coil is in the base."


GRANT = """<?xml version="1.0"?><!DOCTYPE us-patent-grant [<!ENTITY x SYSTEM "secret.txt">]><us-patent-grant>
<publication-reference><document-id><country>US</country><doc-number>09000002</doc-number><date>20150407</date>
</document-id></publication-reference><related-publication><document-id><date>20130905</date></document-id>
</related-publication><abstract><p num="0000">A kettle &x; boils.</p></abstract>
<description><heading>Summary</heading><p num="0001">The coil <b>12</b> is hot.</p><p num="0000">x = 1</p>
<description-of-drawings><p num="0002">FIG. 1 shows it.</p></description-of-drawings></description>
<claims><claim><claim-text>1-4. (canceled)</claim-text></claim>
<claim><claim-text>5. A kettle with:<claim-text>a coil.</claim-text></claim-text></claim></claims></us-patent-grant>"""


def test_the_usptos_xml_keeps_paragraph_numbers_and_the_related_publication():
    Path("secret.txt").write_text("SECRET")
    Path("t.xml").write_text(GRANT)
    reference = only_patent("t.xml").reference()
    assert reference.date == "2015-04-07"
    assert reference.published == "2013-09-05"
    assert [(passage.where, passage.text) for passage in reference.passages()] == [
        ("abstract", "A kettle boils."),
        ("[0001]", "The coil 12 is hot."),
        ("[0001]", "x = 1"),
        ("[0002]", "FIG. 1 shows it."),
        ("claim 5", "A kettle with: a coil."),
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Abstract not available for EP0200002Abstract of corresponding document: US4600002A kettle.", "A kettle."),
        ("Abstract not available for EP0200002A1 - abstract of corresponding document: US4600002A A pot.", "A pot."),
        ("Abstract not available for EP0200002", ""),
        ("No abstract available.", ""),
        ("N/A", ""),
        ("[]", ""),
        ("[{'text': 'Un pot', 'language': 'fr'}\n {'text': 'A pot', 'language': 'en'}]", "A pot"),
        ("[{'size': 3}]", ""),
        ("[0001] A kettle [sic]", "[0001] A kettle [sic]"),
        ("Missing teeth are replaced.", "Missing teeth are replaced."),
        ("H<sub>2</sub>O &amp; steam, if a<b", "H2O & steam, if a<b"),
    ],
)
def test_a_cell_gives_its_text_and_a_placeholder_none(cell, expected):
    assert plain_text(cell) == expected


def test_dates_that_could_be_read_either_way_are_named():
    export = Export(write_csv("t.csv", [["id", "date"], ["9000002", "03/04/2019"], ["9000003", "soon"]]))
    assert [patent.date for _, patent in export] == ["2019-03-04", ""]
    assert "either way" in export.notes[0]
    assert "Row 3: 'soon' is not a date" in export.notes[1]


def test_an_error_names_the_archive_and_not_its_temporary_copy():
    Path("t.csv.gz").write_bytes(gzip.compress(b"foo,bar\n1,2\n"))
    with pytest.raises(InputError, match=r"^t\.csv\.gz has the columns foo, bar"):
        list(Export(Path("t.csv.gz")))


def test_a_row_without_a_number_is_reported():
    export = Export(write_csv("t.csv", [["id", "abstract"], ["nonsense", "x"], ["9000002", "y"]]))
    assert [number for number, _ in export] == [3]
    assert export.problems == ["Row 2 has 'nonsense' for a patent number."]


def test_every_real_export_gives_its_expected_counts(tmp_path):
    folder = shared("patents/formats")
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        store = PatentStore(tmp_path / name)
        report = import_exports([folder / name], store)
        assert report.skipped == [], name
        assert report.records == expected["records"], name
        assert report.with_abstract == expected["with_abstract"], name
        assert report.total == expected["distinct_ids"], name
        title = store.require(expected["first_id"]).title
        assert title.replace('"', "") == (expected["first_title"] or "").replace('"', ""), name


STARTS = [
    b"id,abstract,date,claims\n",
    b'{"id": "9000001", "abstract": ',
    b'{"doc_number": 9000001, "biblio": {"claims": [{"claim_text": ',
    b'[{"id": 1, "title": 2}, ',
    b"PAR1",
    b"PK\x03\x04",
    b"\xd0\xcf\x11\xe0",
    b"\xff\xfe",
    b"<?xml ?><us-patent-grant>",
    b"",
]
PIECES = ("9000001", ",", '"', "\n", "\r", "{", "[", "}", "]", "'text'", ":", "1/2/03", "1. A", "</us-patent-grant>")


@given(st.sampled_from(STARTS), st.binary(max_size=60) | soup(*PIECES).map(str.encode))
def test_any_junk_is_read_or_refused(start, rest):
    Path("t.csv").write_bytes(start + rest)
    with suppress(InputError):
        for _, patent in Export(Path("t.csv")):
            assert patent_id(patent.id) in (patent.id, None)
