"""Notes that outlive the run that wrote them, filed by topic. It knows nothing of their content."""

import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .database import Database

_MIGRATIONS = [
    [
        "CREATE TABLE notes (run TEXT NOT NULL, topic TEXT NOT NULL, created REAL NOT NULL, value TEXT NOT NULL,"
        " PRIMARY KEY (run, topic))",
        "CREATE INDEX notes_by_topic ON notes (topic, created)",
    ]
]
_NEWEST = 50


class Notebook:
    def __init__(self, path: Path) -> None:
        self.db = Database(path, _MIGRATIONS)

    def put(self, run: str, notes: Mapping[str, Any]) -> None:
        """`notes` are by topic."""
        rows = [(run, topic, time.time(), json.dumps(note)) for topic, note in notes.items()]
        with self.db.transaction() as db:
            db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)", rows)

    def on(self, topic: str) -> list[Any]:
        """The newest notes on a topic, newest first."""
        query = "SELECT value FROM notes WHERE topic = ? ORDER BY created DESC LIMIT ?"
        return [json.loads(row[0]) for row in self.db.rows(query, [topic, _NEWEST])]

    def all(self) -> list[Any]:
        return [json.loads(row[0]) for row in self.db.rows("SELECT value FROM notes ORDER BY created DESC")]

    def forget(self, run: str | None = None) -> None:
        """Remove the notes of one run, or else all."""
        self.db.rows("DELETE FROM notes WHERE ?1 IS NULL OR run = ?1", [run])
        self.db.scrub()
