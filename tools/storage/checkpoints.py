"""LangGraph's checkpoints. They may be lost: a run without one starts again, on the cache."""

from functools import cached_property
from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver

from .database import DamagedDatabase
from .rebuildable import RebuildableDatabase, rebuild_if_damaged

_MIGRATIONS = [
    [],  # LangGraph makes the tables
    ["DROP TABLE IF EXISTS checkpoints", "DROP TABLE IF EXISTS writes"],  # those of version 1 name other nodes
]


class Checkpoints(RebuildableDatabase):
    def __init__(self, path: Path) -> None:
        super().__init__(path, _MIGRATIONS)

    @cached_property
    @rebuild_if_damaged
    def saver(self) -> SqliteSaver:
        if self.db.rows("PRAGMA quick_check(1)")[0][0] != "ok":  # quick, as only unfinished runs are here
            raise DamagedDatabase(f"{self.db.path} is damaged. Delete it.")
        return SqliteSaver(self.db.connection)

    def forget(self, *runs: str) -> None:
        for run in runs:
            self.saver.delete_thread(run)
        self.db.scrub()
