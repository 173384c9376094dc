import numpy as np
import pytest
from support import FLORBIC, VALVE
from tellapart.evals.datasets.hard_negatives import crossed_edits, nearest_abstracts
from tellapart.evals.datasets.neighbours import nearest_neighbours
from tellapart.evals.datasets.pairs import Pair
from tellapart.evals.learning.checker import Material, calibrate_checker
from tellapart.graphs.context.resources import Resources
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.errors import InputError

METHOD = "1. A method comprising: weighing a parcel; choosing a carrier; and printing a label."
SYSTEM = "1. A system comprising a processor to: weigh a parcel; choose a carrier; and print a label."
NARROWER = METHOD.replace("label.", "label, wherein the label is waterproof.")


def edits(groups):
    """For the fake entailment model, a word that moves is the same and a word that is replaced is not."""
    text = "Machine number{} has a {} that turns a wheel, and a brake that stops the wheel when it is pressed."
    return [
        Pair(f"{group}-{label}", text.format(group, "steel shaft"), text.format(group, words), label, str(group))
        for group in range(groups)
        for label, words in (("same", "shaft of steel"), ("different", "rubber belt"))
    ]


def calibrated(material):
    return calibrate_checker(material, Resources(Settings.load()), "command", lambda done, total: None)


def test_only_a_regime_with_enough_pairs_is_refitted():
    fitted = calibrated(Material({"edits": edits(45)}))
    assert "fitted anew for edited abstract pairs" in fitted.notes[0]
    assert "keeps its present fit for edited claim pairs" in fitted.notes[1]
    assert fitted.figures.loc[0, "accuracy"] == 1


def test_checked_pairs_are_scored_and_not_fitted():
    mislabelled = [Pair(pair.id, pair.a, pair.b, "same", pair.group) for pair in edits(5)]
    fitted = calibrated(Material({"edits": edits(45)}, checks={"check": mislabelled}))
    assert fitted.calibration == calibrated(Material({"edits": edits(45)})).calibration
    assert fitted.figures.iloc[-1]["accuracy"] == 0.5


def test_one_label_is_not_enough():
    with pytest.raises(InputError, match="groups of each label"):
        calibrated(Material({"edits": edits(20)[::2]}))


def test_a_system_claim_is_crossed_with_the_narrowed_method_claim():
    [crossed] = crossed_edits([Pair("1", METHOD, SYSTEM, "same", "g"), Pair("2", NARROWER, METHOD, "different", "g")])
    assert (crossed.a, crossed.b) == (SYSTEM, NARROWER)
    assert crossed.label == "different"


def test_a_claim_meets_the_nearest_abstract_that_is_not_its_own():
    own = "A parcel is weighed. A carrier is chosen, and a label is printed."
    near = "A parcel locker opens for a carrier who scans a code."
    [negative] = nearest_abstracts([Pair("1", own, METHOD, "same", "g")], ["A kettle boils water.", own, near])
    assert negative.a == near
    assert negative.group == "g"


@pytest.mark.parametrize(("skill", "trust"), [("perfect", 1.0), ("same", 0.0)])
def test_calibrate_measures_a_model_and_later_runs_use_that(cli, fake_model, skill, trust):
    fake_model.skill = skill
    options = ("--model", fake_model.name, "--source", "none", "--json")
    assert cli("calibrate", "--model", fake_model.name, "--sample", "20", "--json").json["skill"]["trust"] == trust
    fake_model.seen.clear()
    cli("judge", FLORBIC, VALVE, *options)
    assert len(fake_model.seen) <= 1  # it takes no test


def test_the_approximate_search_agrees_with_the_exact_one():
    random = np.random.default_rng(0)
    vectors = random.standard_normal((60, 32))[random.integers(60, size=6000)] + 0.7 * random.standard_normal(
        (6000, 32)
    )
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)
    exact, rough = nearest_neighbours(vectors), nearest_neighbours(vectors, exact_up_to=0)
    assert (exact.nearest != np.arange(6000)).all()
    assert abs((exact.nearest == rough.nearest).mean() - rough.recall) < 0.015
    assert rough.recall >= 0.98
