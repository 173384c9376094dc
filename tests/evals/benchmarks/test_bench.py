"""Each benchmark runs, shrunk. No test asserts a speed."""

import json
import os
from pathlib import Path

import pytest
from support import FLORBIC, KETTLE, VALVE
from tellapart.evals.benchmarks import BENCHMARKS, agent, growth, harness, material, plain, retrieval, speed
from tellapart.evals.benchmarks.agent import distinct_tokens


class ScriptedPlainModel:
    calls = 0
    prompt_tokens = 0
    output_tokens = 0

    def __init__(self, _settings=None):
        self.prompts = []

    def say(self, prompt, _max_tokens):
        self.prompts.append(prompt)
        return "What is a pump?"


@pytest.fixture
def bench(cli, fake_encoders):
    return lambda name, *options: cli("bench", name, "--json", *options).json


@pytest.fixture
def matched(write_lines):
    texts = {"valve": VALVE, "kettle": KETTLE, "florbic": FLORBIC}
    papers = [{"id": name, "title": name, "abstract": text} for name, text in texts.items()]
    patents = [{"patent_abstract": text, "paper_id": name} for name, text in texts.items()]
    return "--corpus", write_lines("papers.jsonl", papers), "--queries", write_lines("patents.jsonl", patents)


def test_benchmarks_are_listed_and_an_unknown_one_is_refused(cli):
    listing = cli("bench", "--list").out
    assert [name for name in BENCHMARKS if name not in listing] == []
    assert "Choose among" in cli("bench", "speed", status=2).err


def test_a_shared_start_of_prompts_counts_once():
    assert distinct_tokens([(1, 2, 3), (1, 2, 3, 4), (1, 5), (1, 2, 3)]) == 5


def test_the_plain_recipe_asks_answers_and_votes_as_the_paper_does():
    model = ScriptedPlainModel()
    plain.PlainRecipe(model, ["word " * 4000]).judge(FLORBIC, VALVE)
    assert len(model.prompts) == 4 + 12 + 3
    assert sum(len(prompt) > 3 * plain.CHUNK_CHARACTERS for prompt in model.prompts) == 12


def test_a_long_text_has_the_length_asked_for_and_repeats_no_sentence():
    sentences = material.long_text(19_000)
    assert 18_000 < len(" ".join(sentences)) <= 19_000
    assert len(set(sentences)) == len(sentences)


@pytest.mark.slow
def test_agent_gives_both_ratios(bench, fake_model, monkeypatch):
    monkeypatch.setattr(agent, "PlainModel", ScriptedPlainModel)
    monkeypatch.setattr(material, "PAPER_CHARACTERS", 3000)
    Path("recipe.py").write_text("print('{\"seconds_per_pair\": 1000}')")
    options = ("--model", fake_model.name, "--sample", "2")
    assert "prompt tokens, plain recipe" in bench("agent", *options)
    figures = bench("agent", *options, "--recipe", "recipe.py")
    for pair in ("researched pair", "average pair"):
        assert 1000 / figures[f"times faster, {pair}"] == pytest.approx(figures[f"seconds, {pair}"], abs=0.02)


@pytest.mark.slow
def test_tokens_are_not_computed_twice(bench, monkeypatch):
    monkeypatch.setattr(material, "PAPER_CHARACTERS", 500)
    figures = bench("tokens", "--model", "starter-135m", "--sample", "1")
    assert 0 < figures["computed"] <= figures["tokens in the prompts"]
    assert 0 < figures["distinct"] <= figures["tokens in the prompts"]


@pytest.mark.slow
def test_science_is_set_against_the_rates_of_llama_bench(bench, monkeypatch, tmp_path):
    monkeypatch.setattr(material, "PAPER_CHARACTERS", 200)
    program = tmp_path / "llama-bench"
    program.write_text(f"#!/bin/sh\necho '{json.dumps([{'avg_ts': 100}])}'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    figures = bench("science", "--model", "starter-135m", "--sample", "1", "--set", "k=1")
    assert figures["seconds at llama-bench's rates"] == pytest.approx(figures["tokens computed"] / 100, abs=0.1)


@pytest.mark.slow
def test_self_talk_times_both_sides(bench):
    figures = bench("self-talk", "--model", "starter-135m", "--sample", "1", "--set", "k=1")
    assert figures["tokens computed"] > 0
    assert figures["seconds, one sequence"] > 0


def test_growth_compares_two_lengths(bench, monkeypatch):
    monkeypatch.setattr(growth, "SHORT", 4000)
    monkeypatch.setattr(growth, "LONG", 12_000)
    assert bench("growth")["times the storage"] > 1


def test_endurance_reads_memory_five_times(bench, fake_model, monkeypatch):
    monkeypatch.setattr(growth, "RUNS", 5)
    monkeypatch.setattr(material, "PAPER_CHARACTERS", 500)
    figures = bench("endurance", "--model", fake_model.name)
    assert figures["last over first"] == pytest.approx(
        figures["GB after 5 runs"] / figures["GB after 1 runs"], abs=0.01
    )


def test_the_same_encoders_change_no_verdict(bench):
    assert bench("checker", "--sample", "2")["largest change in p_same"] == 0


@pytest.mark.slow
def test_start_up_times_three_commands(bench, monkeypatch):
    monkeypatch.setattr(speed, "_TRIES", 1)
    assert [name for name in bench("start-up") if name.startswith("seconds")] == [
        "seconds, bare Python",
        "seconds, --help",
        "seconds, a cold verdict",
    ]


def test_a_text_retrieves_itself(bench, matched):
    assert bench("retrieval", *matched)["hybrid, top 1"] == 1


def test_memory_costs_no_searches(bench, fake_model, matched):
    figures = bench("memory", *matched, "--model", fake_model.name, "--sample", "2")
    assert figures["searches a pair, with memory"] <= figures["searches a pair, without memory"]


@pytest.mark.slow
def test_a_small_set_of_neighbours_is_exact(bench, monkeypatch):
    monkeypatch.setattr(retrieval, "PAPER_SIZE", 500)
    assert bench("neighbours")["recall"] == 1


def test_sampling_draws_a_thousand(bench, monkeypatch):
    monkeypatch.setattr(harness, "PAPER_SIZE", 1500)
    assert bench("sampling")["sampled"] == 1000


@pytest.mark.slow
def test_the_harness_is_timed_against_its_own_server(bench, monkeypatch):
    monkeypatch.setattr(harness, "SIZES", (4,))
    monkeypatch.setattr(harness, "MANY", 2)
    monkeypatch.setattr(harness, "REPLY_SECONDS", 0.01)
    assert bench("harness")["4 pairs, ms a call"] > 0
    assert bench("concurrency")["calls a second, serial"] < 100  # it waited for each reply


@pytest.mark.slow
def test_a_report_is_timed_at_two_sizes(bench, monkeypatch):
    monkeypatch.setattr(harness, "REPORT_ROWS", (8, 80))
    figures = bench("report")
    assert 0 < figures["MB, 8 rows"] < figures["MB, 80 rows"]
