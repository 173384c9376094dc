"""Finding and judging the passages that disclose a limitation."""

import pytest
from support.charts import REFERENCE
from tellapart.graphs.context.resources import Resources
from tellapart.graphs.schema.settings import Settings
from tellapart.tools.chart.disclosure import DisclosureJudge
from tellapart.tools.chart.index import indexed
from tellapart.tools.chart.limitations import Limitation
from tellapart.tools.chart.search import located
from tellapart.tools.patents.passages import Passage, passages_of
from tellapart.tools.retrieval.clients import in_memory


def judge(*limitations, passages=None):
    resources = Resources(Settings.load())
    claim = [Limitation(f"1.{place}", text) for place, text in enumerate(limitations, 1)]
    with indexed(passages or passages_of(REFERENCE), "", resources.embedder) as index:
        return list(DisclosureJudge(index, resources.entailer).rows([claim]))


def test_a_limitation_is_found_with_its_sentence_and_paragraph():
    (row,) = judge("a spring that presses a ball against a seat")
    assert row.finding == "found"
    assert row.quote == "A helical spring 14 presses a ball 16 against a seat 18."
    assert row.where == "[0001]"


def test_what_the_reference_never_mentions_is_missing_and_has_no_quote():
    (row,) = judge("a display that shows an acidity")
    assert row.finding == "missing"
    assert row.quote is None
    assert "“acidity”" in row.note


def test_a_value_discloses_its_range_and_not_the_reverse():
    wall, annealing = judge("the wall of the housing is 2 to 5 mm thick", "the housing is annealed at 450 °C")
    assert wall.finding == "found"
    assert annealing.finding == "missing"
    assert "broader" in annealing.note


def test_one_alternative_is_enough():
    (row,) = judge("a housing made of steel, copper or brass")
    assert row.finding == "found"
    assert row.text == "a housing made of steel, copper or brass"
    assert "“a housing made of copper”" in row.note


def test_the_description_is_quoted_before_a_claim_that_repeats_it():
    passages = [*passages_of(REFERENCE), Passage("claim 1", "An infrared lamp that dries a lid.")]
    assert judge("an infrared lamp that dries a lid", passages=passages)[0].where == "[0004]"


def test_what_only_a_claim_discloses_is_found_there():
    passages = [*passages_of(REFERENCE), Passage("claim 2", "A display shows the acidity.")]
    assert judge("a display that shows an acidity", passages=passages)[0].where == "claim 2"


def test_a_sentence_without_end_is_quoted_in_part():
    endless = f"{'a gear turns a shaft, ' * 40}a magnet holds a plunger, {'a belt drives a drum, ' * 40}and so on."
    (row,) = judge("a magnet holds a plunger", passages=[Passage("[0001]", endless)])
    assert "a magnet holds a plunger" in row.quote
    assert len(row.quote.split()) <= 90


def test_a_models_quote_is_never_cut_inside_a_word():
    passages = [Passage("[0001]", "The inactive layer is unsealed.")]
    with indexed(passages, "", Resources(Settings.load()).embedder) as index:
        assert located("active layer is", index).text == "inactive layer is"


def test_the_collection_is_dropped_even_after_a_failure():
    embedder = Resources(Settings.load()).embedder
    with pytest.raises(KeyboardInterrupt), indexed(passages_of(REFERENCE), "", embedder):
        raise KeyboardInterrupt
    assert [one.name for one in in_memory().list_collections() if one.name.startswith("reference")] == []


@pytest.mark.slow
def test_the_real_encoders_go_by_meaning():
    disclosed = ["a housing made of metal", "at least two fasteners securing the lid to the housing"]
    undisclosed = [
        "a housing made of steel",
        "the pump sends a command to the controller",
        "the ball is polished before it is coated",
        "an infrared thermocouple measuring the temperature of the water",
    ]
    found = [row.text for row in judge(*disclosed, *undisclosed) if row.finding == "found"]
    assert found == disclosed


@pytest.mark.slow
def test_a_genus_does_not_disclose_its_species():
    (row,) = judge("a housing made of copper", passages=[Passage("[0001]", "The housing is made of a metal.")])
    assert row.finding != "found"
