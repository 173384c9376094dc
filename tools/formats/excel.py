"""The cells of an Excel workbook, old or new."""

import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from ..errors import InputError, one_line

MAX_UNPACKED_BYTES = 2**30
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheets(path: Path) -> Iterator[tuple[str, Sequence[Sequence[object]]]]:
    """Each sheet's name and rows. Empty rows are kept, so that a row has the number that the user sees."""
    try:
        if _unpacked_size(path) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path.name} unpacks to more than {MAX_UNPACKED_BYTES // 2**20:,} MB. Save it as CSV.")
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for name in book.sheet_names:
            yield name, book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read {path.name} as a workbook ({one_line(error, 80)}). Save it as CSV.") from None


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())
