"""The imported patents, merged by number, with a keyword index and their vectors."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

from ..storage.database import Database
from ..errors import InputError
from ..text import STOPWORDS, words
from .record import Patent

_FIELDS = ("title", "abstract", "description", "date", "published", "assignee", "family")
_MIGRATIONS = [
    [
        "CREATE TABLE patents (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, title TEXT NOT NULL,"
        " date TEXT NOT NULL, published TEXT NOT NULL, assignee TEXT NOT NULL, family TEXT NOT NULL,"
        " abstract TEXT NOT NULL, description TEXT NOT NULL)",
        "CREATE TABLE cpc (id TEXT, position INTEGER, text TEXT NOT NULL, PRIMARY KEY (id, position)) WITHOUT ROWID",
        "CREATE TABLE claims (id TEXT, position INTEGER, text TEXT NOT NULL, PRIMARY KEY (id, position))",
        "CREATE TABLE vectors (row INTEGER, embedder TEXT, value BLOB NOT NULL, PRIMARY KEY (row, embedder))",
        "CREATE VIRTUAL TABLE terms USING fts5(abstract, content=patents, content_rowid=row, tokenize=porter)",
        "CREATE TRIGGER added AFTER INSERT ON patents BEGIN"
        " INSERT INTO terms (rowid, abstract) VALUES (new.row, new.abstract); END",
        "CREATE TRIGGER changed AFTER UPDATE ON patents WHEN new.abstract != old.abstract BEGIN"
        " INSERT INTO terms (terms, rowid, abstract) VALUES ('delete', old.row, old.abstract);"
        " INSERT INTO terms (rowid, abstract) VALUES (new.row, new.abstract);"
        " DELETE FROM vectors WHERE row = old.row; END",
    ]
]
_MERGE = (
    f"INSERT INTO patents (id, {', '.join(_FIELDS)}) VALUES (?{', ?' * len(_FIELDS)}) ON CONFLICT (id) DO UPDATE SET "
    + ", ".join(f"{name} = iif(excluded.{name} = '', {name}, excluded.{name})" for name in _FIELDS)
)


class PatentStore:
    def __init__(self, home: Path) -> None:
        self.db = Database(home / "patents.sqlite", _MIGRATIONS)

    def merge(self, patents: Sequence[Patent]) -> None:
        """What a later import has replaces what an earlier one had. What it lacks is kept."""
        with self.db.transaction() as db:
            db.executemany(_MERGE, [(p.id, *(getattr(p, name) for name in _FIELDS)) for p in patents])
            for table in ("cpc", "claims"):
                rows = [(p.id, position, text) for p in patents for position, text in getattr(p, table).items()]
                db.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", rows)

    def count(self) -> int:
        return self.db.rows("SELECT count(*) FROM patents")[0][0]

    def get(self, name: str) -> Patent | None:
        if not (found := self.db.rows(f"SELECT id, {', '.join(_FIELDS)} FROM patents WHERE id = ?", [name])):
            return None
        return Patent(**dict(found[0]), cpc=self._by_position("cpc", name), claims=self._by_position("claims", name))

    def require(self, name: str) -> Patent:
        if (patent := self.get(name)) is None:
            raise InputError(
                f"{name} has not been imported. Run `tellapart patents import FILE` on an export that has it."
            )
        return patent

    def at(self, row: int) -> Patent:
        return self.require(self.db.rows("SELECT id FROM patents WHERE row = ?", [row])[0][0])

    def sample(self, size: int, seed: int) -> dict[str, str]:
        """Some abstracts, by patent number."""
        if not (rows := [row[0] for batch in self.scan("1") for row in batch]):
            raise InputError("No imported patent has an abstract. Run `tellapart patents import FILE` first.")
        return {patent.id: patent.abstract for patent in map(self.at, Random(seed).sample(rows, min(size, len(rows))))}

    def matching(self, text: str, limit: int) -> list[int]:
        """The rows whose abstracts best match the text's keywords."""
        terms = [f'"{word}"' for word in dict.fromkeys(words(text)) if word not in STOPWORDS and len(word) > 2][:60]
        query = "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rank LIMIT ?"
        return [row[0] for row in self.db.rows(query, [" OR ".join(terms), limit])] if terms else []

    def scan(self, columns: str, where: str = "1", values: Sequence[Any] = (), size: int = 5000) -> Iterator[list[Any]]:
        """The patents that have an abstract and meet `where`, in batches. The first column is the row."""
        last = 0
        query = (
            f"SELECT row, {columns} FROM patents WHERE row > ? AND abstract != '' AND ({where}) ORDER BY row LIMIT ?"
        )
        while batch := self.db.rows(query, [last, *values, size]):
            yield batch
            last = batch[-1][0]

    def put_vectors(self, embedder: str, rows: Sequence[int], vectors: Sequence[bytes]) -> None:
        with self.db.transaction() as db:
            values = [(row, embedder, vector) for row, vector in zip(rows, vectors, strict=True)]
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", values)

    def _by_position(self, table: str, name: str) -> dict[int, str]:
        rows = self.db.rows(f"SELECT position, text FROM {table} WHERE id = ? ORDER BY position", [name])
        return {row["position"]: row["text"] for row in rows}
