"""What code settles, with no help from an encoder."""

import pytest
from tellapart.tools.checker.language.claims import pair_kind
from tellapart.tools.checker.language.elements import split_elements
from tellapart.tools.checker.reader import read_words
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
    ("quantity", "distinct", "a seal of 10% zinc and 90% tin", "a seal of 90% zinc and 10% tin"),
    ("quantity", "distinct", "a seal of 10% zinc and 90% tin", "a seal of 10% tin and 90% zinc"),
    ("quantity", "distinct", "a vane 5 mm wide and 9 mm long", "a vane 9 mm wide and 5 mm long"),
    ("quantity", "distinct", "a width of 5 mm and a length of 9 mm", "a length of 5 mm and a width of 9 mm"),
    ("quantity", "distinct", "one or more pins and two bolts", "two pins and one or more bolts"),
    ("quantity", "distinct", "twenty-five vanes", "twenty-six vanes"),
    ("quantity", "distinct", "a gap not exceeding 5 mm", "a gap exceeding 5 mm"),
    ("transition", "b_narrower", "a seal comprising rubber and wax", "a seal consisting of rubber and wax"),
    ("alternatives", "a_narrower", "a seal of rubber and wax", "a seal of rubber and/or wax"),
    ("alternatives", "b_narrower", "a seal selected from the group consisting of cork and wax", "a seal of wax"),
    ("quantifier", "a_narrower", "a sensor on each vane", "a sensor on at least one vane"),
    ("negation", "distinct", "a valve that is sealed", "a valve that is not sealed"),
    ("negation", "distinct", "a valve that is sealed", "a valve that is unsealed"),
    ("negation", "distinct", "a seal that is soluble", "a seal that is insoluble"),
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
    ("a seal of 10% zinc and 90% tin", "a seal of 90% tin and 10% zinc"),
    ("two vanes and two seals", "two seals and two vanes"),
    ("a gap not exceeding 5 mm", "a gap of at most 5 mm"),
    ("a gap not to exceed 5 mm", "a gap of 5 mm or smaller"),
    ("a gap no larger than 5 mm", "a gap of a maximum of 5 mm"),
    ("a gap not below 5 mm", "a gap equal to or greater than 5 mm"),
    ("twenty-five vanes", "25 vanes"),
    ("two hundred and fifty vanes", "250 vanes"),
    ("between one hundred and two hundred vanes", "100 to 200 vanes"),
    ("more than 5 vanes", "more than five vanes"),
    ("more than one vane", "a plurality of vanes"),
    ("an alarm for speeds above a limit", "an alarm for speeds greater than a limit"),
    ("a valve opened based at least partially on heat", "a valve opened based on heat"),
]  # fmt: skip
# Some differ and some do not. Code must neither pass over them nor settle them.
DOUBTFUL = [
    ("a coating on the tube", "a coating in the tube"),
    ("oil heated by 10 °C", "oil heated to 10 °C"),
    ("oil heated by 10 °C", "oil heated to 50 °F"),
    ("a flow from the tank to the rotor", "a flow to the tank from the rotor"),
    ("a seal at least partially on the rotor", "a seal on the rotor"),
    ("a layer of steel and tin", "a layer of steel on tin"),
    ("oil heated for 2 hours to 100 °C", "oil heated to 100 °C for 2 hours"),
    ("a lower gear", "a smaller gear"),
    ("a valve above the tank", "a valve larger than the tank"),
    ("a valve above the tank", "a tank smaller than the valve"),
    ("an oil of formula (1)", "an oil of formula (2)"),
    ("a timer that repeats step (a)", "a timer that repeats step (b)"),
    ("a dose of vitamin A", "a dose of vitamin"),
    ("a silicon seal", "a silicone seal"),
    ("a removable cover", "a removed cover"),
    ("a valve that is sealed", "a valve that may be sealed"),
    ("a seal heated and then cooled", "a seal heated and cooled"),
    ("a gap of about 5 mm", "a gap of exactly 5 mm"),
    ("a valve that is not sealed and is heated", "a valve that is sealed and is not heated"),
    ("a pin and a nut or a bolt", "a pin or a nut and a bolt"),
    ("zinc and tin in a ratio of 1:3", "zinc and tin in a ratio of 3:1"),
    ("zinc and tin in a ratio of 1:3", "tin and zinc in a ratio of 1:3"),
    ("a 5 mm pin and a 9 mm pin", "a 9 mm pin and a 5 mm pin"),
    ("more than five vanes", "at least six vanes"),
    ("a ratio of more than one", "a ratio of at least two"),
    ("a share of 0.5", "a share of 50%"),
    ("a gap of 5 mm ± 1 mm", "a gap of 4 to 6 mm"),
    ("an inflow of oil", "a flow of oil"),
    ("a dissolved salt", "a solved salt"),
    ("no pin or bolt", "no pin and no bolt"),
    ("a pin or a bolt", "one of a pin and a bolt"),
    ("a pin coupled to a bolt", "a bolt coupled to a pin"),
    ("a seal composed of wax", "a seal consisting of wax"),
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


@pytest.mark.parametrize(("a", "b"), DOUBTFUL)
def test_code_leaves_a_doubtful_change_to_the_encoders(a, b):
    points = read_words(PUMP.format(a), PUMP.format(b))["points"]
    assert {point["finding"] for point in points} == {"unclear"}


def test_transitions_count_in_claims_that_are_worded_independently():
    closed = "1. A solder consisting of tin, silver and a trace of copper."
    partly_closed = "1. An alloy for joining metals, consisting essentially of Sn with Ag, plus some Cu."
    reading = read_words(closed, partly_closed)
    assert not reading["edited"]
    assert [point["finding"] for point in reading["points"] if point["kind"] == "transition"] == ["a_narrower"]


@pytest.mark.parametrize("parent", ["claim 1", "Claim 1", "CLAIM 1"])
def test_a_dependent_claim_gets_a_caution(parent):
    [caution] = read_words(f"The pump of {parent}, wherein the rotor is hollow.", PUMP.format("a shaft"))["cautions"]
    assert caution.startswith("A is a dependent claim")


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
