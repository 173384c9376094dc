"""Lists of claims, and the trees that they make."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared
from support.soup import soup
from tellapart.tools.errors import InputError
from tellapart.tools.patents.claims import ClaimSet

KETTLE = "A kettle comprising: a spout; and a coil rated at 2.5 kW."
LID = "The kettle of claim 1, further comprising a lid."


def texts(listing):
    return {claim.number: claim.text for claim in ClaimSet.read(listing)}


@pytest.mark.parametrize(
    "listing",
    [
        f"1. {KETTLE}\n2. {LID}",
        f"1. {KETTLE} 2. {LID}",
        f"1.{KETTLE}2.{LID}",
        f"1) {KETTLE}\n\n2) {LID}",
        f"1 . {KETTLE} 2 . {LID}",
        f"Claim 1: {KETTLE}\nClaim 2 (Original): {LID}",
        f"[Claim 1] {KETTLE}\n[Claim 2] {LID}",
        f"Claim 1\n{KETTLE}\nClaim 2\n{LID}",
        f"**1.** {KETTLE}\n**2.** {LID}",
        f"{KETTLE}\n2. {LID}",
        f"The embodiments in which an exclusive property is claimed are as follows: 1. {KETTLE} 2. {LID}",
        f"1. (Withdrawn - Currently Amended) {KETTLE}\n2. [New] {LID}",
        f"1. {KETTLE.replace('a spout', 'a [[long]] spout [[and a base]]')}\n2. {LID}",
        f"1. {KETTLE}\nNote: see claim 4 of the reference.\n2. {LID}",
        f"1. {KETTLE} Comment to client: too broad? 2. {LID}",
        f"1. {KETTLE}\n\nAsk the inventor whether claim 7 is needed.\n\n2. {LID}",
        f"1. {KETTLE.replace(';', '; [Note: as in claim 9]')}\n2. {LID}",
    ],
)
def test_a_list_gives_its_claims_as_they_stand(listing):
    assert texts(listing) == {1: KETTLE, 2: LID}


def test_what_is_left_out_between_claims_is_named():
    claims = ClaimSet.read(f"1. {KETTLE}\nNote: too broad.\n2. {LID}")
    assert claims.warnings == ["Claim 1 is followed by text that was left out: “Note: too broad.”."]


@pytest.mark.parametrize(
    "claim",
    [
        "A method comprising:\n1. heating water;\n2. adding tea; and\n3. waiting.",
        "A method comprising:\nHeating water.\nAdding tea.",
        "A kettle as shown in FIG. 2. The lid is round.",
        "A culture that is kept at 37 deg. C.\nFor a day, with a pH of\n7.5 or less.",
    ],
)
def test_steps_figures_and_values_start_no_claim(claim):
    assert texts(f"1. {claim}") == {1: " ".join(claim.split())}


@pytest.mark.parametrize(
    "cancelled",
    [
        "2-19. (Canceled)",
        "2.-19. (cancelled)",
        "2–19 (Canceled).",
        "Claims 2 to 19 are cancelled.",
        "2 - 19. Canceled.",
    ],
)
def test_a_cancelled_range_leaves_a_gap(cancelled):
    claims = ClaimSet.read(f"1. {KETTLE}\n{cancelled}\n20. A pot with a handle.")
    assert [claim.number for claim in claims.independent] == [1, 20]
    with pytest.raises(InputError, match=r"Claim 7 is cancelled\. The claims are: 1, 20"):
        claims.require(7)


@pytest.mark.parametrize(
    ("wording", "parents"),
    [
        ("The kettle of claim 2, wherein it is red.", (2,)),
        ("A kettle as claimed in Claim 1 or 3, characterised by a lid.", (1, 3)),
        ("A kettle according to any one of claims 1 to 3, wherein it is red.", (1, 2, 3)),
        ("The kettle of claim 1 or claim 4, wherein it is red.", (1, 4)),
        ("Kettle according to any preceding claim, having a lid.", (1, 2, 3, 4)),
        ("The kettle of the preceding claim, having a lid.", (4,)),
        ("The kettle having a coil of claim 1, wherein it is red.", (1,)),
        ("The kettle of claim 2, 5 cm wide.", (2,)),
        ("A method comprising: paying an insurance claim 2 days early.", ()),
        ("A kitchen comprising the kettle of claim 1.", ()),
    ],
)
def test_only_the_preamble_makes_a_claim_dependent(wording, parents):
    assert ClaimSet({5: wording}).require(5).parents == parents


def test_a_dependent_claim_is_written_out_with_all_its_parents():
    claims = ClaimSet.read(f"1. {KETTLE}\n2. {LID}\n3. The kettle of claim 2 or 1, wherein the lid is red.")
    assert claims.require(3).is_multiple_dependent
    assert claims.full_text(2) == f"2. {KETTLE[:-1]}; further comprising a lid."
    assert [claim.number for claim in claims.lineage(3)] == [1, 3]


def test_a_claim_that_borrows_another_is_read_with_it():
    claims = ClaimSet.read(f"1. {KETTLE}\n2. A kitchen comprising the kettle of claim 1.")
    assert claims.full_text(2) == f"2. {KETTLE} A kitchen comprising the kettle of claim 1."


@pytest.mark.parametrize(
    ("listing", "fault"),
    [
        ("2. The pot of claim 1, with a lid.", "is missing"),
        ("1. (canceled) 2. The pot of claim 1, with a lid.", "is cancelled"),
        ("2. The pot of claim 2, with a lid.", "does not come before it"),
    ],
)
def test_a_parent_that_is_not_there_gets_a_warning(listing, fault):
    (warning,) = ClaimSet.read(listing).warnings_about(2)
    assert fault in warning


@pytest.mark.slow
def test_real_claim_sets_give_the_same_tree_as_a_list_and_as_a_text():
    for line in shared("patents/claim_sets.jsonl").read_text().splitlines():
        listed = json.loads(line)["claims"]
        claims = ClaimSet.read("\n".join(listed))
        assert claims.by_number == ClaimSet(dict(enumerate(listed, 1))).by_number
        assert claims.independent


LISTINGS = soup(
    "1. A pump",
    "2. The pump of claim 1",
    "3-9. (canceled)",
    "10. (New) The pump of claims 2 to 12",
    "\n",
    ". ",
    "[[",
    "]]",
)


@given(LISTINGS)
def test_any_list_gives_a_tree_whose_lines_lead_upward(listing):
    claims = ClaimSet.read(listing)
    for claim in claims:
        numbers = [ancestor.number for ancestor in claims.lineage(claim.number)]
        assert numbers == sorted(set(numbers))
        assert claims.full_text(claim.number).endswith(claim.addition)


@given(st.lists(st.integers(0, 30), max_size=12), st.sampled_from([" ", "\n", "\n\n"]))
def test_any_tree_survives_being_listed(choices, separator):
    parents = {number: choice % number for number, choice in enumerate(choices, 1)}
    wordings = {0: KETTLE} | {parent: f"The kettle of claim {parent}, wherein n is 3." for parent in range(1, 13)}
    listing = separator.join(f"{number}. {wordings[parent]}" for number, parent in parents.items())
    assert {claim.number: sum(claim.parents) for claim in ClaimSet.read(listing)} == parents
