"""The rows of a CSV or TSV file of any size. A malformed row costs only itself."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

DELIMITERS = ",;\t|"
MAX_CELL = 4 * 2**20  # characters


def delimited_rows(path: Path, encoding: str, delimiter: str, problems: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row with its number. A row whose quote is never closed comes empty, and is noted in `problems`."""
    csv.field_size_limit(MAX_CELL)
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        lines = _Lines(file)
        reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=delimiter != "\t")
        number = 0
        while True:
            number += 1
            lines.start_row()
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                line = lines.keep_only_the_first()
                if line.count('"') % 2:
                    problems.append(f"Row {number} has a quote that is never closed.")
                    cells = []
                else:
                    cells = next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter))
            yield number, cells


class _Lines:
    """Lines that can be read again, since a stray quote makes the parser swallow the rows after it."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._unread = iter(lines)
        self._given_back: deque[str] = deque()
        self._row: list[str] = []

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = self._given_back.popleft() if self._given_back else next(self._unread)
        self._row.append(line)
        return line

    def start_row(self) -> None:
        self._row.clear()

    def keep_only_the_first(self) -> str:
        """The first line of the row. The others are given back."""
        first, *others = self._row
        self._given_back.extendleft(reversed(others))
        return first
