"""LangGraph's checkpoints. They may be lost: a run without one starts again, on the cache."""

from pathlib import Path
from typing import Any

from .database import DamagedDatabase
from .rebuildable import RebuildableDatabase, rebuild_if_damaged


class Checkpoints(RebuildableDatabase):
    def __init__(self, path: Path) -> None:
        super().__init__(path, [[]])  # LangGraph makes the tables

    @rebuild_if_damaged
    def saver(self) -> Any:
        from langgraph.checkpoint.sqlite import SqliteSaver

        if self.db.rows("PRAGMA quick_check(1)")[0][0] != "ok":  # quick, as only unfinished runs are here
            raise DamagedDatabase(f"{self.db.path} is damaged. Delete it.")
        return SqliteSaver(self.db.connection)
