"""Each vector's nearest other vector, with FAISS: exactly for a small set, and to a measured recall for a large one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import faiss
import numpy as np

EXACT_UP_TO = 60_000
TARGET_RECALL = 0.99
_CHECKED = 1000  # queries on which recall is tuned, and as many again on which it is then measured
_BLOCK = 20_000

lib: Any = faiss  # its annotations describe the C++ signatures


@dataclass(frozen=True)
class Neighbours:
    nearest: np.ndarray
    similarity: np.ndarray
    recall: float


def nearest_neighbours(
    vectors: np.ndarray, progress: Callable[[int], None] = lambda _: None, exact_up_to: int = EXACT_UP_TO
) -> Neighbours:
    """`vectors` are of unit length, and may be half precision or on disk. `progress` gets how many are done."""
    count, width = vectors.shape
    random, everything = np.random.default_rng(0), np.arange(count)
    if exact := count <= exact_up_to:
        index = lib.IndexFlatIP(width)
    else:
        lists = int(2 * count**0.5)
        index = lib.index_factory(width, f"IVF{lists},SQfp16", lib.METRIC_INNER_PRODUCT)
        index.cp.spherical = True
        index.train(_floats(vectors, np.sort(random.choice(count, min(count, 48 * lists), replace=False))))
    for start in range(0, count, _BLOCK):
        index.add(_floats(vectors, everything[start : start + _BLOCK]))
    order, recall = everything, 1.0
    if not exact:
        recall = _tune(index, vectors, random.choice(count, 2 * _CHECKED, replace=False))
        stored = index.invlists  # queries of one list in a row probe the same lists, which then stay in the CPU's cache
        order = np.concatenate(
            [lib.rev_swig_ptr(stored.get_ids(i), n).copy() for i in range(index.nlist) if (n := stored.list_size(i))]
        )
    nearest, similarity = np.empty(count, np.int64), np.empty(count, np.float32)
    for start in range(0, count, _BLOCK):
        rows = order[start : start + _BLOCK]
        nearest[rows], similarity[rows] = _others(index.search(_floats(vectors, rows), 2), rows)
        progress(start + len(rows))
    if len(lonely := np.flatnonzero(nearest < 0)):  # alone in every list that was probed
        nearest[lonely], similarity[lonely] = _exactly(vectors, lonely)
    return Neighbours(nearest, similarity.clip(-1, 1), recall)


def _tune(index: Any, vectors: np.ndarray, rows: np.ndarray) -> float:
    """Probe more lists until the target is met. Returns the recall on queries that played no part in that."""
    queries = _floats(vectors, rows)

    def closeness(found: np.ndarray) -> np.ndarray:  # the index's own scores are rounded
        return (queries * _floats(vectors, found)).sum(1)

    truth = closeness(_exactly(vectors, rows)[0])
    index.nprobe = 4
    while True:
        hits = closeness(_others(index.search(queries, 2), rows)[0]) >= truth - 1e-6
        if hits[:_CHECKED].mean() >= TARGET_RECALL or index.nprobe >= index.nlist:
            return float(hits[_CHECKED:].mean())
        index.nprobe = int(1.5 * index.nprobe)


def _exactly(vectors: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    queries, best = _floats(vectors, rows), lib.ResultHeap(len(rows), 2, keep_max=True)
    for start in range(0, len(vectors), _BLOCK):
        scores, found = lib.knn(queries, _floats(vectors, slice(start, start + _BLOCK)), 2, lib.METRIC_INNER_PRODUCT)
        best.add_result(scores, found + start)
    best.finalize()
    return _others((best.D, best.I), rows)


def _others(hits: tuple[np.ndarray, np.ndarray], rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each query's two hits, the one that is not itself."""
    scores, found = hits
    pick = np.arange(len(rows)), (found[:, 0] == rows).astype(int)
    return found[pick], scores[pick]


def _floats(vectors: np.ndarray, rows: Any) -> np.ndarray:
    return np.ascontiguousarray(vectors[rows], np.float32)
