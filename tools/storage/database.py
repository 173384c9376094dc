"""A versioned SQLite file that threads and processes can share."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Protocol, runtime_checkable

from ..errors import TellapartError

_PATIENCE = 30.0  # seconds to wait for another process's lock


class DamagedDatabase(TellapartError):
    pass


@runtime_checkable
class Closable(Protocol):
    def close(self) -> None: ...


class Database:
    """`migrations[n]` lists the statements that take the file from version n to n + 1. Never edit a released one."""

    def __init__(self, path: Path, migrations: Sequence[Sequence[str]]) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self.connection = _connect(path)
        if self.rows("PRAGMA user_version")[0][0] != len(migrations):
            self._migrate(migrations)

    def rows(self, sql: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        with self._lock, self._explained():
            return self.connection.execute(sql, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained(), self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield self.connection

    def close(self) -> None:
        with self._lock:
            self.connection.close()

    def scrub(self) -> None:
        """Leave no deleted text behind: not in the unused parts of pages, nor in the write-ahead log."""
        self.rows("VACUUM")
        self.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def _migrate(self, migrations: Sequence[Sequence[str]]) -> None:
        latest = len(migrations)
        with self.transaction() as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]  # another process may have migrated meanwhile
            if version > latest:
                raise TellapartError(
                    f"{self.path} has format {version}, and this tellapart reads up to {latest}. Upgrade tellapart."
                )
            for statement in chain.from_iterable(migrations[version:]):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {latest}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError, UnicodeError) as error:
            if "decode" in str(error):  # a damaged value
                raise DamagedDatabase(f"{self.path} is damaged. Restore it, or move it away.") from error
            raise TellapartError(
                f"Cannot use {self.path}: {error}. Check its permissions and the free space, "
                "or set TELLAPART_HOME to another folder."
            ) from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:  # a subclass is a bug in our SQL
                raise
            raise DamagedDatabase(f"{self.path} is damaged ({error}). Restore it, or move it away.") from error


def _connect(path: Path) -> sqlite3.Connection:
    # In a read-only folder SQLite cannot make its log, and opens a file without one only if told that it never changes.
    frozen = path.exists() and not os.access(path.parent, os.W_OK) and not path.with_name(f"{path.name}-wal").exists()
    address = f"{path.absolute().as_uri()}?immutable=1" if frozen else path
    connection = sqlite3.connect(address, timeout=_PATIENCE, isolation_level=None, check_same_thread=False, uri=frozen)
    connection.row_factory = sqlite3.Row
    if frozen:
        return connection
    _switch_to_wal(connection)
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA secure_delete = ON")
    return connection


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """On a new file this ignores the busy timeout, so it is tried until the lock is free."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
