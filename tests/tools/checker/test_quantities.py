"""Any run of numbers, bounds and units can be compared, and the comparison is symmetric."""

from hypothesis import given
from support.soup import soup
from tellapart.tools.checker.language.quantities import QUANTITY, compare_quantities, read_quantity

NUMBERS = ("1", "0", "20", ".5", ",000", "-", "e9", " x 10^", "π", "two ")
WORDS = (" to ", "between ", " and ", "at least ", "falls below ", "< ", " or more", " ")
UNITS = (" mm", " µm", " °C", " °F", "%", " wt%", " dB", " Mb/s", " m2", " per h")
MIRRORED = {"a_narrower": "b_narrower", "b_narrower": "a_narrower"}


@given(soup(*NUMBERS, *WORDS, *UNITS))
def test_quantities_compare_alike_from_either_side(text):
    quantities = [read_quantity(found) for found in QUANTITY.finditer(text)]
    for a in quantities:
        assert compare_quantities(a, a) == "same"
        for b in quantities:
            finding = compare_quantities(a, b)
            assert compare_quantities(b, a) == MIRRORED.get(finding, finding)
