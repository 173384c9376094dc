"""A paper as a workbook: a first sheet to read, and sheets of rows to filter. Text never becomes a formula."""

import math
from collections.abc import Sequence
from dataclasses import replace

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from ...tools.formats.spreadsheets import fitted
from .paper import COLOURS, INK, RULE, SOFT, Cell, Column, Paper, Table, plain

_FIRST_WIDTHS = (14, 18, 110)
_LINK = "0B63C5"
_LINE = 14.5  # points
_PAGE_WIDTH = 220  # characters
_TALLEST = 409  # Excel's limit
_TOP = Alignment(vertical="top", horizontal="left", wrap_text=True)
_EDGE = Side("thin", color=RULE)
_BOX = Border(left=_EDGE, right=_EDGE, top=_EDGE, bottom=_EDGE)


def workbook_of(paper: Paper) -> Workbook:
    book = Workbook()
    book.properties.creator = "tellapart"
    first = book.worksheets[0]
    first.title = "Summary"
    _write_summary(first, paper)
    tables = [section.table for section in paper.sections if section.table and section.table.sheet]
    _add_sheets(book, tables)
    return book


def workbook_from(tables: Sequence[Table]) -> Workbook:
    """With their sheets, and no summary."""
    book = Workbook()
    book.properties.creator = "tellapart"
    book.remove(book.worksheets[0])
    _add_sheets(book, tables)
    return book


def _add_sheets(book: Workbook, tables: Sequence[Table]) -> None:
    for name in dict.fromkeys(table.sheet for table in tables):
        parts = [table for table in tables if table.sheet == name]
        _write_sheet(book.create_sheet(name), replace(parts[0], rows=[row for part in parts for row in part.rows]))


def _write_summary(sheet: Worksheet, paper: Paper) -> None:
    _set_up(sheet, _FIRST_WIDTHS)
    _add_line(sheet, plain(paper.title), Font(name="Calibri", size=16, bold=True, color=INK))
    for label, cell in paper.facts:
        _add_line(sheet, cell, label=label)
    _add_line(sheet, plain(paper.notice), Font(name="Calibri", size=11, italic=True))
    for section in paper.sections:
        if section.table and section.table.sheet:
            continue
        _add_line(sheet, plain(""))
        _add_line(sheet, plain(section.heading), Font(name="Calibri", size=13, bold=True, color=INK))
        for text in filter(None, [section.lead, *section.items]):
            _add_line(sheet, plain(text))
        if section.table:
            _add_table(sheet, section.table, _FIRST_WIDTHS)
    _add_line(sheet, plain(""))
    _add_line(sheet, plain(paper.footer), Font(name="Calibri", size=9, color=SOFT))


def _write_sheet(sheet: Worksheet, table: Table) -> None:
    widths = [column.width for column in table.columns]
    _set_up(sheet, widths)
    _add_table(sheet, table, widths)
    sheet.freeze_panes = f"{get_column_letter(table.frozen + 1)}2"
    sheet.print_title_rows = "1:1"
    if len(table.columns) > 1:
        sheet.auto_filter.ref = sheet.dimensions


def _set_up(sheet: Worksheet, widths: Sequence[int]) -> None:
    for place, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(place)].width = width
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.orientation = "landscape"
    sheet.page_setup.fitToHeight = 0
    sheet.page_setup.fitToWidth = math.ceil(sum(widths) / _PAGE_WIDTH)


def _add_line(sheet: Worksheet, cell: Cell, font: Font | None = None, label: str = "") -> None:
    """Across the whole sheet, or beside its label."""
    row = _next_row(sheet)
    start = 2 if label else 1
    if label:
        _put(sheet, row, 1, plain(label), Font(name="Calibri", size=11, color=SOFT))
    _put(sheet, row, start, cell, font)
    sheet.merge_cells(start_row=row, end_row=row, start_column=start, end_column=len(_FIRST_WIDTHS))
    scale = float(font.sz or 11) / 11 if font else 1
    sheet.row_dimensions[row].height = _height([cell], [sum(_FIRST_WIDTHS[start - 1 :]) / scale]) * scale


def _add_table(sheet: Worksheet, table: Table, widths: Sequence[int]) -> None:
    _add_headings(sheet, table.columns)
    for cells in table.rows:
        row = _next_row(sheet)
        for column, cell in enumerate(cells, 1):
            _put(sheet, row, column, cell)
            sheet.cell(row, column).border = _BOX
        sheet.row_dimensions[row].height = _height(cells, widths)


def _add_headings(sheet: Worksheet, columns: Sequence[Column]) -> None:
    row = _next_row(sheet)
    for place, column in enumerate(columns, 1):
        _put(sheet, row, place, plain(column.heading), Font(name="Calibri", size=11, bold=True, color="FFFFFF"))
        sheet.cell(row, place).fill = PatternFill("solid", fgColor=INK)
    sheet.row_dimensions[row].height = _LINE + 6


def _put(sheet: Worksheet, row: int, column: int, cell: Cell, font: Font | None = None) -> None:
    place = sheet.cell(row, column, fitted(cell.text) or None if cell.number is None else cell.number)
    if isinstance(place.value, str):
        place.data_type = "s"
    place.alignment = _TOP
    if cell.link:
        place.hyperlink = cell.link
        place.font = Font(name="Calibri", size=11, color=_LINK)
    if cell.tone in COLOURS:
        ink, behind = COLOURS[cell.tone]
        place.font = Font(name="Calibri", size=11, color=ink)
        place.fill = PatternFill("solid", fgColor=behind)
    elif font:
        place.font = font


def _next_row(sheet: Worksheet) -> int:
    """Every row that is written is given a height."""
    return len(sheet.row_dimensions) + 1


def _height(cells: Sequence[Cell], widths: Sequence[float]) -> float:
    """Not every program fits a row to its text by itself."""
    lines = [
        sum(max(math.ceil(len(line) / width), 1) for line in cell.text.split("\n"))
        for cell, width in zip(cells, widths, strict=False)
    ]
    return min(max(lines) * _LINE + 5, _TALLEST)
