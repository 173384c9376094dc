"""One way to resolve what the user typed: a text, a file or an imported patent, and any claim of them."""

from pathlib import Path

import pytest
from support import KETTLE
from support.documents import paragraph, write_docx
from tellapart.agent.workflows.inputs import locate, resolve
from tellapart.tools.errors import InputError
from tellapart.tools.patents.record import Patent
from tellapart.tools.patents.store import PatentStore

CLAIMS = {1: "1. A kettle with a coil.", 2: "2. The kettle of claim 1, wherein the coil is flat."}
SECOND_IN_FULL = "2. A kettle with a coil; wherein the coil is flat."


@pytest.fixture(autouse=True)
def documents(home):
    patent = Patent("US9000002", "Kettle", KETTLE, "[0007] Water boils.", "2015-04-07", claims=CLAIMS)
    PatentStore(home).merge([patent])
    write_docx("my draft.docx", *map(paragraph, CLAIMS.values()))


@pytest.mark.parametrize(
    "value",
    [
        "US9000002 claim 2",
        "US 9,000,002 B2, Claim 2",
        "claim 2 of 9000002",
        "my draft.docx claim 2",
        "'my draft.docx' claim 2",
    ],
)
def test_any_claim_can_be_named_and_comes_with_its_parents(home, value):
    given = resolve(value, home)
    assert given.text == SECOND_IN_FULL
    assert given.origin.endswith(": claim 2, read with claim 1")


@pytest.mark.parametrize("value", ["US9000002", "my draft.docx", " ".join(CLAIMS.values())])
def test_the_option_names_a_claim_too(home, value):
    assert resolve(value, home, claim=2).text == SECOND_IN_FULL


def test_a_missing_parent_is_named_with_the_part_that_was_used(home):
    Path("claims.txt").write_text(CLAIMS[2])
    assert "depends on claim 1, which is missing" in resolve("claims.txt claim 2", home).origin


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("missing.docx", "no file at missing.docx"),
        ("old draft.doc", "no file at old draft.doc"),
        ("drafts/kettle claim 2", "no file at drafts/kettle"),
        ("US9000003", "US9000003 has not been imported"),
        ("US9000003 claim 1", "US9000003 has not been imported"),
        ("US9000002 claims 1-2", "not a patent number"),
        ("PCT/US2015/012345", "not a patent number"),
        ("US9000002 claim 3", "There is no claim 3. The claims are: 1-2"),
    ],
)
def test_a_name_that_is_not_found_is_never_judged_as_a_text(home, value, message):
    with pytest.raises(InputError, match=message):
        resolve(value, home)


def test_two_claims_for_one_text_are_refused(home):
    with pytest.raises(InputError, match="name different claims"):
        resolve("US9000002 claim 2", home, claim=1)


@pytest.mark.parametrize("text", [KETTLE, "The kettle of claim 1", "AC 230 V is fed to a coil."])
def test_typed_text_is_taken_as_it_is(home, text):
    assert resolve(text, home).text == text


def test_a_typed_claim_loses_its_amendments(home):
    given = resolve("1. (Currently amended) A kettle with a [[flat]] coil.", home)
    assert given.text == CLAIMS[1]
    assert given.origin == "claim 1"


def test_only_a_word_or_pdf_file_is_confidential(home):
    assert resolve("my draft.docx", home).confidential
    assert not resolve("US9000002", home).confidential


def test_an_imported_patent_is_located_whole(home):
    reference = locate("9,000,002", home).reference
    assert reference.number == "US9000002"
    assert reference.title == "Kettle"
    assert reference.date == "2015-04-07"
    assert [passage.where for passage in reference.passages()] == ["abstract", "[0007]", "claim 1", "claim 2"]


def test_a_short_text_is_charted_as_one_claim(home):
    assert locate(KETTLE, home).reference.claims_to_chart().require(1).text == KETTLE
