"""LangGraph's checkpoints. They may be lost: a run without one starts again, on the cache."""

import logging
from pathlib import Path
from typing import Any

from .database import DamagedDatabase, Database, discard

log = logging.getLogger(__name__)

_MIGRATIONS: list[list[str]] = [[]]  # LangGraph makes the tables


def open_checkpoints(path: Path) -> Any:
    from langgraph.checkpoint.sqlite import SqliteSaver

    try:
        db = Database(path, _MIGRATIONS)
        if db.rows("PRAGMA quick_check(1)")[0][0] == "ok":  # quick, as only unfinished runs are here
            return SqliteSaver(db.connection)
    except DamagedDatabase:
        pass
    log.warning("The checkpoints were damaged. Runs are kept, and a paused one starts again.")
    discard(path)
    return SqliteSaver(Database(path, _MIGRATIONS).connection)
