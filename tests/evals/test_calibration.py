from copy import deepcopy

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import FLORBIC, KETTLE
from tellapart.evals.learning.fitting import fit_trust
from tellapart.tools.checker.calibration import SHIPPED, Calibration
from tellapart.evals.datasets.neighbours import nearest_neighbours

FIT = Calibration.model_validate_json(SHIPPED.read_text())
odds = st.floats(-12, 12)


def element(side):
    fixed = {"side": st.just(side), "start": st.just(0), "end": st.integers(1, 99), "near_copy": st.booleans()}
    return st.lists(st.fixed_dictionaries(fixed | {"entailment": odds, "contradiction": odds}), min_size=1, max_size=3)


@given(
    st.floats(-1, 1),
    st.none() | st.lists(st.lists(odds, min_size=2, max_size=2), min_size=2, max_size=2),
    element("a"),
    element("b"),
    st.floats(0, 5),
    st.sampled_from(list(FIT.fits)),
)
def test_more_similarity_or_entailment_never_lowers_p_same(cosine, whole, a, b, more, kind):
    reading = {"cosine": cosine, "whole": whole, "elements": a + b}
    raised = [deepcopy(reading) for _ in range(3)]
    raised[0]["cosine"] += more
    raised[1]["elements"][0]["entailment"] += more
    (raised[2]["whole"] or [[0]])[0][0] += more
    assert all(FIT.log_odds(other, kind) >= FIT.log_odds(reading, kind) - 1e-9 for other in raised)


def test_a_model_gets_weight_only_if_it_has_skill():
    random = np.random.default_rng(0)
    same, groups = np.tile([True, False], 100), np.arange(200) // 4
    checker, noise = (2 * same - 1) + random.standard_normal(200), random.standard_normal(200)
    assert fit_trust("noise", noise, checker, same, groups).weight == 0
    assert fit_trust("skilled", noise + 2 * same, checker, same, groups).weight > 0.5


def test_calibrate_measures_a_real_model_and_later_runs_use_that(cli):
    options = ("--model", "starter-135m", "--offline")
    claims = ("1. A kettle comprising: a coil.", "1. A pump comprising: a valve.")
    assert "shows no skill" in cli("calibrate", "--sample", "20", *options).out
    judgment = cli("judge", FLORBIC, KETTLE, *options, "--json").json["judgment"]
    assert (judgment["calibrated"], judgment["method"]) == (True, "checker")
    assert not cli("judge", *claims, "--strategy", "checker", "--json").json["calibrated"]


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
