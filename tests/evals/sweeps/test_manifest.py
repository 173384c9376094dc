import tarfile
from pathlib import Path

import pytest
from support import NOTES, ROOT
from support.script import prompts_behind
from tellapart.evals.sweeps.manifest import prompts_used
from tellapart.graphs.context.prompts import built_in
from tellapart.graphs.strategies import STRATEGIES

BASELINE = ("--sample", "1", "--strategy", "baseline")


def test_a_sweep_is_extended_but_never_changed(sweep, rows_of):
    sweep(*BASELINE)
    before = set(rows_of("out")["run"])
    sweep("--sample", "2", "--strategy", "baseline,cot", "--temperature", "0.7,0.2")
    assert len(rows_of("out")) == 8
    assert before <= set(rows_of("out")["run"])
    assert "temperature (was 0.2, 0.7, now 1.0)" in sweep(*BASELINE, "--temperature", "1", status=2).err
    assert "seed" in sweep(*BASELINE, "--seed", "1", status=2).err
    assert "the data" in sweep(*BASELINE, pairs="evidence", status=2).err


def test_only_a_prompt_that_a_cell_uses_is_pinned(sweep):
    Path("mine").mkdir()
    Path("mine/vote.txt").write_text("One {{ patents }}")
    sweep(*BASELINE, "--prompts", "mine")
    Path("mine/investigate.txt").write_text("Another")
    sweep(*BASELINE, "--prompts", "mine")
    Path("mine/vote.txt").write_text("Two {{ patents }}")
    assert "the prompt vote.txt" in sweep(*BASELINE, "--prompts", "mine", status=2).err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cot-few-shot", "science", "research"])
def test_every_prompt_that_a_strategy_renders_is_pinned(sweep, fake_model, name):
    sweep("--sample", "1", "--strategy", name, "--corpus", NOTES, "--source", "none", pairs="evidence")
    pinned = prompts_used(STRATEGIES[name])
    assert pinned < built_in().keys()
    for request in fake_model.seen:
        candidates = prompts_behind(request.messages)
        assert not candidates or candidates & pinned


def test_a_sweep_of_format_1_reports_but_is_not_extended(cli):
    with tarfile.open(ROOT / "tests" / "fixtures" / "format-1.tar.gz") as archive:
        archive.extractall(filter="data")
    assert cli("report", "sweep", "--json").json["scores"][0]["n"] == 4
    ran = cli("sweep", "examples", "--strategy", "checker", "--out", "sweep", status=2)
    assert "an earlier tellapart" in ran.err
