"""Dates in their many spellings."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.soup import soup
from tellapart.tools.formats.dates import day_first, read_date, read_period


@pytest.mark.parametrize(
    "spelled",
    [
        "2017-12-05",
        "20171205",
        "2017/12/5 00:00",
        "2017.12.05",
        "2017-12-05T23:30:00+09:00",
        "12/5/2017",
        "5 Dec 2017",
        "Dec. 5, 2017",
        "December 5th, 2017",
        "05-Dec-17",
        "43074",
    ],
)
def test_a_day_is_read_however_it_is_spelled(spelled):
    assert read_date(spelled) == "2017-12-05"


def test_day_first_does_not_swap_an_iso_date():
    assert read_date("05/12/2017", day_first=True) == "2017-12-05"
    assert read_date("2017-12-05", day_first=True) == "2017-12-05"


@pytest.mark.parametrize("spelled", ["", "12", "0", "Dec 5", "Tuesday", "10:30", "2017", "2017-02-30", "9" * 30])
def test_what_names_no_single_day_is_no_date(spelled):
    assert read_date(spelled) is None


def test_a_year_or_a_month_is_a_period():
    assert read_period("2019") == (date(2019, 1, 1), date(2019, 12, 31))
    assert read_period("2019-02") == (date(2019, 2, 1), date(2019, 2, 28))


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (["03/04/2019", "25/04/2019"], True),
        (["03/04/2019", "04/25/2019"], False),
        (["03.04.2019"], True),
        (["05/12/2017"], True),  # a Tuesday, when grants come out
        (["03/04/2019"], None),
    ],
)
def test_a_column_settles_whether_the_day_comes_first(column, expected):
    assert day_first(column) is expected


@given(
    st.dates(date(1900, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y"]),
)
def test_any_day_survives_its_spelling(day, spelling):
    assert read_date(day.strftime(spelling)) == day.isoformat()


@given(soup("20", "1", "-", "/", ".", ":", "Dec", " ", "T", "e9", "nan", size=12), st.booleans())
def test_junk_is_a_date_or_none(junk, european):
    found = read_date(junk, european)
    assert found is None or date.fromisoformat(found)
