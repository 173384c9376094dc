"""A sentence that explains a term is worth more than one that uses it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.soup import soup
from tellapart.tools.retrieval.explanations import Treatment, around, telling_sentence, term_asked_about, treatment

TEXT = soup("A ", "PWM", " (PWM)", "gate", "s ", " is a ", "called ", ", ", ". ", '"', "(", "\\", "*", "-", "\n", "é")


@pytest.mark.parametrize(
    ("question", "term"),
    [
        ('What does "DL grant" mean?', "DL grant"),
        ("What is a Bloom filter?", "Bloom filter"),
        ("Look up HARQ", "HARQ"),
        ("check valve, irrigation", "check valve"),
        ("How does the pump keep water from flowing back?", None),
    ],
)
def test_the_term_that_a_question_asks_about(question, term):
    assert term_asked_about(question) == term


@pytest.mark.parametrize(
    ("term", "sentence", "expected"),
    [
        ("PWM", "We use pulse-width modulation (PWM) here.", Treatment.SPELLS_OUT),
        ("check valve", "A check valve is a valve that lets water pass one way.", Treatment.DEFINES),
        ("check valve", "We fit check-valves, which stop a backflow.", Treatment.DEFINES),
        ("annealing", "This slow cooling is known as annealing.", Treatment.DEFINES),
        ("check valve", "Check valves wear out in a year.", Treatment.IS_ABOUT),
        ("check valve", "The rig that we built has two check valves.", Treatment.USES),
        ("CAN", "Such a bus can fail.", Treatment.IGNORES),
    ],
)
def test_what_a_sentence_does_with_a_term(term, sentence, expected):
    assert treatment(term, sentence) == expected


def test_a_definition_beats_a_sentence_that_has_more_of_the_questions_words():
    definition = "A ratchet is a wheel that turns one way."
    text = f"We ask what the mean life of a ratchet does under load. {definition}"
    assert telling_sentence(text, 'What does "ratchet" mean?', 50) == definition


def test_a_long_sentence_is_cut_so_that_the_term_stays():
    sentence = "Of all the parts " + "that were tried " * 20 + "the ratchet, a one-way wheel, lasted longest."
    assert "the ratchet, a one-way wheel" in around("ratchet", sentence, 20)


@given(TEXT, TEXT, st.integers(2, 50))
def test_the_telling_sentence_is_verbatim_and_no_longer_than_asked(text, question, most_words):
    told = telling_sentence(text, question, most_words)
    assert told in text
    assert len(told.split()) <= most_words
