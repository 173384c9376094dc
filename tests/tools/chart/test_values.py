"""A value discloses its range, and not the reverse."""

import pytest
from tellapart.tools.chart.terms import Glossary
from tellapart.tools.chart.values import check_values, values_in


@pytest.mark.parametrize(
    ("claimed", "stated", "fits"),
    [
        ("a wall of 2 to 5 mm", "the wall is 0.3 cm", ["within"]),
        ("a wall of 3 mm", "the wall is 2 to 5 mm", ["broader"]),
        ("a wall of 2 to 5 mm", "the wall is 4 to 9 mm", ["overlaps"]),
        ("a wall of 2 to 5 mm", "the wall is 9 mm and the bore is 4 mm", ["outside"]),
        ("a wall of 2 to 5 mm", "the wall 4 is thin", ["unstated"]),
        ("a pH of 6 to 8", "the pH is 7", ["within"]),
        ("at least three bolts", "two bolts hold the lid 12", ["outside"]),
        ("at least three bolts", "the bolts 14 hold the lid", ["unstated"]),
        ("two bolts", "a pair of bolts", []),
    ],
)
def test_fit(claimed, stated, fits):
    glossary = Glossary({})
    checks = check_values(values_in(claimed, glossary), values_in(stated, glossary))
    assert [check.fit for check in checks] == fits
