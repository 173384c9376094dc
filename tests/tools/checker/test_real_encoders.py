"""Faults that only the real encoders can show."""

import pytest
from tellapart.agent import Agent
from tellapart.evals.benchmarks.material import long_text
from tellapart.graphs.context import run
from tellapart.tools.checker.verdict import differences

pytestmark = pytest.mark.slow

CLAIM = (
    "1. A method of finding a leak in a water pipe, comprising: recording sound at two points on the pipe; "
    "cross-correlating the two recordings to obtain a time delay; and computing the leak's position from the delay."
)


def test_a_synonym_is_the_same_and_a_narrower_word_is_not(judged):
    claim = "1. A lock comprising: a bolt; and a reader that releases the bolt when a {} presents a card."
    assert judged(claim.format("person"), claim.format("human"))["verdict"] == "same"
    claim = "1. A lock comprising: a bolt made of {}; and a reader that releases the bolt."
    assert judged(claim.format("metal"), claim.format("steel"))["relation"] == "b_narrower"


def test_a_claim_is_not_the_same_as_an_abstract_without_its_main_steps(judged):
    abstract = (
        "A system finds leaks in a water pipe. A pressure sensor on the pipe reports the pressure during the night, "
        "and a controller closes a valve when the pressure falls steadily."
    )
    conclusion = judged(CLAIM, abstract)
    assert conclusion["verdict"] == "different"
    assert "cross-correlating" in differences(conclusion)[0]["a_quote"]


def test_a_claim_is_the_same_as_an_abstract_with_its_steps(judged):
    abstract = (
        "A leak in a water pipe is located by its sound. Sound is recorded at two points on the pipe, and the "
        "recordings are cross-correlated. The position of the leak is computed from the resulting time delay."
    )
    assert judged(CLAIM, abstract)["verdict"] == "same"


@pytest.mark.parametrize(
    ("step", "verdict"),
    [("blur", "same"), ("sharpen", "different"), ("transmit", "different"), ("crop the face; and blur", "different")],
)
def test_a_system_is_the_same_as_a_method_only_with_the_same_steps(judged, step, verdict):
    method = "1. A method comprising: receiving an image; detecting a face in the image; and blurring the face."
    system = (
        "7. A system comprising: a processor; and a memory storing instructions that cause the processor to: "
        f"receive an image; detect a face in the image; and {step} the face."
    )
    assert judged(method, system)["verdict"] == verdict


def test_reworded_steps_in_reversed_order_are_not_the_same(judged):
    a = "1. A method of finishing a panel, comprising: sanding the panel; painting the sanded panel; and drying it."
    b = "1. A board treatment process comprising: coating a board with paint; abrading the coated board; and curing it."
    assert judged(a, b)["verdict"] != "same"


def test_jargon_against_plain_words_is_not_called_different(judged):
    a = "An inverter uses MPPT to load a PV array, and drives the grid by PWM."
    b = (
        "An inverter keeps adjusting its load so that solar panels give the most power, "
        "and feeds the grid by switching pulses of varying width."
    )
    assert judged(a, b)["verdict"] != "different"


@pytest.mark.parametrize(("word", "term"), [("zentrode", "zentrode"), ("thermistor", None)])
def test_only_a_word_that_the_encoders_do_not_know_leaves_a_pair_undecided(judged, word, term):
    text = "A water filter holds a {} between two plates, and a pump drives the water past it."
    conclusion = judged(text.format(word), text.format("magnet"))
    assert conclusion["points"][0]["term"] == term
    assert conclusion["verdict"] == ("undecided" if term else "different")


def test_the_literature_tells_a_meaning_from_a_lookalike(checker):
    text = "A receiver corrects the errors in each block of the stream using {} before it plays the audio."
    passages = ["Low-density parity-check (LDPC) codes are error-correcting codes defined by a sparse parity matrix."]
    [meaning] = checker.read(text.format("LDPC"), text.format("sparse parity-check codes"))["points"]
    [lookalike] = checker.read(text.format("LDPC"), text.format("repeated retransmission"))["points"]
    assert checker.reread(meaning, passages) > 0
    assert checker.reread(lookalike, passages) < 0


def test_max_seconds_stops_the_reading_of_a_long_text(monkeypatch):
    monkeypatch.setattr(run, "_LEAST_READING_SECONDS", 1e-9)
    agent = Agent(strategy="checker", offline=True, max_seconds=0.05)
    result = agent.judge(" ".join(long_text(9000, seed=1)), " ".join(long_text(9000, seed=2)))
    assert result.status == "truncated"
    assert not result.calibrated
    assert "The checker ran out of time" in " ".join(result.warnings)


def test_the_entailment_model_reads_past_its_limit(checker):
    premise = "水泵的外壳由钢制成。" * 70 + " The rotor is made of titanium."
    assert not checker.entailer.fits(premise, "The rotor is titanium.")
    assert checker.entailer.infer([(premise, "The rotor is titanium.")])[0, 0] > 0
