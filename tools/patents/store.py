"""The imported patents, merged by number, with a keyword index and their vectors."""

import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from ..errors import InputError
from ..storage.database import Database
from ..text import STOPWORDS, words
from .numbers import format_1_ids, read_number
from .record import TEXT_FIELDS, Patent, earliest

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
    ],
    [
        "ALTER TABLE patents ADD COLUMN first_publication_known INTEGER NOT NULL DEFAULT 0",
        # Format 1 spelled some numbers differently. Its patents keep their ids, and `find` knows how they were made.
        "ALTER TABLE patents ADD COLUMN has_format_1_id INTEGER NOT NULL DEFAULT 1",
    ],
]
_FIELDS = ("id", *TEXT_FIELDS, "date", "published", "first_publication_known")
_MERGE = f"""
    INSERT INTO patents ({", ".join(_FIELDS)}, has_format_1_id) VALUES ({"?, " * len(_FIELDS)}0)
    ON CONFLICT (id) DO UPDATE SET
        {", ".join(f"{name} = iif(excluded.{name} = '', {name}, excluded.{name})" for name in TEXT_FIELDS)},
        date = max(date, excluded.date),
        published = earliest(published, excluded.published, iif(date = excluded.date, '', min(date, excluded.date))),
        first_publication_known = first_publication_known OR excluded.first_publication_known,
        has_format_1_id = 0
"""
_MAX_KEYWORDS = 60
_ID_ENDINGS = "BCUY"  # the kind codes that `read_number` keeps, to tell apart two inventions with one number


class PatentStore:
    def __init__(self, home: Path) -> None:
        self.db = Database(home / "patents.sqlite", _MIGRATIONS)
        self.db.connection.create_function("earliest", 3, earliest, deterministic=True)

    def merge(self, patents: Sequence[Patent]) -> None:
        """A later text replaces an earlier one, and a blank never does. The earliest publication is kept."""
        with self.db.transaction() as db:
            db.executemany(_MERGE, [[getattr(patent, name) for name in _FIELDS] for patent in patents])
            symbols = [(patent.id, *symbol) for patent in patents for symbol in patent.cpc.items()]
            db.executemany("INSERT OR REPLACE INTO cpc VALUES (?, ?, ?)", symbols)
            for patent in patents:
                if len(patent.claims) > 1:  # a whole set, which must not be mixed with an earlier one
                    db.execute("DELETE FROM claims WHERE id = ?", [patent.id])
                for claim in patent.claims.items():
                    db.execute("INSERT OR REPLACE INTO claims VALUES (?, ?, ?)", [patent.id, *claim])

    def count(self) -> int:
        return self.db.rows("SELECT count(*) FROM patents")[0][0]

    def get(self, name: str) -> Patent | None:
        """By its exact id."""
        rows = self.db.rows(f"SELECT {', '.join(_FIELDS)} FROM patents WHERE id = ?", [name])
        if not rows:
            return None
        patent = Patent(**dict(rows[0]), cpc=self._by_position("cpc", name), claims=self._by_position("claims", name))
        patent.first_publication_known = bool(patent.first_publication_known)
        return patent

    def find(self, spelled: str) -> Patent | None:
        """By any spelling of its number."""
        if patent := self.get(spelled.strip()):
            return patent
        number = read_number(spelled)
        if number and (patent := self.get(number.id)):
            return patent
        for old_id in format_1_ids(spelled):
            if self.db.rows("SELECT 1 FROM patents WHERE id = ? AND has_format_1_id", [old_id]):
                return self.get(old_id)
        return None

    def require(self, spelled: str) -> Patent:
        """With no kind code, a utility model is found if no patent has the number."""
        if patent := self.find(spelled):
            return patent
        number = read_number(spelled)
        if number is None:
            raise InputError(f"{spelled!r} is not a patent number. Write it like US 9,833,479 B2.")
        if not number.kind:
            for letter in _ID_ENDINGS:
                if patent := self.get(number.id + letter):
                    return patent
        raise InputError(
            f"{number.id} has not been imported. Run `tellapart patents import FILE` on an export that has it."
        )

    def at(self, row: int) -> Patent:
        return self.require(self.db.rows("SELECT id FROM patents WHERE row = ?", [row])[0][0])

    def sample(self, size: int, seed: int) -> dict[str, str]:
        """Some abstracts, by patent number."""
        rows = [row[0] for row in self.db.rows("SELECT row FROM patents WHERE abstract != '' ORDER BY row")]
        if not rows:
            raise InputError("No imported patent has an abstract. Run `tellapart patents import FILE` first.")
        chosen = Random(seed).sample(rows, min(size, len(rows)))
        return {patent.id: patent.abstract for patent in map(self.at, chosen)}

    def matching(self, text: str, limit: int) -> list[int]:
        """The rows whose abstracts best match the text's keywords."""
        keywords = [word for word in dict.fromkeys(words(text)) if word not in STOPWORDS and len(word) > 2]
        if not keywords:
            return []
        any_keyword = " OR ".join(f'"{word}"' for word in keywords[:_MAX_KEYWORDS])
        query = "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY rank LIMIT ?"
        return [row[0] for row in self.db.rows(query, [any_keyword, limit])]

    def scan(
        self, columns: str, where: str = "1", values: Sequence[object] = (), size: int = 5000
    ) -> Iterator[list[sqlite3.Row]]:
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
