"""The cells of an Excel workbook, old or new."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError, one_line

MAX_SHEET_BYTES = 2**30


def read_sheets(path: Path, modern: bool) -> list[Iterable[Sequence[Any]]]:
    try:
        if not modern:
            import xlrd

            book: Any = xlrd.open_workbook(str(path), logfile=io.StringIO())
            return [
                (
                    [xlrd.xldate_as_datetime(c.value, book.datemode) if c.ctype == 3 else c.value for c in row]
                    for row in sheet
                )
                for sheet in book.sheets()
            ]
        import openpyxl

        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_SHEET_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_SHEET_BYTES // 2**20:,} MB")
        book = openpyxl.load_workbook(path.open("rb"), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some exporters state them wrongly
        return [list(sheet.values) for sheet in book.worksheets]
    except Exception as error:
        raise InputError(f"Cannot read {path.name} as a workbook ({one_line(error, 80)}). Save it as CSV.") from None
