"""Merging patents, finding them by number, and opening the stores of earlier versions."""

import gzip
import sqlite3
import tarfile
from contextlib import closing
from itertools import permutations
from pathlib import Path

import pytest
from support import KETTLE, ROOT
from tellapart.tools.errors import InputError
from tellapart.tools.patents.record import Patent
from tellapart.tools.patents.store import PatentStore

FIXTURES = ROOT / "tests" / "fixtures"
PUBLICATIONS = [
    Patent("EP2000002", date="2009-03-04", first_publication_known=True),
    Patent("EP2000002", date="2011-05-11", published="2011-05-11"),
    Patent("EP2000002", title="Kettle"),
]


@pytest.fixture
def store(tmp_path):
    return PatentStore(tmp_path)


@pytest.mark.parametrize("order", list(permutations(PUBLICATIONS)))
def test_the_earliest_publication_counts_in_any_order(store, order):
    filled = Patent("EP2000002")
    for patent in order:
        store.merge([patent])
        filled.fill_from(patent)
    stored = store.require("EP2000002B1")
    assert stored.published == "2009-03-04"
    assert stored.date == "2011-05-11"
    assert filled == stored


def test_a_later_text_replaces_an_earlier_one_and_a_blank_does_not(store):
    store.merge([Patent("US9000002", "Pot", KETTLE), Patent("US9000002", "Kettle")])
    assert store.require("9000002") == Patent("US9000002", "Kettle", KETTLE)


def test_two_sets_of_claims_are_never_mixed(store):
    granted = {1: "1. A kettle with a lid.", 2: "2. A pot."}
    store.merge([Patent("EP2000002", claims={1: "1. A kettle.", 2: "2. A pan.", 3: "3. A jug."})])
    store.merge([Patent("EP2000002", claims=granted)])
    assert store.require("EP2000002").claims == granted


def test_a_utility_model_is_found_without_its_kind_only_if_no_patent_has_the_number(store):
    store.merge([Patent("JP3200002U", "Model")])
    assert store.require("JP3200002").title == "Model"
    with pytest.raises(InputError, match="has not been imported"):
        store.require("JP3200002B2")
    store.merge([Patent("JP3200002", "Patent")])
    assert store.require("JP3200002").title == "Patent"


def test_a_patent_does_not_stand_in_for_a_utility_model(store):
    store.merge([Patent("JP3200002", "Patent")])
    assert store.find("JP3200002U") is None


@pytest.fixture
def format_1_home(tmp_path):
    with tarfile.open(FIXTURES / "format-1.tar.gz") as archive:
        archive.extractall(tmp_path / "old", filter="data")
    return tmp_path / "old" / "home"


def test_a_store_of_format_1_opens_whole(format_1_home):
    store = PatentStore(format_1_home)
    assert store.count() == 2
    assert store.require("9000001").abstract == KETTLE
    assert store.at(store.matching("kettle", 1)[0]).id == "US9000001"


@pytest.mark.parametrize(
    ("old_id", "spelled"),
    [
        ("KR20150001234", "KR20150001234 (U)"),
        ("WO9712045", "WO 97/12045 A1"),
        ("WO9712045", "WO1997012045"),
        ("WO3001234", "WO3001234"),
        ("JPH512345", "JPH0512345A"),
        ("CN1200002", "CN 1200002 C"),
        ("KR1020150001234", "KR 10-2015-0001234 A"),
    ],
)
def test_a_patent_of_format_1_keeps_its_number(format_1_home, old_id, spelled):
    with closing(sqlite3.connect(format_1_home / "patents.sqlite")) as old, old:
        old.execute("UPDATE patents SET id = ? WHERE id = 'US9000001'", [old_id])
    store = PatentStore(format_1_home)
    assert store.require(spelled).id == old_id
    assert store.require(old_id).abstract == KETTLE


def test_a_store_of_format_2_opens_whole(tmp_path):
    Path(tmp_path, "patents.sqlite").write_bytes(
        gzip.decompress((FIXTURES / "patents-format-2.sqlite.gz").read_bytes())
    )
    store = PatentStore(tmp_path)
    patent = store.require("EP 2 000 002 B1")
    assert patent.published == "2009-03-04"
    assert patent.first_publication_known
    assert [passage.where for passage in patent.reference().passages()] == ["abstract", "[0001]", "claim 1", "claim 4"]
    assert store.require("JP3200002U").title == "Lid"
