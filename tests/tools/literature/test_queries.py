"""What may go out as a query, and the stand-in that evaluates it as arXiv would."""

import pytest
from support.arxiv import PAPERS, paper, search
from tellapart.tools.literature.queries import arxiv_queries, outgoing, phrases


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
