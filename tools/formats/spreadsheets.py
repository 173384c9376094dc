"""Writing tables for a spreadsheet. Text never becomes a formula."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..text import clean
from .files import check_writable, replacing

if TYPE_CHECKING:  # openpyxl is slow to import
    from openpyxl import Workbook
    from openpyxl.worksheet.worksheet import Worksheet

_LONGEST_CELL = 32_767  # Excel's limit
_FORMULA = re.compile(r"\s*[=+\-@]|\t")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d+)?")


def check_sheet_path(path: Path, *inputs: Path) -> None:
    """Refuse, before any work is done, what could not be written after it."""
    if path.suffix.lower() not in (".xlsx", ".csv") or path.is_dir():
        raise InputError(f"Cannot write a table to {path}. Give a file name that ends in .xlsx or .csv.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"{path} is also the input, and would be overwritten. Choose another name for --out.")
    check_writable(path)


def write_sheet(
    path: Path, rows: Sequence[Mapping[str, object]], notes: Sequence[str] = (), *, bom: bool = True
) -> None:
    """`notes` go on a second sheet of a workbook. Excel needs the byte-order mark to read a CSV as UTF-8."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    grid = [columns, *([row.get(name) for name in columns] for row in rows)]
    with replacing(path) as partial:
        if path.suffix.lower() == ".xlsx":
            _workbook(grid, notes).save(partial)
        else:
            with partial.open("w", encoding="utf-8-sig" if bom else "utf-8", newline="") as file:
                csv.writer(file).writerows([_inert(value) for value in line] for line in grid)


def _inert(value: object) -> object:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return value
    text = clean(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _workbook(grid: Sequence[Sequence[object]], notes: Sequence[str]) -> "Workbook":
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Results"
    sheet.freeze_panes = "A2"
    _fill(sheet, grid, widest=60)
    if notes:
        _fill(book.create_sheet("About"), [[note] for note in notes], widest=120)
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    sheet.auto_filter.ref = sheet.dimensions
    return book


def _fill(sheet: "Worksheet", lines: Sequence[Sequence[Any]], widest: int) -> None:
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    top = Alignment(vertical="top", wrap_text=True)
    for row, line in enumerate(lines, 1):
        for column, value in enumerate(line, 1):
            cell = sheet.cell(row, column, fitted(clean(value)) if isinstance(value, str) else value)
            cell.alignment = top
            if isinstance(value, str):
                cell.data_type = "s"
    for column, values in enumerate(zip(*lines[:200], strict=True), 1):
        longest = max(len(str(value or "")) for value in values)
        sheet.column_dimensions[get_column_letter(column)].width = min(longest + 4, widest)


def fitted(text: str) -> str:
    """Cut to what a cell can hold."""
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 40]} [cut: too long for a cell]"
