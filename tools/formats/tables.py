"""Tables as people save them: CSV in any dialect, Excel, Parquet and JSON. Every cell stays text."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from pathlib import Path
from typing import TypeVar

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from ..errors import InputError, one_line
from . import excel
from .archives import unpacked
from .delimited import DELIMITERS, delimited_rows
from .files import check_readable, encoding_of
from .jsonlines import json_records, looks_like_json

HEADER_WITHIN = 30  # rows
_BATCH = 5000

Item = TypeVar("Item")
Row = tuple[int, Sequence[object]]
Record = Mapping[str, object]


@dataclass(frozen=True)
class _Header:
    row: int
    names: list[str]


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def find_column(columns: Iterable[str], names: Sequence[str]) -> str | None:
    """The column that goes by the earliest of `names`, whatever its case and punctuation."""
    keys = {column_key(column): column for column in reversed(list(columns))}
    return next((keys[name] for name in names if name in keys), None)


def batches(items: Iterable[Item], size: int = _BATCH) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def cell_text(value: object) -> str:
    """A value as a spreadsheet shows it. A list of plain values is joined, and any other structure becomes JSON."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if pd.isna(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case datetime():
            return value.date().isoformat()
        case date():
            return value.isoformat()
        case list() if not any(isinstance(item, dict | list) for item in value):
            return "; ".join(map(cell_text, value))
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


class Table:
    """Iterating gives DataFrames of text, indexed by the row numbers that the user sees.

    The header is the first row that `recognise` accepts, and `needs` says in words what it looks for. `flatten` may
    reshape each record of a JSON or nested Parquet file. Rows that cannot be read are left out and noted in
    `problems`. Sheets that were not read are named in `notes`.
    """

    def __init__(
        self,
        path: Path,
        recognise: Callable[[list[str]], bool],
        needs: str,
        flatten: Callable[[Record], Record] = dict,
    ) -> None:
        check_readable(path)
        self.path = path
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._recognise = recognise
        self._needs = needs
        self._flatten = flatten

    def __iter__(self) -> Iterator[pd.DataFrame]:
        self.problems.clear()
        self.notes.clear()
        try:
            with unpacked(self.path) as path:
                yield from self._read(path)
        except (pa.ArrowException, csv.Error, OSError, UnicodeError) as error:
            raise InputError(f"{self.path} is damaged or cut short ({one_line(error, 90)}). Export it again.") from None

    def _read(self, path: Path) -> Iterator[pd.DataFrame]:
        with path.open("rb") as file:
            start = file.read(4096)
        if start.startswith(b"PAR1"):
            return self._parquet(parquet.ParquetFile(path, buffer_size=2**20))
        if start.startswith(excel.SIGNATURES):
            return self._workbook(path)
        encoding = encoding_of(path)
        if looks_like_json(start.decode(encoding, errors="ignore")):
            return self._records(json_records(path, self.problems))
        return self._delimited(path, encoding)

    def _delimited(self, path: Path, encoding: str) -> Iterator[pd.DataFrame]:
        """With the delimiter that gives the header most columns."""
        tops = {mark: list(islice(delimited_rows(path, encoding, mark, []), HEADER_WITHIN)) for mark in DELIMITERS}
        headers = {mark: header for mark, top in tops.items() if (header := self._header(top))}
        if not headers:
            raise self._unrecognised(_likeliest_header(row for top in tops.values() for row in top))
        delimiter = max(headers, key=lambda mark: (len(headers[mark].names), -headers[mark].row))
        rows = delimited_rows(path, encoding, delimiter, self.problems)
        header = headers[delimiter]
        for _ in range(header.row):
            next(rows)
        self.problems.clear()  # a title above the header may hold any quotes
        return self._frames(header.names, rows)

    def _workbook(self, path: Path) -> Iterator[pd.DataFrame]:
        """The first sheet that has the columns."""
        seen: list[Row] = []
        used: str | None = None
        for name, sheet in excel.read_sheets(path):
            rows = list(enumerate(sheet, 1))
            seen += rows[:HEADER_WITHIN]
            header = self._header(rows[:HEADER_WITHIN])
            if header is None:
                continue
            if used is None:
                used = name
                yield from self._frames(header.names, rows[header.row :])
            else:
                self.notes.append(
                    f"Only the sheet {used!r} of {self.path.name} was read. To use {name!r} too, save it on its own."
                )
        if used is None:
            raise self._unrecognised(_likeliest_header(seen))

    def _parquet(self, file: parquet.ParquetFile) -> Iterator[pd.DataFrame]:
        parts = file.iter_batches(4 * _BATCH)
        if any(pa.types.is_nested(column.type) for column in file.schema_arrow):
            yield from self._records(enumerate((record for part in parts for record in part.to_pylist()), 1))
            return
        names = file.schema_arrow.names
        if not self._recognise(names):
            raise self._unrecognised(names)
        number = 1
        for part in parts:
            texts = pa.table([_arrow_text(column) for column in part.columns], names=names)
            frame = texts.to_pandas(types_mapper=lambda _: pd.StringDtype("pyarrow"))
            yield frame.set_axis(range(number, number + len(frame)))
            number += len(frame)

    def _records(self, records: Iterable[tuple[int, Record]]) -> Iterator[pd.DataFrame]:
        """A column that only some records have is empty in the others."""
        names: list[str] = []
        for part in batches(records):
            rows = [{key.strip(): cell_text(value) for key, value in self._flatten(row).items()} for _, row in part]
            frame = pd.DataFrame(rows, index=[number for number, _ in part], dtype=str).fillna("")
            names = list(dict.fromkeys([*names, *frame.columns]))
            if not self._recognise(names):
                raise self._unrecognised(names)
            yield frame.reindex(columns=names, fill_value="")
        if not names:
            raise self._unrecognised(names)

    def _header(self, rows: Iterable[Row]) -> _Header | None:
        for number, cells in rows:
            names = [cell_text(cell).strip() for cell in cells]
            while names and not names[-1]:
                names.pop()
            if self._recognise(names):
                return _Header(number, _distinct(names))
        return None

    def _frames(self, names: list[str], rows: Iterable[Row]) -> Iterator[pd.DataFrame]:
        """Without the blank rows, the repeats of the header and the Markdown fences."""
        width = len(names)
        for part in batches(rows):
            kept: dict[int, list[str]] = {}
            for number, values in part:
                cells = [cell_text(value) for value in values]
                filled = [cell.strip() for cell in cells]
                if any(filled[width:]):
                    self.problems.append(f"Row {number} has {len(cells)} cells for {width} columns.")
                elif any(filled) and filled[:width] not in (names, ["```"]):
                    kept[number] = cells[:width] + [""] * (width - len(cells))
            yield pd.DataFrame(list(kept.values()), index=list(kept), columns=names, dtype=str)

    def _unrecognised(self, names: Sequence[str]) -> InputError:
        if not names:
            return InputError(f"{self.path} is empty. It needs {self._needs}.")
        listed = ", ".join(name[:30] for name in names[:12])
        return InputError(f"{self.path} has the columns {listed}. It needs {self._needs}.")


def _distinct(names: list[str]) -> list[str]:
    """A blank or repeated name gets its position."""
    distinct = []
    for position, name in enumerate(names, 1):
        is_usable = name and name not in distinct
        distinct.append(name if is_usable else f"{name or 'column'} {position}")
    return distinct


def _likeliest_header(rows: Iterable[Row]) -> list[str]:
    """The first of the rows with the most cells that are short enough to be names."""
    candidates = ([cell_text(cell).strip() for cell in cells] for _, cells in rows)
    filled = ([name for name in names if name] for names in candidates)
    return max(filled, key=lambda names: len(names) if all(len(name) <= 60 for name in names) else 0, default=[])


def _arrow_text(column: pa.Array) -> pa.Array:
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return column.fill_null("")
    if pa.types.is_integer(column.type):
        return column.cast(pa.string()).fill_null("")
    return pa.array([cell_text(value) for value in column.to_pylist()], pa.string())
