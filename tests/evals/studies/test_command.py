"""Every study, from the command to its files."""

import json
from pathlib import Path

import pandas as pd
import pytest
from support import NOTES
from support.servers import Answer
from tellapart.evals.datasets.pairs import BUNDLED, load_pairs
from tellapart.evals.studies import STUDIES


@pytest.fixture
def study(cli, fake_model, fake_encoders):
    def run(name, *options, models=fake_model.name, corpus=NOTES):
        common = ("--model", models, "--corpus", corpus, "--source", "none", "--out", "out", "--json")
        tables = cli("study", name, *common, *options).json["tables"]
        assert Path(f"out/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert json.loads(Path(f"out/{name}.json").read_text())["tables"] == tables
        assert len(list(Path("out").glob("*.tex"))) == len(tables)
        return tables

    return run


def column(table, name):
    return {line[name] for line in table}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "title", "by", "values"),
    [
        ("scale", (), "By framing", "framing", {"same", "different"}),
        ("placebo", ("--k", "1"), "By arm and k", "strategy", {"baseline", "placebo", "science"}),
        ("knowledge", ("--k", "1"), "By arm and k", "strategy", {"baseline", "questions", "self-talk", "science"}),
        ("cot", (), "Convergence", "k", {1, 2, 3, 4, 5, 6}),
        ("merging", (), "By kind", "strategy", {"baseline", "cot", "cot-few-shot"}),
        ("answers", ("--k", "1"), "Lengths", "arm", {"self-talk", "science"}),
        ("axes", (), "Accuracy", "judge", {"agent", "baseline, weighted", "baseline, majority"}),
    ],
)
def test_a_study_measures_each_of_its_arms(study, name, options, title, by, values):
    assert column(study(name, "--sample", "4", *options)[title], by) == values


@pytest.mark.slow
@pytest.mark.parametrize("planning", ["points", "tools"])
def test_each_control_of_the_agency_study_lacks_its_freedom(study, fake_model, planning):
    fake_model.plan = ["question", "search", "read", "answer"]
    fake_model.search_tool = "search_corpus"
    tables = study("agency", "--pairs", "evidence", "--sample", "2", "--k", "1", "--set", f"planning={planning}")
    arms = {line["arm"]: line for line in tables["Accuracy and cost"]}
    assert column(arms.values(), "n") == {2}
    assert arms["no search"]["searches"] == 0
    assert arms["no stop"]["searches"] >= arms["agent"]["searches"] > 0
    assert arms["agent"]["decided_by_model"] > 0
    assert arms["scripted"]["decided_by_model"] == 0


@pytest.mark.slow
def test_cross_model_crosses_every_questioner_with_every_answerer(study, fake_model):
    Path("other.gguf").write_text("another model")
    tables = study("cross-model", "--sample", "2", "--k", "1", models=f"{fake_model.name},other.gguf")
    assert len({(line["questioner"], line["answerer"]) for line in tables["The questions"]}) == 4


@pytest.mark.slow
def test_models_stay_in_the_order_given_when_a_smaller_one_is_added(study, fake_model):
    Path("smaller.gguf").write_text("another model")
    study("scale", "--sample", "2")
    tables = study("scale", "--sample", "2", models=f"smaller.gguf,{fake_model.name}")
    assert tables["Over both framings"][0]["model"].endswith("smaller.gguf")


@pytest.mark.slow
def test_difficulty_matches_patents_with_papers_of_their_year(study, write_lines):
    pairs = [vars(pair) | {"year": "2019"} for pair in load_pairs(BUNDLED["examples"], 8)]
    papers = [{"id": str(i), "title": "Gears", "abstract": f"Gear {i} turns.", "date": "2019-05-01"} for i in range(3)]
    tables = study("difficulty", "--pairs", write_lines("p.jsonl", pairs), corpus=write_lines("papers.jsonl", papers))
    (ratio,) = tables["Patent over paper, matched by year"]
    assert ratio["n"] == 3
    assert ratio["ratio"] > 1  # the scripted perplexity grows with the vocabulary


@pytest.mark.slow
def test_follow_on_compares_related_patents_with_unrelated_ones(study):
    pairs = pd.DataFrame(map(vars, load_pairs(BUNDLED["examples"], 8)))
    pairs.assign(label="different", related=["assignee", "no"] * 4).to_csv("pairs.csv")
    assert column(study("follow-on", "--pairs", "pairs.csv")["Rates"], "patents") == {"related", "unrelated"}


@pytest.mark.slow
def test_the_probe_reads_every_layer_of_a_real_model(study):
    tables = study("probe", "--sample", "6", models="starter-135m")
    assert column(tables["By layer"], "layer") == set(range(1, 31))


@pytest.mark.parametrize(
    ("name", "lack"),
    [
        ("cross-model", "log-probabilities"),
        ("probe", "--weights"),
        ("follow-on", "pairs build"),
        ("difficulty", "year"),
    ],
)
def test_what_a_study_lacks_is_said_before_it_starts(cli, model, name, lack):
    model.fault = lambda seen: None if "chat" in seen.path else Answer("{}", 404)
    assert lack in cli("study", name, "--model", f"{model.name},starter-135m", "--out", "out", status=2).err
    assert not Path("out").exists()


def test_studies_are_listed_with_their_cost(cli):
    listing = cli("study", "--json").json
    assert [line["study"] for line in listing] == list(STUDIES)
    assert min(column(listing, "calls")) > 0
