"""The fixed strategies do today, event for event, what they did when their streams were recorded.

After a change that is meant to alter them, run this file with RECORD=1 and read the diff.
"""

import json
import os

import pytest
from support import FLORBIC, ROOT, VALVE
from tellapart.agent import Agent

STREAMS = ROOT / "tests" / "fixtures" / "streams"
FIXED = ["checker", "baseline", "questions", "self-talk", "science", "placebo", "cot", "cot-few-shot"]
UNSTEADY = {"at", "seconds", "run", "version", "prompts_digest", "calibration", "settings"}


def steady(value):
    """Without what differs between any two runs."""
    if isinstance(value, dict):
        return {name: steady(item) for name, item in value.items() if name not in UNSTEADY}
    if isinstance(value, list):
        return [steady(item) for item in value]
    return round(value, 3) if isinstance(value, float) else value


@pytest.mark.parametrize("strategy", FIXED)
def test_a_strategy_emits_its_recorded_events(fake_model, arxiv, strategy):
    agent = Agent(model=fake_model.name, strategy=strategy, k=1)
    events = [steady(event.model_dump(mode="json")) for event in agent.stream(FLORBIC, VALVE)]

    path = STREAMS / f"{strategy}.jsonl"
    if os.environ.get("RECORD"):
        path.write_text("".join(json.dumps(event, sort_keys=True) + "\n" for event in events))
    assert events == [json.loads(line) for line in path.read_text().splitlines()]
