"""Patent numbers of every office."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.soup import soup
from tellapart.tools.patents.numbers import patent_id, read_number

SPELLINGS = {
    "US9833479": ["US 9,833,479 B2", "US-9833479-B2", "09833479", "us9833479", "U.S. Pat. No. 9,833,479", "9833479.0"],
    "US20150112182": [
        "US 2015/0112182 A1",
        "US-2015112182-A1",
        "US 2015/112182",
        "US20150112182A1-20150423",
        "US_20150112182_A1_20150423",
        "20150112182",
        "https://patents.google.com/patent/US20150112182A1/en",
    ],
    "USRE45678": ["RE45,678", "US RE45678 E", "US-RE45678-E1"],
    "USD712345": ["D0712345", "USD712345S"],
    "USPP12345": ["PP12,345", "USPP12345P3"],
    "EP2525365": ["EP2525365A1", "EP 2 525 365 B1", "EP2525365 (A1) 2012-11-21"],
    "WO1997012045": ["WO 97/12045 A1", "WO9712045A1", "WO1997012045", "WO199712045", "WO/1997/012045"],
    "WO2003001234": ["WO 03/001234", "WO03001234A2", "WO 03/1234"],
    "WO2011004321": ["WO2011/4321", "WO 2011/04321 A1", "WO-2011004321-A1"],
    "DE102016200111": ["DE 10 2016 200 111 A1", "DE 102016200111 B4 20190131"],
    "DE202016200111": ["DE 20 2016 200 111 U1", "DE202016200111"],
    "BRPI0801234": ["BR-PI0801234-A2", "BR PI 0801234-5 B1"],
    "BR112015001234": ["BR 11 2015 001234-5 A2", "BR112015001234B1"],
    "TWI400111": ["TW I400111 B", "TW-I400111-B"],
    "TWM400111": ["TW M400111 U", "TWM400111"],
    "SG11201701234": ["SG 11201701234Q A", "SG11201701234QA", "SG11201701234U"],
    "IN2013CH01234": ["IN-2013CH01234-A"],
    "ITMI20121234": ["IT-MI20121234-A1"],
    "MXPA05001234": ["MX PA05001234 A"],
    "AP12": ["AP-12-A"],
    "ATE456789": ["AT-E456789-T1"],
    "NO20051234": ["NO20051234L", "NO 20051234"],
    "JPWO2012123456": ["JP-WO2012123456-A1"],
    "JP2005012345": ["JP 2005-12345 A", "JP2005012345A"],
    "JPH0512345": ["JP H5-12345 A", "JPH0512345A", "JP-H05012345-A"],
    "KR20150001234": ["KR20150001234 (A)", "KR 10-2015-0001234 A"],
    "KR20150001234U": ["KR20150001234 (U)", "KR 20-2015-0001234"],
    "CN205123456": ["CN205123456U", "CN 205123456"],
    None: ["A kettle", "42", "", "1. A method", "Table 12345", "2019-03-04", "0000000"],
}


@pytest.mark.parametrize(
    ("spelled", "expected"), [(spelled, name) for name, spellings in SPELLINGS.items() for spelled in spellings]
)
def test_every_spelling_gives_one_id(spelled, expected):
    assert patent_id(spelled) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("JP3200002B2", "JP3200002U"),
        ("JPS6012345A", "JPS6012345B2"),
        ("JPS6012345U", "JPS6012345Y2"),
        ("ES1200002A1", "ES1200002U"),
        ("CN1200002A", "CN1200002C"),
        ("TWI400111B", "TWM400111U"),
    ],
)
def test_different_inventions_with_one_number_stay_apart(one, other):
    assert patent_id(one) != patent_id(other)


def test_a_bare_number_belongs_to_the_office_that_is_named():
    assert read_number("2525365", "EP").id == "EP2525365"


@given(
    st.integers(100_000, 19_999_999), st.sampled_from(["{}", "{:08}", "US {:,} B2", "us-{}-b1", "U.S. Patent No. {:,}"])
)
def test_any_us_number_survives_its_spelling(number, spelling):
    assert patent_id(spelling.format(number)) == f"US{number}"


@given(soup("US", "JP", "WO", "KR", "RE", "H", "0", "20", "94", "9833479", ",", " ", "-", "B2", "U", "/", size=7))
def test_any_id_is_plain_and_names_no_other(text):
    name = patent_id(text)
    if name is not None:
        assert name.isascii()
        assert name.isalnum()
        assert patent_id(name) in (name, None)  # without its zeros, a number may be too short to be known for one
