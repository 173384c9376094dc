"""Property tests of every parser that we wrote. fuzz.py runs them for far longer."""

import csv
import re
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.arxiv import PAPERS, search
from support import make_pdf
from tellapart.tools.checker.terms import word_elements
from tellapart.tools.checker.background import definition
from tellapart.graphs.reasoning.citations import verify
from tellapart.tools.checker.differences import find_gaps
from tellapart.tools.checker.elements import MAX_WORDS, split_elements
from tellapart.graphs.nodes.question import read_questions
from tellapart.graphs.reasoning.voting import read_vote
from tellapart.tools.formats.dates import read_date
from tellapart.tools.errors import InputError, SourceError
from tellapart.tools.literature.fulltext import from_html, from_pdf
from tellapart.tools.literature.queries import arxiv_queries, outgoing
from tellapart.tools.patents.drafts import part_of, split_claims
from tellapart.tools.patents.exports import Export
from tellapart.tools.patents.numbers import patent_id
from tellapart.tools.formats.tables import Table
from tellapart.tools.text import STOPWORDS, clean, sentences, words


def soup(*pieces, size=40):
    """Text made of pieces that mean something to a parser, mixed with any others."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=4), max_size=size).map("".join)


PROSE = soup(
    "a pump ", "The valve ", "wherein ", "; ", ", ", ". ", "\n\n", "(12) ", "1. ", "not ", "moves water " * 9, size=60
).map(clean)


@given(soup("US", "EP", "WO", "RE", "D", "0", "20", "9833479", ",", " ", "-", "B2", "/", "No.", size=8))
def test_numbers_are_spelled_one_way(text):
    name = patent_id(text)
    assert name is None or re.fullmatch(r"[A-Z]{2,4}[0-9]+", name)


@given(
    st.integers(100_000, 19_999_999), st.sampled_from(["{}", "{:08}", "US {:,} B2", "us-{}-b1", "U.S. Patent No. {:,}"])
)
def test_numbers_survive_any_spelling(number, spelling):
    assert patent_id(spelling.format(number)) == f"US{number}"


@given(
    st.dates(date(1900, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y"]),
    soup("20", "1", "-", "/", "Dec"),
)
def test_numbers_of_days_round_trip_and_junk_is_no_date(day, spelling, junk):
    assert read_date(day.strftime(spelling)) == day.isoformat()
    assert (found := read_date(junk)) is None or date.fromisoformat(found)


CELL = soup("a", "é", '"', ",", ";", "\t", "\n", "NA", "007", size=6).map(lambda text: f"x{clean(text)}")


@given(
    st.lists(st.tuples(CELL, CELL), max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_tables_round_trip(rows, delimiter, encoding):
    with Path("t.csv").open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows([["A title"], ["a", "b"], *rows])
    table = Table(Path("t.csv"), lambda names: names == ["a", "b"], "")
    assert [tuple(row) for frame in table for row in frame.to_numpy()] == rows


STARTS = [
    b"id,abstract,date,claims\n",
    b'{"id": "9000001", "abstract": ',
    b'[{"id": 1, "title": 2}, ',
    b"PAR1",
    b"PK\x03\x04",
    b"\xd0\xcf\x11\xe0",
    b"\xff\xfe",
    b"<?xml ?><us-patent-grant>",
    b"",
]


@given(
    st.sampled_from(STARTS),
    st.binary(max_size=60)
    | soup("9000001", ",", '"', "\n", "\r", "}", "]", "1/2/03", "1. A", "</us-patent-grant>").map(str.encode),
)
def test_tables_of_junk_are_read_or_refused(start, rest):
    Path("t.csv").write_bytes(start + rest)
    with suppress(InputError):
        assert all(patent_id(patent.id) or len(patent.id) < 9 for _, patent in Export(Path("t.csv")))


@given(PROSE)
def test_claims_split_into_ordered_elements_that_lose_no_word(text):
    spans = split_elements(text)
    assert [edge for span in spans for edge in span] == sorted(edge for span in spans for edge in span)
    assert all(0 < len(text[start:end].split()) <= MAX_WORDS for start, end in spans)
    assert set(words(text)) - {"and"} <= {word for start, end in spans for word in words(text[start:end])}


@given(
    soup("ABSTRACT\n", "Claims\n", "We claim:", "1. A pump", "2. The pump of claim 1", "\n", ". ", "FIELD\n", "[0001]"),
    st.sampled_from(["abstract", "claims", "description"]),
)
def test_claims_and_parts_come_from_the_draft(text, part):
    assert list(split_claims(text)) == sorted(split_claims(text))
    with suppress(InputError):
        assert set("".join(part_of(text, part)[0].split())) <= set(text)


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
        search(query, PAPERS)  # raises for a malformed one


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
    assert part_of(f"ABSTRACT\nA pump{gap}runs.", "abstract")[0] == "A pump runs."
    assert read_questions(f"Here:\n{gap}\n1. What is a pump?") == ["What is a pump?"]
