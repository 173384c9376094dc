"""The vectors of the imported patents' abstracts: made once, kept in the store."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ..models.encoders import Embedder
from .store import PatentStore

BATCH = 256
_MISSING = "NOT EXISTS (SELECT 1 FROM vectors v WHERE v.row = patents.row AND embedder = ?)"

Batch = tuple[list[int], list[str]]
EmbedBatches = Callable[[Iterable[Batch]], Iterable[tuple[list[int], np.ndarray]]]


def missing_count(store: PatentStore, embedder: Embedder, where: str = "1", values: Sequence[object] = ()) -> int:
    query = f"SELECT count(*) FROM patents WHERE abstract != '' AND ({where}) AND {_MISSING}"
    return store.db.rows(query, [*values, embedder.repo])[0][0]


def embed_missing(
    store: PatentStore,
    embedder: Embedder,
    where: str = "1",
    values: Sequence[object] = (),
    spread: EmbedBatches | None = None,
) -> Iterator[int]:
    """Yields the size of each batch once it is stored, so a stopped job loses nothing. `spread` embeds elsewhere."""
    found = store.scan("abstract", f"({where}) AND {_MISSING}", [*values, embedder.repo], BATCH)
    batches = (([row[0] for row in batch], [row[1] for row in batch]) for batch in found)
    embedded = spread(batches) if spread else ((rows, embedder.embed(texts)) for rows, texts in batches)
    for rows, vectors in embedded:
        store.put_vectors(embedder.repo, rows, [vector.astype("<f2").tobytes() for vector in vectors])
        yield len(rows)


def stored_vectors(
    store: PatentStore, embedder: Embedder, where: str = "1", values: Sequence[object] = ()
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of (rows, half-precision vectors)."""
    quoted = embedder.repo.replace("'", "''")
    column = f"(SELECT value FROM vectors v WHERE v.row = patents.row AND embedder = '{quoted}')"
    for batch in store.scan(column, f"({where}) AND NOT {_MISSING}", [*values, embedder.repo]):
        vectors = np.frombuffer(b"".join(row[1] for row in batch), "<f2").reshape(len(batch), -1)
        yield np.array([row[0] for row in batch]), vectors
