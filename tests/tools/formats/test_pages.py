"""Web pages as a reader sees them, and printed pages in reading order."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from support.documents import column, row_by_row, write_pdf
from tellapart.tools.formats.documents import read_document
from tellapart.tools.formats.documents.columns import Word, reading_order
from tellapart.tools.formats.documents.pdf import printed_pages

LEFT = [f"the left column has its line {name} here" for name in "abcdefghijkl"]
RIGHT = [f"the right column has its line {name} here" for name in "abcdefghijkl"]


def lines_of(page):
    return [line for line in printed_pages(write_pdf("t.pdf", page))[0] if line]


def test_a_web_page_has_no_hidden_text_and_no_break_at_a_link():
    Path("t.html").write_text('<script>x()</script><p>A <a href="#">pump</a> runs.<span hidden>No.</span></p><p>Next')
    assert read_document(Path("t.html")).text == "A pump runs.\n\nNext"


def test_columns_are_read_one_after_the_other_however_they_are_stored():
    assert lines_of(row_by_row(column(LEFT) + column(RIGHT, x=320))) == LEFT + RIGHT


def test_a_last_page_may_have_one_line_in_its_right_column():
    assert lines_of(row_by_row(column(LEFT) + column(RIGHT[:1], x=320))) == LEFT + RIGHT[:1]


def test_lines_that_span_the_page_come_after_the_columns_above_them():
    wide = ["a line that runs right across the page, from the left margin to the far side of the gutter, and on"] * 2
    assert lines_of(column(LEFT) + column(RIGHT, x=320) + column(wide, top=600)) == LEFT + RIGHT + wide


def test_line_numbers_in_the_gutter_are_left_out():
    numbers = [(305, 716, "5"), (302, 661, "lO")]
    assert lines_of(row_by_row(column(LEFT) + numbers + column(RIGHT, x=320))) == LEFT + RIGHT


def test_line_numbers_in_the_margin_are_left_out():
    numbers = column([str(number) for number in range(1, 13)], x=35)
    assert lines_of(row_by_row(numbers + column(LEFT))) == LEFT


def test_a_number_in_the_text_is_kept():
    lines = ["a layer that has a thickness of at least 10", "15 microns at most", "and a width of 5"]
    assert lines_of(column(lines)) == lines


PLACES = st.tuples(st.integers(0, 600), st.integers(0, 60), st.integers(0, 120), st.integers(0, 14))


@given(st.lists(PLACES, max_size=30))
def test_any_layout_keeps_every_word_once(places):
    words = [Word(f"word{name}", x, x + width, y, y + height) for name, (x, width, y, height) in enumerate(places)]
    assert sorted(" ".join(reading_order(words, 612)).split()) == sorted(word.text for word in words)
