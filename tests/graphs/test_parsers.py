"""Property tests of the parsers of claims, queries, replies and papers. fuzz.py runs them for far longer."""

from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import make_pdf
from support.servers import PAPERS, ArxivServer
from support.soup import soup
from tellapart.graphs.nodes.question import read_questions
from tellapart.graphs.reasoning.citations import verify
from tellapart.graphs.reasoning.voting import read_vote
from tellapart.tools.checker.background import definition
from tellapart.tools.checker.differences import find_gaps
from tellapart.tools.checker.elements import MAX_WORDS, split_elements
from tellapart.tools.checker.terms import word_elements
from tellapart.tools.errors import SourceError
from tellapart.tools.literature.fulltext import from_html, from_pdf
from tellapart.tools.literature.queries import arxiv_queries, outgoing
from tellapart.tools.text import STOPWORDS, clean, sentences, words

PROSE = soup(
    "a pump ", "The valve ", "wherein ", "; ", ", ", ". ", "\n\n", "(12) ", "1. ", "not ", "moves water " * 9, size=60
).map(clean)


@given(PROSE)
def test_claims_split_into_ordered_elements_that_lose_no_word(text):
    spans = split_elements(text)
    assert [edge for span in spans for edge in span] == sorted(edge for span in spans for edge in span)
    assert all(0 < len(text[start:end].split()) <= MAX_WORDS for start, end in spans)
    assert set(words(text)) - {"and"} <= {word for start, end in spans for word in words(text[start:end])}


@given(PROSE, PROSE)
def test_claims_that_differ_get_short_verbatim_quotes(a, b):
    if words(a) and words(b):
        for gap in find_gaps(texts := {"a": a, "b": b}, word_elements(texts), 3):
            assert all(
                quote is None or (quote in texts[side] and len(quote.split()) <= 25)
                for side, quote in gap.quotes.items()
            )


QUERY = soup("florbic ", "gate ", "AND ", "OR ", "ti:", '"', "(", ")", "-", ", ", ". ", "the ", "+", "*", "[")


@given(QUERY, st.none() | st.dates(date(1995, 1, 1)))
def test_queries_are_well_formed(text, before):
    for query in arxiv_queries(text, before):
        assert ArxivServer._matches(ArxivServer, query, PAPERS[0]) in (True, False)


@given(QUERY)
def test_queries_hold_no_sentence_of_a_private_text(text):
    sent = set(words(outgoing(text, [text])))
    assert len(sent) <= 8
    assert not any(
        len(secret := set(words(sentence)) - STOPWORDS) > 1 and secret <= sent for sentence in sentences(text)
    )


REPLY = soup(
    '{"label": ',
    '"confidence": ',
    "1",
    "0",
    ".",
    ", ",
    "What is ",
    "?",
    "\n",
    "[1]",
    "[9]",
    "florbic gate",
    " is a valve",
    "arXiv:2401.12345",
    "\\",
)


@given(REPLY)
def test_replies_give_only_valid_votes_questions_and_citations(reply):
    assert (vote := read_vote(reply)) is None or (vote["label"] in (0, 1) and 0 <= vote["confidence"] <= 10)
    assert all(question.endswith("?") and len(question) <= 402 for question in read_questions(reply))
    assert (defined := definition("florbic gate", reply)) is None or defined[1] in reply
    passage = {"id": "p1", "paper": "n", "title": "t", "url": None, "text": "A florbic gate is a valve."}
    assert all(citation["quote"] == passage["text"] for citation in verify(reply, [passage])[1])


@given(
    soup(
        '<article class="ltx_document">', "</article>", "<p>", "<h2>References</h2>", "<math>", "<script>", "word " * 60
    ),
    st.binary(max_size=9),
    st.integers(0, 900),
)
def test_papers_of_junk_are_read_or_refused(page, junk, at):
    pdf = make_pdf(["word " * 20] * 6)
    for read, content in ((from_html, page.encode()), (from_pdf, pdf[:at] + junk + pdf[at:])):
        with suppress(SourceError):
            assert len(read(content)) >= 500


@pytest.mark.parametrize("blank", [" ", "\n", "\n ", "\t\r\n"])
def test_a_long_run_of_blanks_is_passed_over(blank):
    gap = blank * 50_000
    assert read_questions(f"Here:\n{gap}\n1. What is a pump?") == ["What is a pump?"]
