"""A database whose content can be made again, so that damage to it costs time and never a run."""

import logging
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from filelock import FileLock

from .database import DamagedDatabase, Database

log = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")
E = TypeVar("E", bound="RebuildableDatabase")


class RebuildableDatabase:
    def __init__(self, path: Path, migrations: Sequence[Sequence[str]]) -> None:
        self._path = path
        self._migrations = migrations
        self._inode = _inode(path)
        try:
            self._open()
        except DamagedDatabase:
            self.start_afresh()

    def close(self) -> None:
        self.db.close()

    def start_afresh(self) -> None:
        """No copy is kept, since `forget` could not reach the texts in it."""
        with FileLock(self._path.with_suffix(".lock")):
            if _inode(self._path) == self._inode:  # else another process has replaced it already
                log.warning("%s was damaged and starts afresh. Runs are kept.", self._path.name)
                for ending in ("-wal", "-shm", ""):
                    self._path.with_name(self._path.name + ending).unlink(missing_ok=True)
            self._open()

    def _open(self) -> None:
        self.db = Database(self._path, self._migrations)
        self._inode = _inode(self._path)


def rebuild_if_damaged(method: Callable[Concatenate[E, P], T]) -> Callable[Concatenate[E, P], T]:
    """Damage can lie on any page of the file, so any use may be the one that finds it."""

    @wraps(method)
    def healed(store: E, /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(store, *args, **kwargs)
        except DamagedDatabase:
            store.start_afresh()
            return method(store, *args, **kwargs)

    return healed


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
