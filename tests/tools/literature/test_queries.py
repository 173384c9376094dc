"""What may go out as a query, and the stand-in that evaluates it as arXiv would."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.arxiv import PAPERS, paper, search
from support.soup import soup
from tellapart.tools.literature.queries import MAX_WORDS, arxiv_queries, outgoing, phrases
from tellapart.tools.text import STOPWORDS, sentences, words

QUERY = soup("florbic ", "gate ", "one-way ", "of ", "the ", ", ", ". ", '"', "(", ")", " AND ", "ANDNOT ", "ti:", "*")


@given(QUERY, st.none() | st.dates(min_value=date(1992, 1, 1)))
def test_any_text_makes_queries_that_arxiv_can_evaluate(text, before):
    for query in arxiv_queries(text, before):
        assert all(found in PAPERS for found in search(query, PAPERS))


@given(QUERY)
def test_no_query_holds_a_sentence_of_a_private_text(text):
    sent = set(words(outgoing(text, [text])))
    assert len(sent) <= MAX_WORDS
    for sentence in sentences(text):
        secret = set(words(sentence)) - STOPWORDS
        assert len(secret) <= 1 or not secret <= sent


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("check valve, gate valve", ["check valve", "gate valve"]),
        ("quality of service, one-way valve", ["quality of service", "one way valve"]),
        ("orthogonal frequency division multiplexing", ["orthogonal frequency division multiplexing"]),
        ("What does DL grant mean?", ["dl grant"]),
        ("the definition of a florbic gate, high definition video", ["florbic gate", "high definition video"]),
        ("cams, gears, pumps, seals", ["cams", "gears", "pumps"]),
        ('ti:"cams" ANDNOT gears', ["cams", "gears"]),
    ],
)
def test_key_phrases_stay_whole(text, expected):
    assert phrases(text) == expected
    assert phrases(outgoing(text)) == expected


def test_a_private_sentence_never_goes_out_whole():
    assert outgoing("solar pump, drip line", ["A solar pump is on a drip line."]) == "solar pump, drip"


def test_a_query_is_relaxed_towards_its_first_phrase():
    assert arxiv_queries("time of flight, lidar, cars", None)[1:] == [
        'all:"time of flight" AND all:"lidar"',
        'all:"time of flight"',
        'all:"time" AND all:"flight"',
        '(all:"time" OR all:"flight" OR all:"lidar" OR all:"cars")',
    ]


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ('all:"florbic gate" ANDNOT ti:wear', [1]),
        ('abs:"gate florbic"', []),
        ("all:flor", []),
        ("(ti:moisture OR ti:wear) AND cat:physics.*", [3]),
        ("all:florbic AND submittedDate:[202301010000 TO 202312312359]", [2]),
    ],
)
def test_the_stand_in_evaluates_queries(query, numbers):
    assert search(query, PAPERS) == [PAPERS[number - 1] for number in numbers]


def test_the_stand_in_ranks_by_relevance():
    passing = paper(1, "Pumps", "They have cams.")
    devoted = paper(2, "Cams", "On cams.")
    assert search("all:cams", [passing, devoted]) == [devoted, passing]
