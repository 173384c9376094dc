"""Everything that was costly to get, keyed by content: model calls, checks, searches, full text and vectors.

A key can have several versions, as a search does when it is repeated a day later. Each run's uses are recorded, so
that a replay gets the very versions that its original saw, a bundle knows what to carry, and `forget` what to remove.
"""

import json
import logging
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from .database import DamagedDatabase, Database
from .text import digest

log = logging.getLogger(__name__)
T = TypeVar("T")

_MIGRATIONS = [
    [
        "CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, kind TEXT NOT NULL,"
        " created REAL NOT NULL, ok INTEGER NOT NULL, value TEXT NOT NULL, UNIQUE (key, created))",
        "CREATE TABLE uses (run TEXT NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (run, entry)) WITHOUT ROWID",
        "CREATE INDEX uses_by_entry ON uses (entry)",
        "CREATE TABLE vectors (key TEXT PRIMARY KEY, value BLOB NOT NULL)",
    ]
]


class Cache:
    def __init__(self, path: Path) -> None:
        try:
            self.db = Database(path, _MIGRATIONS)
        except DamagedDatabase:
            log.warning("The cache was damaged and starts afresh. Runs are kept.")
            path.replace(path.with_suffix(".damaged"))
            self.db = Database(path, _MIGRATIONS)

    def vector(self, key: str) -> bytes | None:
        return next((row[0] for row in self.db.rows("SELECT value FROM vectors WHERE key = ?", [key])), None)

    def put_vector(self, key: str, value: bytes) -> None:
        self.db.rows("INSERT OR IGNORE INTO vectors VALUES (?, ?)", [key, value])

    def used_by(self, run: str) -> list[dict[str, Any]]:
        columns = "key, kind, created, ok, value"
        rows = self.db.rows(f"SELECT {columns} FROM uses JOIN entries ON id = entry WHERE run = ? ORDER BY id", [run])
        return [dict(row) for row in rows]

    def adopt(self, run: str, entries: Iterable[dict[str, Any]]) -> None:
        """Add entries, in the form that `used_by` gives, as used by `run`."""
        with self.db.transaction() as db:
            for entry in entries:
                db.execute("INSERT OR IGNORE INTO entries VALUES (NULL, :key, :kind, :created, :ok, :value)", entry)
                db.execute(
                    "INSERT OR IGNORE INTO uses SELECT :run, id FROM entries WHERE key = :key AND created = :created",
                    {**entry, "run": run},
                )

    def forget(self, run: str) -> None:
        """Remove every entry that only this run used."""
        with self.db.transaction() as db:
            db.execute(
                "DELETE FROM entries WHERE id IN (SELECT entry FROM uses WHERE run = :run)"
                " AND NOT EXISTS (SELECT 1 FROM uses WHERE entry = entries.id AND run != :run)",
                {"run": run},
            )
            db.execute("DELETE FROM uses WHERE run = ?", [run])
        self.db.scrub()


@dataclass(frozen=True)
class Memo:
    """One run's view of the cache."""

    cache: Cache
    run: str
    replays: str | None = None
    offline: bool = False

    def get(
        self,
        kind: str,
        key: Any,
        compute: Callable[[], T],
        *,
        max_age: float | None = None,
        ok: Callable[[T], bool] = lambda _: True,
    ) -> T:
        """The remembered value, or a new one. `compute` must return plain JSON values.

        A value that is not `ok`, such as a failed search, is kept only so that replays and offline runs see it again.
        """
        db, name = self.cache.db, digest(kind, key)
        for row in db.rows(
            "SELECT id, created, ok, value, EXISTS (SELECT 1 FROM uses WHERE entry = id AND run = ?) AS frozen"
            " FROM entries WHERE key = ? ORDER BY frozen DESC, ok DESC, created DESC LIMIT 1",
            [self.replays, name],
        ):
            fresh = row["ok"] and (max_age is None or time.time() - row["created"] < max_age)
            if row["frozen"] or fresh or (self.offline and max_age is not None):
                db.rows("INSERT OR IGNORE INTO uses VALUES (?, ?)", [self.run, row["id"]])
                return json.loads(row["value"])
        value = compute()
        entry = {"key": name, "kind": kind, "created": time.time(), "ok": ok(value), "value": json.dumps(value)}
        self.cache.adopt(self.run, [entry])
        return json.loads(entry["value"])
