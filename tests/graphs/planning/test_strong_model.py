"""A strong model's own turns, served over HTTP as native tool calls. They are model-written, and unedited."""

import json

import pytest
from support import ROOT

CASES = json.loads((ROOT / "tests" / "fixtures" / "model-written-turns.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["b"][-40:])
def test_its_calls_are_all_valid_and_its_verdict_stands(run, model, case):
    model.plan = case["turns"]
    result = run(case["a"], case["b"], model=model.name).result
    assert "invalid" not in result.steps
    assert result.verdict == case["label"]
    assert result.rationale == case["turns"][-1]["calls"][-1]["arguments"]["rationale"]
