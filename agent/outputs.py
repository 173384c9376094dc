"""No command writes over one of its inputs, a run's source file or a store."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from ..tools.errors import InputError
from ..tools.storage.runs import RunStore

SWEEP_FILES = ("results.csv", "manifest.json")

_SQLITE_HEADER = b"SQLite format 3\x00"
_STORE_ENDINGS = (".sqlite", ".sqlite-wal", ".sqlite-shm", ".sqlite-journal")
_SOURCE_FILES = """SELECT run, file.value FROM events, json_each(data, '$.documents') AS document,
    json_each(document.value, '$.files') AS file WHERE kind = 'started'"""


def check_output(path: Path | None, inputs: Iterable[Path | str | None] = (), home: Path | None = None) -> None:
    """Call it before any work is done. With `home`, the files that its runs were read from count as inputs."""
    if path is None:
        return
    if _is_store(path):
        raise InputError(f"{path} is a store, or is named like one, and would be overwritten. Name another file.")
    if any(source and _same_file(path, Path(source)) for source in inputs):
        raise InputError(f"{path} is an input, and would be overwritten. Name another file.")
    if home and path.exists() and (home / "runs.sqlite").exists():
        with closing(RunStore(home / "runs.sqlite")) as store:
            runs = runs_read_from(path, store)
        if runs:
            raise InputError(f"Run {runs[0]} was read from {path}, which would be overwritten. Name another file.")


def check_sweep_folder(folder: Path, inputs: Sequence[Path], home: Path) -> None:
    """A sweep may write over its own earlier results, and nothing else."""
    if _same_file(folder, home):
        raise InputError(f"{folder} is the home, whose run store would be overwritten. Name another folder.")
    results, manifest = (folder / name for name in SWEEP_FILES)
    for path in (results, manifest):
        check_output(path, inputs, home)
    if results.exists() and not manifest.exists():
        raise InputError(f"{results} is not a sweep's, and would be overwritten. Name another folder.")


def check_output_folder(folder: Path, names: Iterable[str], home: Path) -> None:
    """`names` are the files that will be written in it."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder.")
    for name in names:
        check_output(folder / name, home=home)


def runs_read_from(path: Path, store: RunStore) -> list[str]:
    found = [run for run, file in store.db.rows(_SOURCE_FILES) if _same_file(path, Path(file))]
    return list(dict.fromkeys(found))


def _is_store(path: Path) -> bool:
    target = path.resolve()
    if target.name.lower().endswith(_STORE_ENDINGS):
        return True
    if not target.is_file():
        return False
    with target.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _same_file(one: Path, other: Path) -> bool:
    """Links and other spellings of a path count."""
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False
