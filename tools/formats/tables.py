"""Tables as people save them: CSV in any dialect and encoding, Excel, Parquet and JSON Lines. Every cell stays text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from .archives import unpacked
from ..errors import InputError, one_line
from .files import check_readable, encoding_of
from .jsonlines import json_records, looks_like_json
from .excel import read_sheets

MAX_CELL = 2**22
HEADER_WITHIN = 30  # rows
_LARGE = 32 * 2**20  # from here on Arrow parses, which is ten times as fast and less forgiving
_BATCH = 5000

Row = tuple[int, Sequence[Any]]


def column_key(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def find_column(columns: Iterable[str], names: Sequence[str]) -> str | None:
    """The column that goes by the earliest of `names`, whatever its case and punctuation."""
    keys = {column_key(column): column for column in reversed(list(columns))}
    return next((keys[name] for name in names if name in keys), None)


class Table:
    """Iterating gives DataFrames of text, indexed by the row numbers that the user sees.

    The header is the first row that `recognise` accepts. Rows that cannot be read are left out and noted in `problems`.
    """

    def __init__(self, path: Path, recognise: Callable[[list[str]], bool], needs: str) -> None:
        check_readable(path)
        self.path, self._recognise, self._needs = path, recognise, needs
        self.problems: list[str] = []

    def __iter__(self) -> Iterator[pd.DataFrame]:
        self.problems.clear()
        try:
            with unpacked(self.path) as path:
                yield from self._read(path)
        except (pa.ArrowException, csv.Error, OSError) as error:
            raise InputError(f"{self.path} is damaged or cut short ({one_line(error, 90)}). Export it again.") from None

    def _read(self, path: Path) -> Iterator[pd.DataFrame]:
        with path.open("rb") as file:
            start = file.read(4096)
        if start.startswith(b"PAR1"):
            import pyarrow.parquet as parquet

            return self._from_arrow(parquet.ParquetFile(path, buffer_size=2**20).iter_batches(4 * _BATCH), 1)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return self._workbook(path, modern=start.startswith(b"PK"))
        encoding = encoding_of(path)
        if looks_like_json(start.decode(encoding, errors="ignore")):
            return self._json(path)
        return self._delimited(path, encoding)

    def _delimited(self, path: Path, encoding: str) -> Iterator[pd.DataFrame]:
        csv.field_size_limit(MAX_CELL)
        with path.open(encoding=encoding, errors="replace", newline="") as file:
            found = []
            for delimiter in ",;\t|":
                file.seek(0)
                found.append(
                    (list(islice(enumerate(csv.reader(file, delimiter=delimiter), 1), HEADER_WITHIN)), delimiter)
                )
            headers = [(header, delimiter) for top, delimiter in found if (header := self._header(top))]
            if not headers:
                raise self._unrecognised(max((top[0][1] for top, _ in found if top), key=len, default=[]))
            (number, names), delimiter = max(headers, key=lambda item: (len(item[0][1]), -item[0][0]))
            if path.stat().st_size > _LARGE:
                yield from self._from_arrow(self._large_csv(path, encoding, delimiter, number, names), number + 1)
                return
            file.seek(0)
            yield from self._frames(names, islice(self._csv_rows(list(file), delimiter), number, None))

    def _csv_rows(self, lines: list[str], delimiter: str) -> Iterator[Row]:
        """A quote that is never closed would swallow the rows after it, so a malformed row is read as one line."""
        at = number = 0
        while at < len(lines):
            number += 1
            reader = csv.reader(
                (lines[i] for i in range(at, len(lines))),
                delimiter=delimiter,
                strict=True,
                skipinitialspace=delimiter != "\t",
            )
            try:
                cells, used = next(reader), reader.line_num
            except csv.Error:
                cells, used = next(csv.reader([lines[at].rstrip("\r\n")], delimiter=delimiter)), 1
                if lines[at].count('"') % 2:
                    self.problems.append(f"Row {number} has a quote that is never closed.")
                    cells = []
            at += used
            yield number, cells

    def _large_csv(self, path: Path, encoding: str, delimiter: str, skip: int, names: list[str]) -> Any:
        from pyarrow import csv as arrow_csv

        def note(row: Any) -> str:
            self.problems.append(f"Row {row.number} has {row.actual_columns} cells for {len(names)} columns.")
            return "skip"

        return arrow_csv.open_csv(
            path,
            arrow_csv.ReadOptions(
                column_names=names, skip_rows=skip, encoding=encoding, block_size=2 * MAX_CELL, use_threads=False
            ),
            arrow_csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, invalid_row_handler=note),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )

    def _json(self, path: Path) -> Iterator[pd.DataFrame]:
        recognised, names = False, []
        for part in batches(json_records(path, self.problems)):
            rows = [{name.strip(): _text(value) for name, value in record.items()} for _, record in part]
            frame = pd.DataFrame(rows, index=[number for number, _ in part], dtype=str).fillna("")
            names = list(dict.fromkeys([*names, *frame.columns]))
            if not (recognised := recognised or self._recognise(names)):
                break
            yield frame.reindex(columns=names, fill_value="")
        if not recognised:
            raise self._unrecognised(names)

    def _workbook(self, path: Path, *, modern: bool) -> Iterator[pd.DataFrame]:
        """The first sheet that has the columns."""
        first: Sequence[Any] = []
        for sheet in read_sheets(path, modern):
            rows = enumerate(sheet, 1)
            top = list(islice(rows, HEADER_WITHIN))
            if header := self._header(top):
                yield from self._frames(header[1], chain(top[header[0] :], rows))
                return
            first = first or (top[0][1] if top else [])
        raise self._unrecognised(first)

    def _header(self, rows: Sequence[Row]) -> tuple[int, list[str]] | None:
        for number, cells in rows:
            names = [_text(cell).strip() for cell in cells]
            while names and not names[-1]:
                names.pop()
            if self._recognise(names):
                return number, [
                    n if n and n not in names[:i] else f"{n or 'column'} {i + 1}" for i, n in enumerate(names)
                ]
        return None

    def _frames(self, names: list[str], rows: Iterable[Row]) -> Iterator[pd.DataFrame]:
        for part in batches(rows):
            kept = {}
            for number, values in part:
                cells = [_text(value) for value in values]
                if any(cell.strip() for cell in cells[len(names) :]):
                    self.problems.append(f"Row {number} has {len(cells)} cells for {len(names)} columns.")
                elif (
                    "".join(cells).strip() not in ("", "```")
                    and [cell.strip() for cell in cells[: len(names)]] != names
                ):
                    kept[number] = (cells + [""] * len(names))[: len(names)]
            yield pd.DataFrame(list(kept.values()), index=list(kept), columns=names, dtype=str)

    def _from_arrow(self, parts: Iterable[Any], number: int) -> Iterator[pd.DataFrame]:
        for batch in parts:
            if not self._recognise(batch.schema.names):
                raise self._unrecognised(batch.schema.names)
            texts = [_arrow_text(column).fill_null("") for column in batch.columns]
            frame = pa.table(texts, names=batch.schema.names).to_pandas(
                types_mapper=lambda _: pd.StringDtype("pyarrow")
            )
            yield frame.set_axis(range(number, number + len(frame)))
            number += len(frame)

    def _unrecognised(self, names: Sequence[Any]) -> InputError:
        seen = ", ".join(_text(name)[:30] for name in names[:10])
        return InputError(f"{self.path} {f'has the columns {seen}' if seen else 'is empty'}. It needs {self._needs}.")


def batches(items: Iterable[Any], size: int = _BATCH) -> Iterator[list[Any]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def _arrow_text(column: Any) -> Any:
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return column
    if pa.types.is_integer(column.type):
        return column.cast(pa.string())
    return pa.array([_text(value) for value in column.to_pylist()], pa.string())


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, date):
        return (value.date() if isinstance(value, datetime) else value).isoformat()
    return "; ".join(map(_text, value)) if isinstance(value, list) else str(value)
