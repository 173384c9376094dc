"""The benchmark of claim charts."""

import json
from pathlib import Path

from support.charts import REFERENCE

VALVE = "1. A valve comprising: a housing made of copper; and a helical spring that presses a ball against a seat."
KETTLE = "1. A kettle comprising: a jug; and a whistle that sounds when steam leaves a spout."


def test_own_limitations_count_apart_from_foreign_ones_and_copies_of_the_claim_are_left_out(cli):
    rows = [
        {"patent_id": "US1", "abstract": "A valve.", "claims": [VALVE], "description": REFERENCE},
        {
            "patent_id": "US2",
            "abstract": "A kettle.",
            "claims": [KETTLE],
            "description": f"A kettle has a jug.\n\n{KETTLE}",
        },
    ]
    Path("applications.jsonl").write_text("\n".join(map(json.dumps, rows)))
    figures = cli("bench", "chart", "--applications", "applications.jsonl", "--json").json
    assert figures["own_limitations"] == 6
    assert figures["own_missing"] == 0.167
    assert figures["foreign_limitations"] == 2
    assert figures["foreign_found"] == 0
    assert figures["quotes_not_verbatim"] == 0


def test_it_names_the_file_that_it_needs(cli):
    assert "--applications" in cli("bench", "chart", status=2).err
