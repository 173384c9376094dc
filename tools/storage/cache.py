"""Everything that was costly to get, keyed by content: model calls, checks, searches, full text and vectors.

A key can have several versions, as a search does when it is repeated a day later. Each run's uses are recorded, so
that a replay gets the very versions that its original saw, a bundle knows what to carry, and `forget` what to remove.
"""

import json
import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..text import digest
from .rebuildable import RebuildableDatabase, rebuild_if_damaged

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


class _Hit(NamedTuple):
    """Tells a cached None from a miss."""

    value: Any


class Cache(RebuildableDatabase):
    def __init__(self, path: Path) -> None:
        super().__init__(path, _MIGRATIONS)

    @rebuild_if_damaged
    def vector(self, key: str) -> bytes | None:
        rows = self.db.rows("SELECT value FROM vectors WHERE key = ?", [key])
        return rows[0]["value"] if rows else None

    @rebuild_if_damaged
    def put_vector(self, key: str, value: bytes) -> None:
        self.db.rows("INSERT OR REPLACE INTO vectors VALUES (?, ?)", [key, value])

    @rebuild_if_damaged
    def use(self, key: str, run: str, replays: str | None, serves: Callable[[sqlite3.Row], bool]) -> _Hit | None:
        """The value that the run `replays` used, else the best version if it `serves`. It counts as used by `run`."""
        rows = self.db.rows(
            "SELECT id, created, ok, value, EXISTS (SELECT 1 FROM uses WHERE entry = id AND run = ?) AS replayed"
            " FROM entries WHERE key = ? ORDER BY replayed DESC, ok DESC, created DESC LIMIT 1",
            [replays, key],
        )
        if not rows:
            return None
        (best,) = rows
        if not (best["replayed"] or serves(best)):
            return None
        self.db.rows("INSERT OR IGNORE INTO uses VALUES (?, ?)", [run, best["id"]])
        try:
            return _Hit(json.loads(best["value"]))
        except ValueError:  # SQLite does not notice damage inside a value
            return None

    @rebuild_if_damaged
    def used_by(self, run: str) -> list[dict[str, Any]]:
        columns = "key, kind, created, ok, value"
        rows = self.db.rows(f"SELECT {columns} FROM uses JOIN entries ON id = entry WHERE run = ? ORDER BY id", [run])
        return [dict(row) for row in rows]

    @rebuild_if_damaged
    def adopt(self, run: str, entries: Sequence[dict[str, Any]]) -> None:
        """Add entries, in the form that `used_by` gives, as used by `run`."""
        with self.db.transaction() as db:
            for entry in entries:
                db.execute("INSERT OR IGNORE INTO entries VALUES (NULL, :key, :kind, :created, :ok, :value)", entry)
                db.execute(
                    "INSERT OR IGNORE INTO uses SELECT :run, id FROM entries WHERE key = :key AND created = :created",
                    {**entry, "run": run},
                )

    @rebuild_if_damaged
    def forget(self, *runs: str) -> None:
        """Remove every entry that only these runs used."""
        with self.db.transaction() as db:
            for run in runs:
                db.execute(
                    "DELETE FROM entries WHERE id IN (SELECT entry FROM uses WHERE run = :run)"
                    " AND NOT EXISTS (SELECT 1 FROM uses WHERE entry = entries.id AND run != :run)",
                    {"run": run},
                )
                db.execute("DELETE FROM uses WHERE run = ?", [run])
        self.db.scrub()


@dataclass(frozen=True)
class RunCache:
    """One run's view of the cache."""

    cache: Cache
    run: str
    replays: str | None = None
    offline: bool = False

    def get(
        self,
        kind: str,
        key: object,
        compute: Callable[[], T],
        *,
        max_age: float | None = None,
        ok: Callable[[T], bool] = lambda _: True,
        fresh: bool = False,
    ) -> T:
        """The remembered value, or a new one if there is none or it must be `fresh`. `compute` gives plain JSON.

        A value that is not `ok`, such as a failed search, is kept only so that replays and offline runs see it again.
        """

        def serves(row: sqlite3.Row) -> bool:
            if max_age is None:
                return row["ok"]
            return self.offline or (row["ok"] and time.time() - row["created"] < max_age)

        name = digest(kind, key)
        if not fresh and (hit := self.cache.use(name, self.run, self.replays, serves)):
            return hit.value
        value = compute()
        entry = {"key": name, "kind": kind, "created": time.time(), "ok": ok(value), "value": json.dumps(value)}
        self.cache.adopt(self.run, [entry])
        return json.loads(entry["value"])
