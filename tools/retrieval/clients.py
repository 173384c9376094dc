"""Chroma's clients: of a server, of a folder, or in memory. chromadb is imported late, as that is slow."""

import shutil
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

_clients: dict[Path, Any] = {}
_owned: dict[Path, FileLock] = {}  # held until the process ends


def on_server(url: str) -> Any:
    import chromadb

    address = urlsplit(url)
    secure = address.scheme == "https"
    port = address.port or (443 if secure else 8000)
    client: Any = chromadb.HttpClient(address.hostname or "", port, secure, settings=_settings())
    client._server._session.timeout = 30  # the client sets none
    return client


def in_memory() -> Any:
    import chromadb

    return chromadb.EphemeralClient(_settings())


def in_folder(folder: Path) -> Any:
    """On disk for the first process to ask. Embedded Chroma cannot be shared, so any other process works in memory."""
    import chromadb

    if folder not in _clients:
        lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
        try:
            lock.acquire(blocking=False)
            _owned[folder] = lock
        except Timeout:
            _clients[folder] = in_memory()
        else:
            _clients[folder] = chromadb.PersistentClient(folder, _settings())
    return _clients[folder]


def abandon(folder: Path) -> None:
    """From now on, this process works in memory in place of the folder."""
    _clients[folder] = in_memory()


def delete_if_owned(folder: Path) -> None:
    if folder in _owned:
        shutil.rmtree(folder, ignore_errors=True)


def _settings() -> Any:
    from chromadb.config import Settings

    return Settings(anonymized_telemetry=False, _env_file=None)  # pyright: ignore[reportCallIssue]
