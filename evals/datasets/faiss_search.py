"""The search for neighbours, with FAISS: exactly for a small set, and to a measured recall for a large one.

`neighbours.py` runs this as a program. Never import it into a process that uses torch.
"""

import sys
from collections.abc import Callable
from typing import Any

import faiss
import numpy as np

from .neighbours import EXACT_UP_TO, Neighbours

TARGET_RECALL = 0.99
_CHECKED = 1000  # queries on which recall is tuned, and as many again on which it is then measured
_BLOCK = 20_000

lib: Any = faiss  # its annotations describe the C++ signatures
Index = Any


def search(
    vectors: np.ndarray, progress: Callable[[int], None] = lambda _: None, exact_up_to: int = EXACT_UP_TO
) -> Neighbours:
    count, width = vectors.shape
    random = np.random.default_rng(0)
    if count <= exact_up_to:
        index = _filled(lib.IndexFlatIP(width), vectors)
        recall = 1.0
        order = np.arange(count)
    else:
        index = _filled(_trained_index(vectors, random), vectors)
        recall = _tune(index, vectors, random.choice(count, 2 * _CHECKED, replace=False))
        order = _list_by_list(index)
    nearest = np.empty(count, np.int64)
    similarity = np.empty(count, np.float32)
    for start in range(0, count, _BLOCK):
        rows = order[start : start + _BLOCK]
        nearest[rows], similarity[rows] = _others(index.search(_floats(vectors, rows), 2), rows)
        progress(start + len(rows))
    lonely = np.flatnonzero(nearest < 0)  # alone in every list that was probed
    if len(lonely):
        nearest[lonely], similarity[lonely] = _exactly(vectors, lonely)
    return Neighbours(nearest, similarity.clip(-1, 1), recall)


def _trained_index(vectors: np.ndarray, random: np.random.Generator) -> Index:
    count, width = vectors.shape
    lists = int(2 * count**0.5)
    index = lib.index_factory(width, f"IVF{lists},SQfp16", lib.METRIC_INNER_PRODUCT)
    index.cp.spherical = True
    sample = random.choice(count, min(count, 48 * lists), replace=False)
    index.train(_floats(vectors, np.sort(sample)))
    return index


def _filled(index: Index, vectors: np.ndarray) -> Index:
    for start in range(0, len(vectors), _BLOCK):
        index.add(_floats(vectors, slice(start, start + _BLOCK)))
    return index


def _list_by_list(index: Index) -> np.ndarray:
    """Queries of one list in a row probe the same lists, which then stay in the CPU's cache."""
    lists = index.invlists
    sizes = {number: lists.list_size(number) for number in range(index.nlist)}
    return np.concatenate([lib.rev_swig_ptr(lists.get_ids(number), size) for number, size in sizes.items() if size])


def _tune(index: Index, vectors: np.ndarray, rows: np.ndarray) -> float:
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
    queries = _floats(vectors, rows)
    best = lib.ResultHeap(len(rows), 2, keep_max=True)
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


def _floats(vectors: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
    return np.ascontiguousarray(vectors[rows], np.float32)


if __name__ == "__main__":
    source, target, limit = sys.argv[1:]
    neighbours = search(np.load(source, mmap_mode="r"), lambda done: print(done, flush=True), int(limit))
    np.savez(target, nearest=neighbours.nearest, similarity=neighbours.similarity, recall=neighbours.recall)
