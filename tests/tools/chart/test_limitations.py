"""Cutting claims into limitations, and reading their alternatives."""

import pytest
from support.charts import CLAIMS
from tellapart.tools.chart.alternatives import readings
from tellapart.tools.chart.limitations import limitations_of
from tellapart.tools.patents.claims import ClaimSet


def texts(claim):
    return [limitation.text for limitation in limitations_of(ClaimSet({1: claim}), 1)]


def test_a_dependent_claim_starts_with_its_parents_limitations():
    limitations = limitations_of(ClaimSet.read(CLAIMS), 2)
    assert [limitation.id for limitation in limitations] == ["1.1", "1.2", "1.3", "2.1"]
    assert limitations[-1].text == "further comprising a display that shows an acidity"
    assert limitations[-1].statement == "a display that shows an acidity"


def test_a_piece_that_says_nothing_is_joined_to_the_next():
    claim = "A device, comprising: a lever; a pump, wherein the pump is configured to: lift oil; and cool it."
    assert texts(claim) == [
        "A device, comprising: a lever",
        "a pump",
        "wherein the pump is configured to: lift oil",
        "cool it",
    ]


def test_a_claim_without_semicolons_is_cut_at_its_parts():
    assert texts("A kettle comprising a spout, a lid, and a handle.") == [
        "A kettle comprising",
        "a spout",
        "a lid",
        "a handle",
    ]


def test_alternatives_stay_in_one_limitation():
    assert len(texts("A kettle comprising a spout, a lid, or a handle.")) == 1


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("a lid of tin, zinc or lead", ["a lid of tin", "a lid of zinc", "a lid of lead"]),
        ("at least one of a fan and a pump", ["a fan", "a pump"]),
        ("the metal is selected from the group consisting of tin and zinc", ["the metal is tin", "the metal is zinc"]),
        ("a lid free of tin or zinc", []),
        ("two or more lids", []),
        ("a fan and a pump", []),
    ],
)
def test_readings(statement, expected):
    assert readings(statement) == expected
