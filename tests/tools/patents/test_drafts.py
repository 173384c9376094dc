"""The parts of a whole application, in a text, a Word file or a PDF."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import KETTLE
from support.documents import column, paragraph, write_docx, write_pdf
from support.soup import soup
from tellapart.tools.errors import InputError
from tellapart.tools.patents.drafts import read_draft, read_draft_text

CLAIM = "1. A kettle comprising: a spout; and a coil rated at 2.5 kW."
APPLICATION = [
    "KETTLE",
    "BACKGROUND OF THE INVENTION",
    "[0001] Water boils slowly, as one",
    "claims: in every kitchen.",
    "What is claimed is:",
    "1. A kettle comprising: a spout; and a coil rated at",
    "2.5 kW.",
    "2. The kettle of claim 1, with a lid.",
    "3. A method of boiling water, comprising: heating a coil.",
    "ABSTRACT",
    KETTLE,
]


@pytest.fixture(params=["txt", "docx", "pdf", "html"])
def application(request):
    path = Path(f"draft.{request.param}")
    if request.param == "docx":
        write_docx(path, *map(paragraph, APPLICATION))
    elif request.param == "pdf":
        header = [(60, 780, "Acme / Kettle / Draft 3")]
        write_pdf(path, header + column([*APPLICATION[:6], "Page 1 of 2"]), header + column(APPLICATION[6:]))
    else:
        path.write_text(("<p>" if request.param == "html" else "\n").join(["", *APPLICATION]))
    return read_draft(path)


def test_the_parts_of_an_application_are_found(application):
    assert application.title == "KETTLE"
    assert application.excerpt("abstract").text == KETTLE
    assert application.excerpt("description").text == "Water boils slowly, as one claims: in every kitchen."
    assert application.excerpt("claims").text == CLAIM
    assert application.excerpt("claims").name == "claim 1 (independent claims: 1, 3; choose with --claim)"


def test_every_passage_says_where_it_stands(application):
    places = dict.fromkeys(passage.where for passage in application.passages())
    assert list(places) == ["abstract", "[0001]", "claim 1", "claim 2", "claim 3"]


@pytest.mark.parametrize(
    "heading",
    [
        "CLAIM OR CLAIMS",
        "CLAIM(S):",
        "CLAIM",
        "## Claims (2)",
        "IN THE CLAIMS",
        "Listing of Claims:",
        "AMENDMENTS TO THE CLAIMS\nThis listing of claims will replace all prior versions in the application:",
        "I/We claim:",
        "What is claimed is as follows:",
        "Having thus described my invention, what I claim as new is:",
        "The embodiments in which an exclusive property or privilege is claimed are defined as follows:",
        "",
    ],
)
def test_claims_are_found_under_the_usual_headings(heading):
    draft = read_draft_text(f"BACKGROUND\nWater boils.\n{heading}\n{CLAIM}\nREMARKS\nClaims 1-9 are pending.")
    assert draft.excerpt("claims").text == CLAIM
    assert not draft.claims.warnings


@pytest.mark.parametrize(
    "listing", ["1-4. (canceled)\n5. A pot with a lid.", "1. Pot with a lid.\n2. Pot according to claim 1, in red."]
)
def test_claims_are_found_without_a_heading(listing):
    draft = read_draft_text(f"BACKGROUND\nWater boils.\n{listing}")
    assert draft.excerpt("claims").text.endswith("with a lid.")


def test_an_abstract_ends_where_the_description_starts():
    draft = read_draft_text(f"Abstract\n{KETTLE}\n[0001] Water boils.")
    assert draft.abstract == KETTLE
    assert draft.description[0].where == "[0001]"


def test_a_text_without_headings_is_taken_whole():
    excerpt = read_draft_text(KETTLE).excerpt("claims")
    assert excerpt.text == KETTLE
    assert excerpt.name == "the whole text"


def test_numbered_sections_are_no_claims():
    draft = read_draft_text("1. Heating of water\nWater boils.\n\n2. Cooling of water\nIt takes time.")
    assert not draft.claims


def test_a_part_that_is_not_there_is_refused():
    with pytest.raises(InputError, match="has no claims"):
        read_draft_text(f"ABSTRACT\n{KETTLE}").excerpt("claims")


def test_a_scan_is_refused_with_its_remedy():
    with pytest.raises(InputError, match="OCR"):
        read_draft(write_pdf("scan.pdf", []))


@pytest.mark.parametrize("blank", [" ", "\n", "\n ", "\t\r\n"])
def test_a_long_run_of_blanks_is_passed_over(blank):
    gap = blank * 20_000
    draft = read_draft_text(f"ABSTRACT\nA pump{gap}runs.\nCLAIMS\n1. A pump.{gap}2. A pipe{gap}too.")
    assert draft.abstract == "A pump runs."
    assert len(draft.claims) == 2


DRAFTS = soup(
    *("ABSTRACT\n", "Claims\n", "We claim:", "FIELD\n", "[0001]", "1. A pump", "2. The pump of claim 1", "\n", ". "),
    *("(12) Patent\n", "(57) ", "(45) Jan. 6, 2015\n", "(11) EP 1 234 567 A1\n", "(Continued)", "pump-\n"),
)


@given(DRAFTS, st.sampled_from(["abstract", "claims", "description"]))
def test_any_excerpt_is_made_of_the_drafts_own_letters(text, part):
    with suppress(InputError):
        letters = filter(str.isalpha, read_draft_text(text).excerpt(part).text)
        assert set(letters) <= set(text)
