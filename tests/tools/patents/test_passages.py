"""Passages that can be cited."""

from hypothesis import given
from support.soup import soup
from tellapart.tools.patents.passages import MAX_PASSAGE, Passage, passages_of
from tellapart.tools.text import clean, squeeze


def test_paragraphs_are_cited_by_their_own_numbers():
    text = "BACKGROUND\n\n[0001] Water boils\nslowly.\n[0002] A coil helps.\n\nx = 1\n\n## Summary\n\n[0010] It is hot."
    assert passages_of(text) == [
        Passage("[0001]", "Water boils slowly."),
        Passage("[0002]", "A coil helps."),
        Passage("[0002]", "x = 1"),
        Passage("[0010]", "It is hot."),
    ]


def test_a_number_that_is_cited_starts_no_paragraph():
    text = "[0001] As in paragraph\n[0002] below, it grows along [0110] at once. [0002] It stops."
    assert [passage.where for passage in passages_of(text)] == ["[0001]", "[0002]"]
    assert passages_of(text)[1].text == "It stops."


def test_a_crystal_direction_at_the_start_of_a_line_starts_no_paragraph():
    assert passages_of("[0001] It is cut along the\n[1120] direction.\n[0002] It is polished.") == [
        Passage("[0001]", "It is cut along the [1120] direction."),
        Passage("[0002]", "It is polished."),
    ]


def test_without_numbers_paragraphs_are_counted():
    assert [passage.where for passage in passages_of("One.\n\nTwo.")] == ["paragraph 1", "paragraph 2"]


def test_a_description_without_paragraphs_is_cited_as_a_whole():
    assert {passage.where for passage in passages_of("The pump runs. " * 400)} == {"description"}


def test_a_sentence_belongs_to_the_page_on_which_it_starts():
    found = passages_of("\fIt starts. It runs\n\fover. It ends.", paged=True)
    assert found == [Passage("page 2", "It starts. It runs over."), Passage("page 3", "It ends.")]


def test_a_long_paragraph_comes_in_pieces():
    found = passages_of("[0001] " + "The pump runs. " * 400)
    assert {passage.where for passage in found} == {"[0001]"}
    assert max(len(passage.text) for passage in found) <= MAX_PASSAGE


@given(soup("[0001] ", "[0002]", "A pump runs. ", "\n", "\n\n", "paragraph ", "HEADING").map(clean))
def test_any_passage_is_verbatim(text):
    for passage in passages_of(text):
        assert passage.text
        assert passage.text in squeeze(text)
