"""Granted and published patents as the offices print them. All are invented and model-written."""

import pytest
from support.documents import column, row_by_row, wrapped, write_pdf
from tellapart.tools.patents.drafts import read_draft

ABSTRACT = (
    "A kettle (10) has a spout (12) and a lid. A coil (21) in its base heats the water until it boils, and a "
    "heat-sensitive strip then switches the coil off."
)
CLAIMS = {
    1: "A kettle comprising: a spout; a lid with a vent; a coil that heats at least 10 cups of water; and a "
    "heat-sensitive strip that switches the coil off when steam reaches it.",
    2: "The kettle of claim 1, wherein the thermostatic strip is of two metals.",
}
CITATIONS = ["OTHER PUBLICATIONS", *wrapped("Author A, A history of boiling, 1994, vol. 30, pp. 21-31.")]


def us_grant(code="({})".format):
    """A front page, more citations, a drawing and two columns of specification."""
    header = [
        (60, 770, f"{code(12)} United States Patent"),
        (320, 770, f"{code(10)} Patent No.:"),
        (430, 770, "US 9,000,002 B2"),
        (320, 759, f"{code(45)} Date of Patent:"),
        (430, 759, "Apr. 7, 2015"),
    ]
    left = [
        f"{code(54)} KETTLE THAT SWITCHES",
        "ITSELF OFF",
        f"{code(75)} Inventor: Inventor A, Springfield (US)",
        f"{code(22)} Filed: Mar. 1, 2012",
        f"{code(65)} Prior Publication Data",
        "US 2013/0200002 A1 Sep. 5, 2013",
        f"{code(58)} Field of Search",
        f"{code(56)} References Cited",
        *["5,000,003 A 3/1991 Inventor B"] * 4,
    ]
    right = [*CITATIONS, f"{code(57)} ABSTRACT", *wrapped(ABSTRACT), "2 Claims, 1 Drawing Sheet"]
    own_number = (270, 780, "US 9,000,002 B2")
    first_column = [
        "BACKGROUND",
        *wrapped("Kettles boil dry when they are forgotten, and their coils then burn out. " * 3),
        "What is claimed is:",
        "1. A kettle comprising: a spout; a lid with a vent; a",
    ]
    second_column = [
        "coil that heats at least 10 cups of water; and a heat-",
        "sensitive strip that switches the coil off when steam",
        "reaches it.",
        "2. The kettle of claim 1, wherein the thermo-",
        "static strip is of two metals.",
        "* * * * *",
    ]
    numbers = [(150, 769, "1"), (410, 769, "2"), (305, 711, "5")]
    return [
        header + column(left, top=740) + column(right, x=320, top=740) + [(280, 300, "HEATER")],
        [own_number, (290, 769, "Page 2"), *column(CITATIONS, top=750)],
        [(60, 780, "U.S. Patent Apr. 7, 2015 Sheet 1 of 1 US 9,000,002 B2"), (280, 300, "FIG. 1")],
        [own_number, *numbers, *column(first_column, top=755), *column(second_column, x=320, top=755)],
    ]


@pytest.fixture(params=["round", "square", "stored across the columns"])
def grant(request):
    pages = us_grant("[{}]".format) if request.param == "square" else us_grant()
    if request.param == "stored across the columns":
        pages = map(row_by_row, pages)
    return read_draft(write_pdf("grant.pdf", *pages))


def test_the_front_page_is_read_by_its_fields(grant):
    assert grant.number == "US9000002"
    assert grant.title == "KETTLE THAT SWITCHES ITSELF OFF"
    assert grant.date == "2015-04-07"
    assert grant.published == "2013-09-05"
    assert grant.abstract == ABSTRACT


def test_the_claims_hold_no_header_or_line_number(grant):
    assert {claim.number: claim.text for claim in grant.claims} == CLAIMS


def test_cited_literature_and_drawings_are_no_passages(grant):
    (passage,) = grant.description
    assert passage.where == "page 4"
    assert passage.text.startswith("Kettles boil dry")


def test_an_abstract_runs_on_to_the_second_page():
    start, *rest = wrapped(ABSTRACT)
    first = ["(12) United States Patent", "(10) Patent No.: US 9,000,002 B2", "(57) ABSTRACT", start, "(Continued)"]
    second = ["US 9,000,002 B2", "Page 2", *rest, "2 Claims, 1 Drawing Sheet", *CITATIONS]
    assert read_draft(write_pdf("grant.pdf", column(first), column(second))).abstract == ABSTRACT


def test_an_old_grant_has_its_codes_after_the_office_and_a_bare_number():
    lines = [
        "United States Patent [19] [11] Patent Number: 5,000,002",
        "Inventor A [45] Date of Patent: Mar. 19, 1991",
        "[54] KETTLE",
        "[57] ABSTRACT",
        *wrapped(ABSTRACT),
        "2 Claims, No Drawings",
    ]
    claims = ["5,000,002", "I claim:", *wrapped(f"1. {CLAIMS[1]}")]
    grant = read_draft(write_pdf("grant.pdf", column(lines), column(claims[:3]), column([claims[0], *claims[3:]])))
    assert grant.number == "US5000002"
    assert grant.date == "1991-03-19"
    assert grant.abstract == ABSTRACT
    assert grant.claims.require(1).text == CLAIMS[1]


def test_the_spaces_that_ocr_puts_around_punctuation_hide_no_field():
    lines = [
        "( 12 ) United States Patent ( 10 ) Patent No . : US 9 , 000 , 002 B2",
        "( 45 ) Date of Patent : Apr . 7 , 2015",
        "( 57 ) ABSTRACT",
        "A kettle has a spout .",
        "2 Claims , 1 Drawing Sheet",
    ]
    grant = read_draft(write_pdf("grant.pdf", column(lines)))
    assert grant.number == "US9000002"
    assert grant.date == "2015-04-07"
    assert grant.abstract == "A kettle has a spout ."


def test_an_abstract_may_have_two_paragraphs_and_a_code_without_brackets():
    lines = ["United States Patent 19", "57 ABSTRACT", "A pot is red.", "", *wrapped(ABSTRACT), "", "HEATER", "FIG. 1."]
    assert read_draft(write_pdf("grant.pdf", column(lines))).abstract == f"A pot is red. {ABSTRACT}"


def test_a_european_application_has_no_word_for_its_abstract():
    front = [
        "(19) European Patent Office (11) EP 3 000 002 A1",
        "(12) EUROPEAN PATENT APPLICATION",
        "(43) Date of publication:",
        "06.04.2016 Bulletin 2016/14",
        "(54) Kettle",
        "(57) " + wrapped(ABSTRACT)[0],
        *wrapped(ABSTRACT)[1:],
        "Fig. 1",
    ]
    body = ["EP 3 000 002 A1", "Description", "[0001] Kettles boil dry.", "Claims", *wrapped(f"1. {CLAIMS[1]}")]
    report = ["EP 3 000 002 A1", "EUROPEAN SEARCH REPORT", "1. Category X: a document about kettles."]
    published = read_draft(write_pdf("ep.pdf", column(front), column(body), column(report)))
    assert published.number == "EP3000002"
    assert published.date == "2016-04-06"
    assert published.abstract == ABSTRACT
    assert [passage.where for passage in published.passages()] == ["abstract", "[0001]", "claim 1"]
    assert published.claims.require(1).text == CLAIMS[1]


def test_an_international_application_gives_its_english_abstract():
    front = [
        "(12) INTERNATIONAL APPLICATION PUBLISHED UNDER THE PATENT COOPERATION TREATY",
        "(43) International Publication Date 6 May 2011 (06.05.2011)",
        "(10) International Publication Number WO 2011/000002 A1",
        "(54) Title: KETTLE",
        *wrapped(f"(57) Abstract: {ABSTRACT}", "(57) Abrege : Une bouilloire a un bec."),
    ]
    published = read_draft(write_pdf("wo.pdf", column(front)))
    assert published.number == "WO2011000002"
    assert published.title == "KETTLE"
    assert published.date == "2011-05-06"
    assert published.abstract == ABSTRACT


def test_line_numbers_that_run_into_the_text_are_left_out():
    lines = ["CLAIMS", *wrapped(f"1. {CLAIMS[1]}", f"2. {CLAIMS[2]}", width=24)]
    numbered = [f"{row} {line}" if row % 5 == 0 else line for row, line in enumerate(lines, 1)]
    draft = read_draft(write_pdf("draft.pdf", column(numbered)))
    assert {claim.number: claim.text for claim in draft.claims} == CLAIMS
