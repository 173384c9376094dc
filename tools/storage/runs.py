"""The run store. It knows an event's envelope (run, step, sequence, kind) and nothing of its content."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from .database import Database

_MIGRATIONS = [
    [
        "CREATE TABLE runs (id TEXT PRIMARY KEY, created REAL NOT NULL, parent TEXT, status TEXT NOT NULL,"
        " summary TEXT NOT NULL, text TEXT NOT NULL)",
        "CREATE INDEX runs_by_time ON runs (created)",
        "CREATE INDEX runs_by_parent ON runs (parent)",
        "CREATE TABLE events (run TEXT NOT NULL, step INTEGER NOT NULL, seq INTEGER NOT NULL, kind TEXT NOT NULL,"
        " data TEXT NOT NULL, PRIMARY KEY (run, step, seq))",
    ]
]


@dataclass(frozen=True)
class Envelope:
    step: int
    seq: int
    kind: str
    data: str


class RunStore:
    def __init__(self, path: Path) -> None:
        self.db = Database(path, _MIGRATIONS)

    def close(self) -> None:
        self.db.close()

    def describe(self, run: str, status: str, summary: Mapping[str, object], text: str, parent: str | None) -> None:
        """Add or update a run's line in the list. `text` is what a search looks through."""
        self.db.rows(
            "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET status = excluded.status, summary = excluded.summary, text = excluded.text",
            [run, time.time(), parent, status, json.dumps(summary), text.casefold()],
        )

    def put(self, run: str, events: Sequence[Envelope]) -> None:
        with self.db.transaction() as db:
            rows = [(run, event.step, event.seq, event.kind, event.data) for event in events]
            db.executemany("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?)", rows)

    def rewind(self, run: str, step: int) -> None:
        """Drop the events after `step`: a node that was interrupted writes them again."""
        self.db.rows("DELETE FROM events WHERE run = ? AND step > ?", [run, step])

    def events(self, run: str, kind: str | None = None) -> list[str]:
        query = "SELECT data FROM events WHERE run = ?1 AND (?2 IS NULL OR kind = ?2) ORDER BY step, seq"
        return [row[0] for row in self.db.rows(query, [run, kind])]

    def count(self) -> int:
        return self.db.rows("SELECT count(*) FROM runs")[0][0]

    def has(self, run: str) -> bool:
        return bool(self.db.rows("SELECT 1 FROM runs WHERE id = ?", [run]))

    def resolve(self, name: str) -> str:
        """The run that an id, a prefix of one, or `last` means."""
        if name == "last":
            rows = self.db.rows("SELECT id FROM runs ORDER BY created DESC LIMIT 1")
        else:
            rows = self.db.rows("SELECT id FROM runs WHERE id >= ? AND id < ? LIMIT 2", [name, name + "~"])
        if not rows or not name:
            raise InputError(f"No run matches {name!r}. `tellapart runs` lists them.")
        if len(rows) > 1:
            raise InputError(f"More than one run starts with {name!r}. Give more of its id.")
        return rows[0][0]

    def find(self, terms: Sequence[str] = (), status: str | None = None, limit: int = 20) -> list[dict[str, Any]]:
        """The newest runs whose text holds every term."""
        has_terms = " AND instr(text, ?)" * len(terms)
        rows = self.db.rows(
            "SELECT id, created, parent, status, summary FROM runs"
            f" WHERE status = coalesce(?, status){has_terms} ORDER BY created DESC LIMIT ?",
            [status, *(term.casefold() for term in terms), limit],
        )
        return [
            {"run": run, "created": created, "parent": parent, "status": status, **json.loads(summary)}
            for run, created, parent, status, summary in rows
        ]

    def family(self, run: str) -> list[str]:
        """A run and all the replays that descend from it."""
        query = (
            "WITH kin(id) AS (VALUES (?) UNION SELECT runs.id FROM runs JOIN kin ON parent = kin.id) SELECT id FROM kin"
        )
        return [row[0] for row in self.db.rows(query, [run])]

    def delete(self, *runs: str) -> None:
        with self.db.transaction() as db:
            db.executemany("DELETE FROM events WHERE run = ?", [[run] for run in runs])
            db.executemany("DELETE FROM runs WHERE id = ?", [[run] for run in runs])
        self.db.scrub()
