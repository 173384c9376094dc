"""The statistics, checked by simulation, and the measures, checked by hand."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from tellapart.evals.reports import measures
from tellapart.evals.reports.audit import audit, comparisons
from tellapart.evals.reports.statistics import (
    bootstrap_interval,
    holm,
    paired_test,
    proportion_interval,
    weighted_auc,
)

GROUPS = np.repeat(np.arange(30), 4)
TRIALS = 400


def correlated(random, shift=0.0):
    """Right half the time when `shift` is 0, and alike within a group."""
    return random.random(len(GROUPS)) < expit(shift + 2 * random.standard_normal(30)[GROUPS])


@pytest.mark.slow
def test_intervals_cover_about_95_percent_where_ignoring_groups_does_not():
    samples = [correlated(np.random.default_rng(seed)) for seed in range(TRIALS)]

    def coverage(groups):
        return np.mean([low <= 0.5 <= high for low, high in (proportion_interval(hits, groups) for hits in samples)])

    assert 0.925 <= coverage(GROUPS) <= 0.975
    assert coverage(np.arange(len(GROUPS))) < 0.9


def test_independent_pairs_get_wilsons_interval():
    for right in (0, 20, 39, 40):
        wilson = stats.binomtest(right, 40).proportion_ci(method="wilson")
        assert proportion_interval(np.arange(40) < right, np.arange(40)) == pytest.approx(wilson)


def test_intervals_cover_a_high_accuracy():
    truth = expit(5 + 2 * np.random.default_rng(0).standard_normal(10**5)).mean()  # 0.97
    samples = [correlated(np.random.default_rng(seed), shift=5) for seed in range(TRIALS)]
    intervals = [proportion_interval(hits, GROUPS) for hits in samples]
    assert np.mean([low <= truth <= high for low, high in intervals]) >= 0.93


def test_cells_that_seldom_disagree_leave_the_gain_in_doubt():
    right = np.ones(100, bool)
    for disagreements in (0, 4):
        test = paired_test(right, np.arange(100) >= disagreements, np.arange(100))
        assert test.p > 0.05
        assert test.low < 0 < test.high


def test_the_sign_flip_test_is_exact():
    totals = np.array([3, 2, 2, -1, 1, 4, -2])
    groups = np.repeat(np.arange(len(totals)), abs(totals))
    gained = totals[groups] > 0
    flipped = np.array(list(product([1, -1], repeat=len(totals)))) @ totals
    assert paired_test(gained, ~gained, groups).p == pytest.approx(np.mean(abs(flipped) >= totals.sum()))


@pytest.mark.slow
def test_intervals_of_the_auc_cover_about_95_percent():
    same = np.tile([True, False], 60)
    covered = []
    for random in map(np.random.default_rng, range(TRIALS)):
        score = same + (random.standard_normal(30)[GROUPS] + random.standard_normal(120)) / 2**0.5
        low, high = bootstrap_interval(partial(weighted_auc, same, score), GROUPS)
        covered.append(low <= stats.norm.cdf(1 / 2**0.5) <= high)
    assert 0.92 <= np.mean(covered) <= 0.98


def test_the_auc_matches_scikit_learn_with_ties():
    random = np.random.default_rng(0)
    same = random.random(99) < 0.4
    score = random.integers(5, size=99)
    weights = random.integers(3, size=(1, 99))
    assert weighted_auc(same, score, weights.astype(float))[0] == pytest.approx(
        roc_auc_score(same, score, sample_weight=weights[0])
    )


@pytest.mark.slow
def test_paired_tests_hold_their_level_and_find_what_they_call_detectable():
    def trials(shift):
        return [
            paired_test(correlated(r, shift), correlated(r), GROUPS) for r in map(np.random.default_rng, range(200))
        ]

    null = trials(0.0)
    planted = trials(1.95)
    assert np.mean([test.p < 0.05 for test in null]) <= 0.07
    assert np.mean([test.low <= 0 <= test.high for test in null]) >= 0.92
    assert np.mean([test.difference for test in planted]) == pytest.approx(
        np.mean([test.detectable for test in planted]), abs=0.04
    )
    assert 0.68 <= np.mean([test.p < 0.05 for test in planted]) <= 0.92


def test_independent_pairs_get_mcnemars_test_and_holm_corrects():
    test = paired_test(np.array([1] * 8 + [0] * 2), np.array([0] * 8 + [1, 0]), np.arange(10))
    assert test.method == "McNemar"
    assert test.p == pytest.approx(2 * 10 / 2**9)
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])


def cell(name, labels, p_same, **more):
    verdicts = np.where(np.array(p_same) > 0.5, "same", "different")
    common = {
        "cell": name,
        "strategy": name.split()[0],
        "status": "done",
        "degraded": False,
        "verdict": verdicts,
        "paper_label": verdicts,
    }
    return pd.DataFrame(
        {
            "id": range(len(labels)),
            "group": range(len(labels)),
            "label": labels,
            "p_same": p_same,
            "majority_label": verdicts,
        }
        | common
        | more
    )


def test_the_papers_measures():
    labels = ["different"] * 4
    rows = pd.concat(
        [
            cell("baseline framing=same", labels, [0, 0, 0.5, 1], confidence=[8, 6, 4, 1], consistent=[1, 1, 0, 0]),
            cell("baseline framing=different", labels, [0, 1, 1, 0], confidence=5, consistent=1),
        ]
    )
    first = measures.papers_measures(rows).iloc[0]
    assert first["accuracy"] == 0.75
    assert first["confidence_right"] == 6
    assert first["confidence_wrong"] == 1
    assert first["joint_correct"] == 0.25
    assert measures.headline(rows)["accuracy"][0] == 0.5  # for us a tie is never right
    assert measures.calibration_error([1, 1, 1, 0], [0.95] * 4) == pytest.approx(0.2)


def test_a_shift_toward_different_is_told_from_a_real_gain():
    labels = np.array(["different"] * 80 + ["same"] * 20)
    rows = pd.concat(
        [
            cell("baseline", labels, [0, 1] * 50),
            cell("leaning", labels, [0, 0, 0, 0, 1] * 20),
            cell("skilled", labels, (labels == "same") * 1.0),
        ]
    )
    found = comparisons(rows).set_index("cell")
    assert (found["gain"] > 0.15).all()
    assert found["only_a_shift"].to_dict() == {"leaning": True, "skilled": False}


def test_a_cell_meets_the_trivial_judges_on_the_pairs_that_it_scored():
    labels = ["different"] * 5 + ["same"] * 5
    status = ["done"] * 6 + ["truncated"] * 4
    pairs = dict.fromkeys(("kind", "axis", "cpc", "year"), "") | {"identical": False, "cosine": 0.0}
    rows = cell("leaning", labels, [0.2] * 10, status=status, error=None, **pairs)
    findings = audit(measures.with_trivial_judges(rows), pd.DataFrame(), planned=10)
    assert "leaning (0.83 against 0.83)" in findings[0]
    assert findings[1] == "Left out of the scores: 4 rows ran out of budget."
