"""The Chroma index of papers' chunks.

Chroma holds vectors and chunk numbers, never text. A chunk is longer than a small encoder can read, so each window of
it gets a vector, and the chunk scores as its best window. The vectors are also kept in the cache, from which a second
process, or a rebuilt index, fills itself without the encoder.
"""

import io
import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from ..errors import SourceError, one_line
from ..models.encoders import Embedder
from ..storage.cache import Cache
from ..text import digest
from . import clients

log = logging.getLogger(__name__)

CHUNK = 2500  # characters
OVERLAP = 200
_CANDIDATES = 200
_BATCH = 1000  # rows
T = TypeVar("T")
_lock = threading.RLock()


class _ChromaFailed(SourceError):
    pass


def chunks(text: str) -> list[str]:
    return [text[start : start + CHUNK] for start in range(0, max(len(text) - OVERLAP, 1), CHUNK - OVERLAP)]


class Index:
    def __init__(self, folder: Path, url: str | None, embedder: Embedder, vectors: Cache) -> None:
        self.embedder = embedder
        self._folder = folder
        self._url = url
        self._vectors = vectors
        self._collection: Any = None
        self._counts: dict[str, int] = {}

    def add(self, text: str) -> str:
        """Index a paper's text, unless it is there already. Returns its key."""
        return self._rebuild_if_damaged(lambda: self._add(text))

    def nearest(self, question: str, texts: Sequence[str]) -> dict[tuple[int, int], float]:
        """The cosine of the closest chunks, by (position in `texts`, chunk number)."""
        return self._rebuild_if_damaged(lambda: self._nearest(question, texts))

    def _rebuild_if_damaged(self, work: Callable[[], T]) -> T:
        """When the index on disk fails, this process goes on in memory, and the next one fills a new folder."""
        with _lock:
            try:
                return work()
            except _ChromaFailed:
                if self._url:
                    raise
            clients.abandon(self._folder)
            self._collection = None
            self._counts = {}
            found = work()  # if this fails too, the folder was not to blame
            log.warning("The index could not be used. It is rebuilt from the cache.")
            clients.delete_if_owned(self._folder)
            return found

    def _add(self, text: str) -> str:
        key = digest(self.embedder.repo, CHUNK, OVERLAP, text)
        if key not in self._counts:
            numbers, vectors = self._embedded(key, text)
            ids = [f"{key}:{i}" for i in range(len(numbers))]
            if not self._call("get", ids=ids[-1:], include=[])["ids"]:  # the last row is written last
                rows = [{"paper": key, "chunk": int(number)} for number in numbers]
                for start in range(0, len(ids), _BATCH):
                    part = slice(start, start + _BATCH)
                    self._call("upsert", ids=ids[part], embeddings=vectors[part], metadatas=rows[part])
            self._counts[key] = len(ids)
        return key

    def _nearest(self, question: str, texts: Sequence[str]) -> dict[tuple[int, int], float]:
        keys = [self._add(text) for text in texts]
        found = self._call(
            "query",
            query_embeddings=self.embedder.embed([question]),
            n_results=min(_CANDIDATES, sum(self._counts[key] for key in set(keys))),
            where={"paper": {"$in": sorted(set(keys))}},
            include=["metadatas", "distances"],
        )
        if not found["ids"][0]:
            raise _ChromaFailed(f"Chroma at {self._url or self._folder} has lost rows. Delete its collection.")
        best: dict[tuple[int, int], float] = {}
        for row, distance in zip(found["metadatas"][0], found["distances"][0], strict=True):
            best.setdefault((keys.index(row["paper"]), row["chunk"]), round(1 - distance, 4))
        return best

    def _embedded(self, key: str, text: str) -> tuple[np.ndarray, np.ndarray]:
        """For each window, the number of its chunk and its vector."""
        if saved := self._vectors.vector(key):
            with suppress(BadZipFile, ValueError, KeyError, EOFError, OSError):  # its checksum shows damage
                arrays = np.load(io.BytesIO(saved))
                return arrays["numbers"], arrays["vectors"]
        windows = [(n, chunk[i:j]) for n, chunk in enumerate(chunks(text)) for i, j in self.embedder.windows(chunk)]
        numbers = np.array([n for n, _ in windows])
        vectors = self.embedder.embed([window for _, window in windows])
        buffer = io.BytesIO()
        np.savez(buffer, numbers=numbers, vectors=vectors)
        self._vectors.put_vector(key, buffer.getvalue())
        return numbers, vectors

    def _call(self, method: str, **arguments: Any) -> Any:
        try:
            if self._collection is None:
                client = clients.on_server(self._url) if self._url else clients.in_folder(self._folder)
                self._collection = self._open(client)
            return getattr(self._collection, method)(**arguments)
        except (SourceError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in its Rust core is no Exception
            remedy = "Check that `chroma run` is running there" if self._url else "Check the free space there"
            place = self._url or self._folder
            raise _ChromaFailed(f"Chroma at {place} failed: {one_line(error, 90)}. {remedy}.") from error

    def _open(self, client: Any) -> Any:
        collection = client.get_or_create_collection(
            f"papers-v1-{digest(self.embedder.repo)[:12]}",
            configuration={"hnsw": {"space": "cosine", "ef_search": 2 * _CANDIDATES}},
            metadata={"embedder": self.embedder.repo},
            embedding_function=None,
        )
        space = collection.configuration_json["hnsw"]["space"]
        if space != "cosine" or (collection.metadata or {}).get("embedder") != self.embedder.repo:
            raise SourceError(f"The Chroma collection {collection.name} was made with other settings. Delete it.")
        return collection
