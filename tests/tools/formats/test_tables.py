"""Tables in every format, dialect and encoding."""

import json
import zipfile
from datetime import date

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.documents import write_csv
from tellapart.tools.errors import InputError
from tellapart.tools.formats import files
from tellapart.tools.formats.tables import Table

SENTENCE = "Müller’s café kettle – it heats 5 µl by 80 °C, “quietly”, and then switches itself off."


def table_at(path):
    return Table(path, lambda names: names[:2] == ["a", "b"], "the columns a and b")


def rows_of(table):
    return {number: list(row) for frame in table for number, row in zip(frame.index, frame.to_numpy(), strict=True)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_the_usual_encodings_are_told_apart(tmp_path, encoding):
    path = write_csv(tmp_path / "t.csv", [["a", "b"], ["1", SENTENCE]], encoding)
    assert rows_of(table_at(path)) == {2: ["1", SENTENCE]}


@pytest.mark.parametrize("text", ["A filter with pores of 5 µm.", "where λ=α²+β² and Δφ≥π×η, with ∑≤ε", "灌漑弁 valve"])
def test_utf_8_is_never_taken_for_windows_1252(tmp_path, text):
    (tmp_path / "t.txt").write_text(text, encoding="utf-8")
    assert files.read_text(tmp_path / "t.txt") == text


def test_a_sample_that_ends_inside_a_character_is_still_utf_8(tmp_path, monkeypatch):
    path = tmp_path / "t.txt"
    path.write_text(SENTENCE, encoding="utf-8")
    monkeypatch.setattr(files, "_SAMPLE_BYTES", len("Müller’s caf".encode()) + 1)
    assert files.read_text(path) == SENTENCE


def test_bytes_that_are_no_text_are_refused(tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes(bytes(range(256)) * 4 + b"\xd8")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        rows_of(table_at(path))


def test_a_bad_row_costs_only_itself(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text('a,b\n1,fine\n2,"never closed\n3,too,many\n\n4,"two\nlines"\n5\n')
    table = table_at(path)
    assert rows_of(table) == {2: ["1", "fine"], 6: ["4", "two\nlines"], 7: ["5", ""]}
    assert table.problems == ["Row 3 has a quote that is never closed.", "Row 4 has 3 cells for 2 columns."]


def write_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_gives_text_under_the_row_numbers_that_the_user_sees(tmp_path):
    path = write_workbook(tmp_path / "t.xlsx", About=[["notes"]], Data=[[], ["a", "b"], [9833479, date(2017, 12, 5)]])
    assert rows_of(table_at(path)) == {3: ["9833479", "2017-12-05"]}


def test_a_sheet_that_was_not_read_is_named(tmp_path):
    table = table_at(write_workbook(tmp_path / "t.xlsx", First=[["a", "b"], [1, 2]], Second=[["a", "b"], [3, 4]]))
    assert rows_of(table) == {2: ["1", "2"]}
    assert "'Second'" in table.notes[0]


def test_a_refusal_lists_the_real_header_under_a_title(tmp_path):
    path = write_workbook(tmp_path / "t.xlsx", Data=[[], ["Query:", "pumps"], [], ["Key", "Name", "Owner"], [1, 2, 3]])
    with pytest.raises(InputError, match=r"has the columns Key, Name, Owner\. It needs the columns a and b"):
        rows_of(table_at(path))


RECORDS = [{"a": 1, "b": ["x", "y"]}, {"a": 2, "b": ["z"]}]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(map(json.dumps, RECORDS)),
        '{"a": 1, "b": ["x", "y"],},\n{"a": 2, "b": ["z"]},\n',
        json.dumps(RECORDS, indent=2),
        json.dumps({"total": 2, "data": RECORDS}),
        json.dumps({"total": 2, "data": RECORDS}, indent=2),
    ],
    ids=["lines", "lines with commas", "array", "reply", "indented reply"],
)
def test_json_gives_its_records_however_it_is_laid_out(tmp_path, content):
    path = tmp_path / "t.json"
    path.write_text(content)
    assert rows_of(table_at(path)) == {1: ["1", "x; y"], 2: ["2", "z"]}


def test_a_structure_is_never_spelled_as_python_spells_it(tmp_path):
    pd.DataFrame({"a": [1], "b": [[{"text": "x"}]]}).to_parquet(tmp_path / "t.parquet")
    assert rows_of(table_at(tmp_path / "t.parquet")) == {1: ["1", '[{"text": "x"}]']}


def test_an_archive_that_unpacks_to_far_more_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", b"0" * 2**25)
    with pytest.raises(InputError, match="unpacks to more than"):
        rows_of(table_at(tmp_path / "t.zip"))


CELL = st.text('aé水", ;|\t\n07', max_size=8).map("cell{}".format)


@given(
    rows=st.lists(st.lists(CELL, min_size=2, max_size=2), max_size=6),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8-sig", "utf-16"]),
)
def test_any_table_survives_being_saved(rows, delimiter, encoding):
    path = write_csv("t.csv", [["A title"], ["a", "b"], *rows], encoding, delimiter=delimiter)
    assert list(rows_of(table_at(path)).values()) == rows
