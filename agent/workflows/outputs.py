"""No command writes over one of its inputs, a run's source file or a store."""

from collections.abc import Iterable
from pathlib import Path

from ...tools.errors import InputError

_SQLITE_HEADER = b"SQLite format 3\x00"
_STORE_ENDINGS = (".sqlite", ".sqlite-wal", ".sqlite-shm", ".sqlite-journal")


def check_output(path: Path | None, inputs: Iterable[Path | str | None] = ()) -> None:
    """Call it before any work is done. Links and other spellings of an input's path count as that input."""
    if path is None:
        return
    if _is_store(path):
        raise InputError(f"{path} is a store, or is named like one, and would be overwritten. Name another file.")
    for source in inputs:
        if source and _same_file(path, Path(source)):
            raise InputError(f"{path} is an input, and would be overwritten. Name another file.")


def _is_store(path: Path) -> bool:
    target = path.resolve()
    if target.name.lower().endswith(_STORE_ENDINGS):
        return True
    if not target.is_file():
        return False
    with target.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
