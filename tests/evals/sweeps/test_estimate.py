from pathlib import Path

import pytest


def test_a_toml_file_describes_a_sweep_and_a_dry_run_calls_nothing(cli, fake_model):
    Path("plan.toml").write_text(
        f"""
        pairs = "examples"
        sample = 2
        model = "{fake_model.name}"
        strategy = ["baseline", "self-talk"]
        k = 2
        order = ["ab", "ba"]
        """
    )
    estimate = cli("sweep", "plan.toml", "--dry-run", "--json").json
    assert estimate["cells"] == 4
    assert fake_model.seen == []
    cli("sweep", "plan.toml", "--out", "out")
    assert estimate["calls"] == pytest.approx(len(fake_model.seen), rel=0.2)


def test_only_an_unmeasured_model_is_charged_for_the_short_test_and_only_once(cli):
    def estimate(model, pairs):
        return cli("sweep", "examples", "--model", model, "--sample", pairs, "--dry-run", "--json").json

    extra = [estimate("default", pairs)["calls"] - estimate("small", pairs)["calls"] for pairs in (4, 40)]
    assert extra[0] >= 24
    assert extra[0] == extra[1]
    assert "the short test of default" in estimate("default", 4)["assumptions"]


def test_the_agent_searches_less_than_research_and_never_without_a_source(cli):
    def searches(*options):
        return cli("sweep", "examples", "--model", "small", *options, "--dry-run", "--json").json["searches"]

    assert searches("--strategy", "research") == 40
    assert 0 < searches("--strategy", "agent") < 40
    assert searches("--source", "none") == 0
