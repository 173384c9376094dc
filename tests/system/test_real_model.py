"""The whole agent on real encoders and the smallest real models."""

import json

import pytest
from support import FLORBIC, NOTES, VALVE
from tellapart.agent import Agent
from tellapart.evals.datasets.pairs import BUNDLED, load_pairs
from tellapart.graphs.schema import events as ev
from tellapart.graphs.strategies import STRATEGIES

pytestmark = pytest.mark.slow


def test_evidence_moves_the_verdict_toward_the_truth():
    """The terms of these pairs are invented, so only the notes can explain them."""
    agent = Agent(model="starter", offline=True, corpus=NOTES)
    helped = 0
    for pair in map(json.loads, BUNDLED["evidence"].read_text().splitlines()):
        events = list(agent.stream(pair["a"], pair["b"]))
        result = events[-1].result
        citations = [citation for question in result.questions for citation in question["citations"]]
        for citation in citations:
            assert citation["quote"] in (NOTES / citation["paper"]).read_text()
        shift = result.p_same - ev.of_kind(events, ev.Compared)[0].comparison["p_same"]
        helped += shift > 0 if pair["label"] == "same" else shift < 0
    assert helped >= 7


def test_the_checker_tells_the_bundled_pairs_apart_and_quotes_the_change():
    agent = Agent(strategy="checker", offline=True)
    right = 0
    for pair in load_pairs(BUNDLED["examples"], 16):
        result = agent.judge(pair.a, pair.b)
        right += result.verdict == pair.label
        for difference in result.differences:
            assert (difference["a_quote"] or "") in pair.a
            assert (difference["b_quote"] or "") in pair.b
    assert right >= 12


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_completes(strategy):
    agent = Agent(model="starter-135m", strategy=strategy, offline=True, corpus=NOTES, k=1, reasoning_tokens=24)
    events = list(agent.stream(FLORBIC, VALVE))
    result = events[-1].result
    assert result.status == "done"
    assert result.steps[-1] == "judge"
    assert bool(ev.of_kind(events, ev.Called)) == (strategy != "checker")


def test_a_local_model_calls_tools_under_a_grammar():
    agent = Agent(model="starter-135m", planning="tools", source="none", offline=True, max_steps=2)
    calls = [event.call for event in agent.stream(FLORBIC, VALVE) if event.kind == "decided" and event.call]
    assert calls[0]["name"] in ("compare_patents", "ask_question", "answer", "judge")
