"""What code settles, with no help from an encoder."""

import pytest
from tellapart.tools.checker.language.claims import pair_kind
from tellapart.tools.checker.language.elements import split_elements
from tellapart.tools.checker.verdict import differences

PUMP = "1. A pump comprising: a housing; a rotor in the housing; and {}."
STEPS = "A method of baking bread. {} The loaf is cooled on a rack."

DIFFERENT = [
    ("quantity", "distinct", "a heater of 3 mW", "a heater of 3 MW"),
    ("quantity", "distinct", "a link of 10 Mb/s", "a link of 10 MB/s"),
    ("quantity", "distinct", "a coating of 2 mS/cm", "a coating of 2 S/cm"),
    ("quantity", "distinct", "a seal held at -40 °C", "a seal held at 40 °C"),
    ("quantity", "distinct", "a valve that opens at > 5 bar", "a valve that opens at < 5 bar"),
    ("quantity", "b_narrower", "a seal with 10 to 20% carbon", "a seal with 15% carbon"),
    ("quantity", "a_narrower", "a gap of 2 to 3 mm", "a gap of at most 1 cm"),
    ("quantity", "a_narrower", "a plurality of vanes", "one or more vanes"),
    ("transition", "b_narrower", "a seal comprising rubber and wax", "a seal consisting of rubber and wax"),
    ("alternatives", "a_narrower", "a seal of rubber and wax", "a seal of rubber and/or wax"),
    ("alternatives", "b_narrower", "a seal selected from the group consisting of cork and wax", "a seal of wax"),
    ("quantifier", "a_narrower", "a sensor on each vane", "a sensor on at least one vane"),
    ("negation", "distinct", "a valve that is sealed", "a valve that is not sealed"),
    ("negation", "distinct", "a valve that is sealed", "a valve that is unsealed"),
    ("comparison", "distinct", "an alarm for speeds above a limit", "an alarm for speeds below a limit"),
    ("comparison", "distinct", "an inlet larger than the outlet", "an outlet larger than the inlet"),
    ("roles", "distinct", "a shaft that drives the fan", "a fan that drives the shaft"),
    ("roles", "distinct", "a bracket that supports the shaft", "a bracket that is supported by the shaft"),
    ("symbol", "distinct", "a film on the (100) plane of silicon", "a film on the (110) plane of silicon"),
    ("symbol", "distinct", "a sensor for CO", "a sensor for Co"),
    ("unmatched", "b_narrower", "a shaft", "a shaft, wherein a magnetic bearing centres the shaft under load"),
]  # fmt: skip
SAME = [
    ("a gap of 0.05 mm", "a gap of 50 µm"),
    ("a drive at 0.2 kHz", "a drive at 200 Hz"),
    ("a link of 1 Gb/s", "a link of 1000 Mbps"),
    ("an alarm if the level falls below 20%", "an alarm if the level is under 20%"),
    ("a plurality of vanes", "two or more vanes"),
    ("a seal of at least one of rubber and wax", "a seal of rubber and/or wax"),
    ("an inlet larger than the outlet", "an outlet smaller than the inlet"),
    ("a shaft (12) configured to turn the rotor (14)", "a shaft adapted to turn said rotor"),
    ("a variable frequency drive (VFD) for the rotor", "a VFD for the rotor"),
]  # fmt: skip


@pytest.mark.parametrize(("kind", "relation", "a", "b"), DIFFERENT)
def test_code_finds_a_difference(judged, kind, relation, a, b):
    conclusion = judged(PUMP.format(a), PUMP.format(b))
    assert [point["kind"] for point in conclusion["points"]] == [kind]
    assert conclusion["points"][0]["settled_by"] == "code"
    assert conclusion["verdict"] == "different"
    assert conclusion["relation"] == relation


@pytest.mark.parametrize(("a", "b"), SAME)
def test_code_sees_through_another_wording(judged, a, b):
    conclusion = judged(PUMP.format(a), PUMP.format(b))
    assert {point["settled_by"] for point in conclusion["points"]} <= {"code"}
    assert conclusion["relation"] == "equivalent"


def test_a_medium_with_the_steps_of_a_method_is_the_same_invention(judged):
    method = "1. A method comprising: receiving a parcel weight; choosing a carrier; and printing a label."
    medium = (
        "1. A non-transitory computer-readable medium storing instructions that, when executed, cause a processor to: "
        "receive a parcel weight; choose a carrier; and print a label."
    )
    assert judged(method, medium)["verdict"] == "same"


def test_parts_may_be_listed_in_any_order(judged):
    a = "1. A pump comprising: a steel housing; a vaned rotor; a drive shaft; and a lip seal."
    b = "1. A pump comprising: a drive shaft; a steel housing; a vaned rotor; and a lip seal."
    assert judged(a, b)["verdict"] == "same"


def test_steps_count_in_the_order_that_a_text_fixes(judged):
    a = STEPS.format("A baker salts the dough. The baker then kneads the dough.")
    b = STEPS.format("A baker kneads the dough. The baker then salts the dough.")
    conclusion = judged(a, b)
    assert conclusion["verdict"] == "different"
    assert conclusion["points"][0]["kind"] == "order"


def test_an_added_limitation_is_not_shown_as_a_substitution(judged):
    conclusion = judged(PUMP.format("a shaft"), PUMP.format("a shaft; and a filter that traps grit from the inlet"))
    [difference] = differences(conclusion)
    assert difference["a_quote"] is None
    assert "filter that traps grit" in difference["b_quote"]


def test_a_species_discloses_its_genus_and_not_the_reverse(judged):
    coverage = judged("1. A solder comprising 30 to 60% tin.", "1. A solder comprising 40% tin.")["coverage"]
    assert coverage["a_in_b"] > 0.95
    assert coverage["b_in_a"] < 0.05


def test_a_quantity_counts_in_texts_that_are_worded_independently(judged):
    a = "A kettle has a lid. Its copper coil heats water to 95 °C."
    b = "To 70 °C, water heats by coil of copper. Whistling spouts and folding handles are also fitted, for travel."
    assert judged(a, b)["verdict"] == "different"


def test_a_claim_is_split_at_its_limitations():
    claim = PUMP.format("a shaft, wherein the shaft is hollow")
    assert [claim[start:end] for start, end in split_elements(claim)] == [
        "1. A pump comprising",
        "a housing",
        "a rotor in the housing",
        "a shaft",
        "wherein the shaft is hollow.",
    ]


def test_an_abstract_that_reads_like_a_claim_is_still_an_abstract():
    abstract = "A pump includes a housing comprising steel. A rotor turns in it."
    assert pair_kind(PUMP.format("a shaft"), abstract) == "abstract-claim"
