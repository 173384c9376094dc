"""Rulings, terms of art, and the limits of a calibration."""

import json

import pytest
from support.fakes import FakeEmbedder, FakeEntailer
from tellapart.tools.checker.calibration import calibration_path, load_calibration
from tellapart.tools.checker.limits import identical, refusal
from tellapart.tools.checker.reader import Checker, read_words
from tellapart.tools.checker.verdict import conclude, differences, worth_settling
from tellapart.tools.compare import ComparePatents

RADIO = "A radio sends each packet over the link using {} and records whether the receiver acknowledged it."
JARGON = RADIO.format("OFDM")
PLAIN = RADIO.format("many orthogonal subcarriers")


def ruling(finding, by, p_same=0.9):
    return {"point": "d1", "finding": finding, "p_same": p_same, "settled_by": by}


def test_an_unexplained_acronym_leaves_the_checker_unsure(checker, calibration):
    reading = checker.read(JARGON, PLAIN)
    [point] = worth_settling(reading, calibration)
    assert conclude(reading, calibration)["verdict"] == "undecided"
    assert point["term"] == "OFDM"
    assert point["term_side"] == "a"


def test_a_ruling_settles_its_point_and_the_verdict(checker, calibration):
    reading = checker.read(JARGON, PLAIN)
    rulings = [ruling("same", "literature")]
    conclusion = conclude(reading, calibration, rulings)
    assert conclusion["verdict"] == "same"
    assert conclusion["points"][0]["settled_by"] == "literature"
    assert worth_settling(reading, calibration, rulings) == []


def test_a_later_ruling_replaces_an_earlier_one(checker, calibration):
    rulings = [ruling("differs", "model", 0.1), ruling("same", "literature")]
    assert conclude(checker.read(JARGON, PLAIN), calibration, rulings)["verdict"] == "same"


def test_the_users_ruling_is_final(checker, calibration):
    rulings = [ruling("differs", "user", 0.0), ruling("same", "model")]
    assert conclude(checker.read(JARGON, PLAIN), calibration, rulings)["verdict"] == "different"


def test_a_point_that_the_model_finds_unclear_stays_open(checker, calibration):
    assert worth_settling(checker.read(JARGON, PLAIN), calibration, [ruling("unclear", "model", 0.5)])


def test_a_second_reading_needs_no_encoder(checker):
    reading = checker.read(JARGON, PLAIN)
    log_odds = checker.reread(reading["points"][0], ["OFDM uses many orthogonal subcarriers."])
    checker.embedder.embed = None
    checker.entailer.infer = None
    assert checker.read(JARGON, PLAIN) == reading
    assert checker.reread(reading["points"][0], ["OFDM uses many orthogonal subcarriers."]) == log_odds


def test_the_tool_lists_the_open_points(checker):
    text = ComparePatents(checker=checker).invoke({"a": JARGON, "b": PLAIN})
    assert text.startswith("d1")
    assert "A has “OFDM” where B has “many orthogonal subcarriers”" in text


def test_a_reading_by_words_names_differences_and_is_not_calibrated(calibration):
    conclusion = conclude(read_words("A kettle with a copper coil.", "A ladder that folds flat."), calibration)
    assert differences(conclusion)
    assert not conclusion["calibrated"]


def test_a_dependent_claim_without_its_parent_gets_a_caution(judged):
    conclusion = judged("1. A kettle comprising a coil.", "2. The kettle of claim 1, wherein the coil is copper.")
    assert "B is a dependent claim" in conclusion["cautions"][0]


@pytest.mark.parametrize("text", ["No abstract available.", "N/A", "12 34", "ATGGCCATTGTAATGGGCCGCTGAAAGGGTGCCCGATAG"])
def test_what_is_not_a_patent_text_is_refused(text):
    assert refusal(text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Folding travel kettle", "as short as a title"),
        ("Ein Wasserkocher mit einer Heizspirale aus Kupfer lässt sich flach falten.", "English"),
        ("一种具有铜加热线圈的电热水壶。", "English"),
        ("A kettle has a coil that heats the water. " * 60, "much longer"),
    ],
)
def test_a_text_unlike_those_fitted_is_marked_with_the_reason(judged, text, reason):
    conclusion = judged(text, JARGON)
    assert not conclusion["calibrated"]
    assert reason in conclusion["cautions"][0]


def test_case_counts_in_identical_texts():
    assert identical("5 mW  laser", "5 mW laser")
    assert not identical("5 mW laser", "5 MW laser")


def test_a_calibration_of_format_1_loads_and_asks_to_be_refitted(tmp_path, checker, calibration):
    path = calibration_path(tmp_path, calibration.embedder, calibration.checker)
    path.parent.mkdir()
    fits = {"abstract-claim": {"intercept": -3.0, "weights": {"worst_element": [1.0, 1.0, 0.5, 0.0]}}}
    path.write_text(json.dumps(calibration.model_dump() | {"format": 1, "fits": fits, "undecided": [0.2, 0.8]}))
    old = load_calibration(tmp_path, calibration.embedder, calibration.checker)
    conclusion = conclude(checker.read(JARGON, PLAIN), old)
    assert old.undecided == (0.2, 0.8)
    assert not conclusion["calibrated"]
    assert "needs refitting" in conclusion["cautions"][0]


def test_other_encoders_are_not_calibrated(checker, calibration):
    other = Checker(FakeEmbedder("paecter"), FakeEntailer(calibration.checker), checker.cache)
    assert "other encoders" in conclude(other.read(JARGON, PLAIN), calibration)["cautions"][0]


def test_one_change_is_found_in_a_long_text_and_the_reading_stays_small(checker):
    sentences = [f"Stage number{index} feeds coolant through its own valve to the next stage." for index in range(1500)]
    changed = [*sentences[:1400], sentences[1400].replace("feeds", "never feeds"), *sentences[1401:]]
    reading = checker.read(" ".join(sentences), " ".join(changed))
    assert [point["kind"] for point in reading["points"]] == ["negation"]
    assert len(json.dumps(reading)) < 6 * len(" ".join(sentences))
