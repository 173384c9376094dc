import json
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from support import FLORBIC, KETTLE
from tellapart.evals.datasets.pairs import BUNDLED, load_pairs

EXAMPLES = BUNDLED["examples"]


def test_samples_are_stratified_seeded_and_nested():
    large = load_pairs(EXAMPLES, 20)
    assert set(Counter(pair.kind for pair in large).values()) == {5}
    assert load_pairs(EXAMPLES, 8) == large[:8]
    assert load_pairs(EXAMPLES, 8, seed=1) != large[:8]


@pytest.mark.parametrize("name", ["pairs.csv", "pairs.parquet", "pairs.jsonl"])
def test_every_format_gives_the_same_sample(name):
    frame = pd.read_json(EXAMPLES, lines=True)
    frame.to_csv("pairs.csv")
    frame.to_parquet("pairs.parquet")
    frame.to_json("pairs.jsonl", orient="records", lines=True)
    assert load_pairs(Path(name), 4) == load_pairs(EXAMPLES, 4)


def test_made_pairs_are_marked_and_those_of_the_wrong_shape_are_dropped(cli, fake_model, write_lines):
    variant = FLORBIC.replace("solar", "wind")
    fake_model.fault = lambda _: variant
    source = write_lines("theirs.jsonl", [{"id": "one", "a": FLORBIC, "b": KETTLE}])
    ran = cli("pairs", "make", source, "--kinds", "changed,rewrite", "--model", fake_model.name, "--out", "made.jsonl")
    kept, made = map(json.loads, Path("made.jsonl").read_text().splitlines())
    assert "1 had the wrong shape" in ran.out
    assert {made["a"], made["b"]} == {FLORBIC, variant}
    assert made["label"] == "different"
    assert made["group"] == kept["group"]
    assert "model-written" in made["origin"]
