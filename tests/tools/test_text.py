"""Stems, sentences and the other plain-text helpers."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from tellapart.tools.text import clean, counted, keywords, sentences, shorten, stem


@pytest.mark.parametrize(
    ("one", "other"),
    [("bearing", "bearings"), ("housing", "housings"), ("speed", "speeds"), ("control", "controlled")],
)
def test_forms_of_a_word_share_a_stem(one, other):
    assert stem(one) == stem(other)


def test_threads_get_the_stems_that_one_thread_gets():
    made_up = [f"{count}rotational{'ised' * (count % 3)}" for count in range(3000)]
    expected = list(map(stem, made_up))
    stem.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(stem, made_up)) == expected


def test_keywords_leave_out_function_words():
    assert keywords("The pumps of said system") == ["pump", "system"]


def test_an_abbreviation_ends_no_sentence():
    assert sentences("See FIG. 2 for the pump. It runs.") == ["See FIG. 2 for the pump.", "It runs."]


def test_escape_codes_are_not_text():
    assert clean("a\x1b[31m red\r\nword\x00") == "a red\nword"


def test_an_accent_is_joined_to_its_letter():
    assert clean("cafe\u0301") == "caf\u00e9"


def test_a_shortened_text_is_verbatim():
    assert shorten(" one  two three", 2) == "one  two"


@pytest.mark.parametrize(
    ("number", "noun", "expected"), [(1, "row", "1 row"), (1200, "row", "1,200 rows"), (0, "search", "0 searches")]
)
def test_nouns_are_counted(number, noun, expected):
    assert counted(number, noun) == expected
