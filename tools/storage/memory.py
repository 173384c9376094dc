"""Notes that outlive the run that wrote them, filed by topic. It knows nothing of their content."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .database import DamagedDatabase
from .rebuildable import RebuildableDatabase, rebuild_if_damaged

_MIGRATIONS = [
    [
        "CREATE TABLE notes (run TEXT NOT NULL, topic TEXT NOT NULL, created REAL NOT NULL, value TEXT NOT NULL,"
        " PRIMARY KEY (run, topic))",
        "CREATE INDEX notes_by_topic ON notes (topic, created)",
    ]
]
_NEWEST = 50


class MemoryStore(RebuildableDatabase):
    def __init__(self, path: Path) -> None:
        super().__init__(path, _MIGRATIONS)

    @rebuild_if_damaged
    def put(self, run: str, notes: Mapping[str, object]) -> None:
        """`notes` are by topic."""
        rows = [(run, topic, time.time(), json.dumps(note)) for topic, note in notes.items()]
        with self.db.transaction() as db:
            db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)", rows)

    @rebuild_if_damaged
    def on(self, topic: str) -> list[Any]:
        """The newest notes on a topic, newest first."""
        query = "SELECT value FROM notes WHERE topic = ? ORDER BY created DESC LIMIT ?"
        return self._notes(query, topic, _NEWEST)

    @rebuild_if_damaged
    def all(self) -> list[Any]:
        return self._notes("SELECT value FROM notes ORDER BY created DESC")

    @rebuild_if_damaged
    def retract(self, topic: str) -> None:
        self.db.rows("DELETE FROM notes WHERE topic = ?", [topic])

    @rebuild_if_damaged
    def forget(self, *runs: str) -> None:
        for run in runs:
            self.db.rows("DELETE FROM notes WHERE run = ?", [run])
        self.db.scrub()

    @rebuild_if_damaged
    def clear(self) -> None:
        self.db.rows("DELETE FROM notes")
        self.db.scrub()

    def _notes(self, query: str, *values: object) -> list[Any]:
        try:
            return [json.loads(row[0]) for row in self.db.rows(query, values)]
        except ValueError as error:  # SQLite does not notice damage inside a value
            raise DamagedDatabase(f"{self.db.path} is damaged. Delete it.") from error
