"""A sweep's folder: its runs in a run store, and beside that the labels, which no run ever sees."""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...graphs.schema.events import Event, record, result_of
from ...tools.storage.database import Database
from ...tools.storage.runs import RunStore
from ..datasets.pairs import Pair

_MIGRATIONS = [
    [
        "CREATE TABLE pairs (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, label TEXT NOT NULL,"
        ' "group" TEXT NOT NULL, kind TEXT, axis TEXT, cpc TEXT, year TEXT, identical INTEGER NOT NULL, cosine REAL)',
        "CREATE TABLE rows (pair TEXT NOT NULL, cell TEXT NOT NULL, run TEXT NOT NULL, settled INTEGER NOT NULL,"
        " attempts INTEGER NOT NULL, PRIMARY KEY (pair, cell)) WITHOUT ROWID",
    ]
]


class SweepStore:
    def __init__(self, folder: Path) -> None:
        self.db = Database(folder / "sweep.sqlite", _MIGRATIONS)
        self.runs = RunStore(folder / "runs.sqlite")

    def add_pairs(self, pairs: Sequence[Pair]) -> None:
        rows = [
            (pair.id, pair.label, pair.group, pair.kind, pair.axis, pair.cpc, pair.year, pair.identical)
            for pair in pairs
        ]
        with self.db.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO pairs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", rows)

    def pairs(self) -> list[sqlite3.Row]:
        return self.db.rows("SELECT * FROM pairs ORDER BY position")

    def run_ids(self) -> dict[tuple[str, str], str]:
        """By pair and cell."""
        return {(pair, cell): run for pair, cell, run in self.db.rows("SELECT pair, cell, run FROM rows")}

    def lacking_cosine(self) -> set[str]:
        return {row[0] for row in self.db.rows("SELECT id FROM pairs WHERE cosine IS NULL")}

    def put_cosines(self, cosines: Mapping[str, float]) -> None:
        with self.db.transaction() as db:
            db.executemany("UPDATE pairs SET cosine = ?2 WHERE id = ?1 AND cosine IS NULL", list(cosines.items()))

    def settled(self) -> set[tuple[str, str]]:
        """The (pair, cell) rows that need no other try: all but those that failed or lacked evidence."""
        return {(row[0], row[1]) for row in self.db.rows("SELECT pair, cell FROM rows WHERE settled")}

    def put(self, pair: str, cell: str, events: list[Event]) -> bool:
        """The run first and then its row, so a row always has its run. Returns whether the row is settled."""
        result = result_of(events)
        assert result is not None
        record(self.runs, events)
        settled = result.status != "failed" and not result.degraded
        self.db.rows(
            "INSERT INTO rows VALUES (?, ?, ?, ?, 1) ON CONFLICT DO UPDATE SET settled = "
            "excluded.settled, attempts = attempts + 1",
            [pair, cell, result.run, settled],
        )
        return settled
