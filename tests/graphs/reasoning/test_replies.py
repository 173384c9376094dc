"""Whatever a model replies, only valid votes, questions and citations are read from it."""

import pytest
from hypothesis import given
from support.soup import soup
from tellapart.graphs.paper.replies import read_answer, read_questions
from tellapart.graphs.reasoning.citations import verify
from tellapart.graphs.reasoning.opinion import verbatim
from tellapart.graphs.reasoning.voting import read_vote
from tellapart.tools.models.base import Reply

JSON = ('{"label": ', '"confidence": ', '{"answer": "', '"', "1", "0", ".", ", ", "\\")
WORDS = ("What is ", "?", "\n", "[1]", "[9]", "florbic gate", " is a valve", "arXiv:2401.12345")
REPLY = soup(*JSON, *WORDS)


@given(REPLY)
def test_a_vote_is_in_range(reply):
    if vote := read_vote(reply):
        assert vote["label"] in (0, 1)
        assert 0 <= vote["confidence"] <= 10


@given(REPLY)
def test_a_question_is_short_and_ends_as_one(reply):
    for question in read_questions(reply):
        assert question.endswith("?")
        assert len(question) <= 402


@given(REPLY)
def test_a_citation_quotes_its_passage(reply):
    passage = {"id": "p1", "paper": "n", "title": "t", "url": None, "text": "A florbic gate is a valve."}
    for citation in verify(read_answer(Reply(reply, 1, 1)), [passage])[1]:
        assert citation["quote"] == passage["text"]


@given(REPLY, REPLY)
def test_a_verified_quote_is_in_the_text(quote, text):
    assert (verbatim(quote, text) or "") in text


def test_an_answer_that_is_cut_off_keeps_its_whole_sentences():
    assert read_answer(Reply('{"answer": "It is a valve. It let', 1, 1, cut_off=True)) == "It is a valve."


@pytest.mark.parametrize("blank", [" ", "\n", "\n ", "\t\r\n"])
def test_a_long_run_of_blanks_is_passed_over(blank):
    gap = blank * 50_000
    assert read_questions(f"Here:\n{gap}\n1. What is a pump?") == ["What is a pump?"]
