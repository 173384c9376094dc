"""The whole agent on `starter`."""

import json

import pytest
from support import NOTES, shared
from tellapart.agent import Agent
from tellapart.evals.datasets.pairs import BUNDLED, load_pairs
from tellapart.graphs.schema import events as ev
from tellapart.graphs.strategies import STRATEGIES


def test_evidence_moves_the_verdict_toward_the_truth():
    agent, helped = Agent(model="starter", strategy="research", offline=True, corpus=NOTES), 0
    for pair in map(json.loads, BUNDLED["evidence"].read_text().splitlines()):
        events = list(agent.stream(pair["a"], pair["b"]))
        before, result = ev.of_kind(events, ev.Compared)[0].comparison["p_same"], events[-1].result
        citations = [citation for question in result.questions for citation in question["citations"]]
        assert all(c["quote"] in (NOTES / c["paper"]).read_text() and len(c["quote"].split()) <= 25 for c in citations)
        toward = (result.p_same - before) * (1 if pair["label"] == "same" else -1) > 0
        helped += toward and pair["note"] in {citation["paper"] for citation in citations}
    assert helped >= 7


def test_the_checker_tells_the_bundled_pairs_apart_and_quotes_the_change():
    agent, pairs = Agent(strategy="checker", offline=True), load_pairs(BUNDLED["examples"], 16)
    results = [agent.judge(pair.a, pair.b) for pair in pairs]
    assert sum(result.verdict == pair.label for result, pair in zip(results, pairs, strict=True)) >= 13
    for result, pair in zip(results, pairs, strict=True):
        for side, text in (("a_quote", pair.a), ("b_quote", pair.b)):
            assert all(d[side] is None or (d[side] in text and len(d[side].split()) <= 25) for d in result.differences)
        if pair.kind == "changed":
            assert result.differences[0]["a_quote"] not in pair.b


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_completes_on_a_real_pair(strategy):
    pair = min(load_pairs(shared("pairs/dev.jsonl")), key=lambda pair: len(pair.a + pair.b))
    result = Agent(model="starter-135m", strategy=strategy, offline=True, corpus=NOTES, k=1, reasoning_tokens=24).judge(
        pair.a, pair.b
    )
    assert result.status != "failed"
    assert 0 <= result.p_same <= 1
