"""A verdict never contradicts its points, whatever the texts and the rulings."""

from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st
from tellapart.tools.checker.reader import read_words
from tellapart.tools.checker.types import DIFFERING
from tellapart.tools.checker.verdict import conclude, differences, worth_settling

PHRASES = [
    "a rotor", "the housing", "a plurality of vanes", "at least one seal", "drives", "is driven by", "not", "and",
    "then", "greater than", "below", "5 mm", "0.5 cm", "10 to 20%", "consisting of", "a PWM stage", "wherein", "or",
    "a ceramic bearing that centres the hollow shaft", "(100)", "each of", "to", "from", ";", ",", ".", "泵",
]  # fmt: skip
OPENINGS = ["1. A pump comprising:", "1. A method comprising:", "A pump is described."]
MIRRORED = {"a_narrower": "b_narrower", "b_narrower": "a_narrower"}

phrases = st.lists(st.sampled_from(PHRASES), max_size=14)
openings = st.sampled_from(OPENINGS)
rulings = st.fixed_dictionaries(
    {
        "point": st.sampled_from(["d1", "d2", "d3"]),
        "finding": st.sampled_from(["same", "differs", "a_narrower", "silent", "unclear"]),
        "p_same": st.floats(0, 1),
        "settled_by": st.sampled_from(["model", "literature", "user"]),
    }
)


@st.composite
def pairs(draw):
    """Two texts with a start and an end in common, which may be empty."""
    start = draw(phrases)
    end = draw(phrases)
    return tuple(" ".join([draw(openings), *start, *draw(phrases), *end]) for _ in range(2))


@given(pairs(), st.lists(rulings, max_size=4))
def test_same_never_stands_beside_a_point_that_is_not(checker, calibration, pair, rulings):
    conclusion = conclude(checker.read(*pair), calibration, rulings)
    all_agree = all(point["finding"] in ("same", "silent") for point in conclusion["points"])
    assert (conclusion["verdict"] == "same") == all_agree


@given(pairs(), st.lists(rulings, max_size=4))
def test_different_always_names_a_difference(checker, calibration, pair, rulings):
    conclusion = conclude(checker.read(*pair), calibration, rulings)
    assert (conclusion["verdict"] == "different") == bool(differences(conclusion))


@given(pairs())
def test_quotes_are_verbatim(checker, pair):
    a, b = pair
    for point in checker.read(a, b)["points"] + read_words(a, b)["points"]:
        assert point["a_quote"] or point["b_quote"]
        assert (point["a_quote"] or "") in a
        assert (point["b_quote"] or "") in b
        assert point["a_words"] in (point["a_quote"] or "")
        assert point["b_words"] in (point["b_quote"] or "")


@given(pairs())
def test_swapping_the_texts_mirrors_the_result(judged, pair):
    a, b = pair
    forward = judged(a, b)
    backward = judged(b, a)
    assert backward["p_same"] == forward["p_same"]
    assert backward["relation"] == MIRRORED.get(forward["relation"], forward["relation"])
    assert backward["coverage"]["a_in_b"] == forward["coverage"]["b_in_a"]
    assert [point["a_quote"] for point in backward["points"]] == [point["b_quote"] for point in forward["points"]]


@given(pairs(), st.lists(rulings, max_size=3), rulings)
def test_a_ruling_of_differs_never_raises_p_same(checker, calibration, pair, earlier, ruling):
    reading = checker.read(*pair)
    before = conclude(reading, calibration, earlier)
    after = conclude(reading, calibration, [*earlier, ruling | {"finding": "differs"}])
    assert after["p_same"] <= before["p_same"]


@given(pairs())
def test_an_undecided_pair_has_a_point_worth_settling(checker, calibration, pair):
    reading = checker.read(*pair)
    assert conclude(reading, calibration)["verdict"] != "undecided" or worth_settling(reading, calibration)


@given(pairs())
def test_nothing_is_worth_settling_once_code_has_found_a_difference(checker, calibration, pair):
    reading = checker.read(*pair)
    is_settled = any(point["finding"] in DIFFERING for point in reading["points"])
    assert not (is_settled and worth_settling(reading, calibration))


@given(pairs(), st.floats(0, 5))
def test_more_similarity_or_entailment_never_lowers_the_fitted_odds(checker, calibration, pair, more):
    reading = checker.read(*pair)
    raised = deepcopy(reading)
    raised["cosine"] += more
    for evidence in raised["evidence"].values():
        evidence["log_odds"] += more
    assert calibration.log_odds(raised) >= calibration.log_odds(reading) - 1e-9
