"""The paper's data set: each patent with its nearest non-identical neighbour, and the statistics of those pairs."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as parquet
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ...tools.errors import InputError
from ...tools.formats.files import check_readable, replacing
from ...tools.formats.tables import batches
from ...tools.models.encoders import Embedder
from ...tools.patents.record import Patent
from ...tools.patents.similar import nearly_identical
from ...tools.patents.store import PatentStore
from ...tools.patents.vectors import Batch, EmbedBatches, embed_missing, missing_count, stored_vectors
from ...tools.text import digest, words
from ..dask_client import connect
from .neighbours import nearest_neighbours

FORMAT = 1
PAPER_CLASSES = ("G06", "G11", "H03", "H04", "H05")
# Each measure's column, how many of its characters must agree, and the share that the paper prints.
_SHARES = {
    "same CPC class": ("cpc", 3, 0.8255),
    "same CPC subclass": ("cpc", 4, 0.6810),
    "same grant year": ("year", 4, 0.1050),
}

Progress = Callable[[int, int, str], None]


@dataclass(frozen=True)
class Selection:
    since: str = ""
    until: str = ""
    cpc: Sequence[str] = ()  # prefixes, of which a patent needs one

    def sql(self) -> tuple[str, list[str]]:
        tests = {"date >= ?": self.since, "date != '' AND date <= ?": self.until}
        clauses = [test for test, value in tests.items() if value]
        if self.cpc:
            has_prefix = " OR ".join(["instr(text, ?) = 1"] * len(self.cpc))
            clauses.append(f"EXISTS (SELECT 1 FROM cpc WHERE cpc.id = patents.id AND ({has_prefix}))")
        return " AND ".join(clauses) or "1", [*filter(None, tests.values()), *self.cpc]


def embed(
    store: PatentStore, embedder: Embedder, selection: Selection, scheduler: str | None, progress: Progress
) -> int:
    """Embed the selected patents that have no vector yet. Returns how many that was."""
    total = missing_count(store, embedder, *selection.sql())
    done = 0
    with _spread(scheduler if total else None, embedder) as spread:
        for count in embed_missing(store, embedder, *selection.sql(), spread):
            done += count
            progress(done, total, "embedding")
    return done


def build_pairs(
    store: PatentStore, embedder: Embedder, selection: Selection, out: Path, progress: Progress
) -> dict[str, Any]:
    """Write a row a patent, from stored vectors. Of patents with one abstract, only the first is kept."""
    rows, selected = _distinct_rows(store, selection)
    if len(rows) < 2:
        raise InputError(
            f"Only {len(rows)} distinct abstracts meet those filters. Import more patents, or loosen --since and --cpc."
        )
    vectors = _vectors_at(rows, stored_vectors(store, embedder, *selection.sql()))
    near = nearest_neighbours(vectors, lambda done: progress(done, len(rows), "searching"))
    own = np.arange(len(rows))
    mirror = (near.nearest[near.nearest] == own) & (near.nearest < own)  # B-A, where A-B is there too
    links = coo_array((np.ones(len(rows)), (own, near.nearest)), (len(rows), len(rows)))
    _, groups = connected_components(links, directed=False)  # pairs that are linked by shared texts
    facts = {
        "format": FORMAT,
        "embedder": embedder.repo,
        **vars(selection),
        "patents": selected,
        "identical_excluded": selected - len(rows),
        "recall": near.recall,
    }
    pairs = (
        _pair(store.at(int(rows[i])), store.at(int(rows[near.nearest[i]])), float(near.similarity[i]))
        | {"group": f"g{groups[i]}", "mirror": bool(mirror[i])}
        for i in range(len(rows))
    )
    _write(pairs, facts, out, lambda done: progress(done, len(rows), "writing"))
    return facts


def _write(
    pairs: Iterable[dict[str, object]], facts: dict[str, object], out: Path, progress: Callable[[int], None]
) -> None:
    tables = (pa.Table.from_pylist(batch, metadata={"tellapart": json.dumps(facts)}) for batch in batches(pairs))
    first = next(tables)
    done = 0
    with replacing(out) as partial, parquet.ParquetWriter(partial, first.schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            done += len(table)
            progress(done)


def _distinct_rows(store: PatentStore, selection: Selection) -> tuple[np.ndarray, int]:
    """The first row that has each abstract, in rising order, and how many patents were selected."""
    firsts: dict[str, int] = {}
    selected = 0
    for batch in store.scan("abstract", *selection.sql()):
        selected += len(batch)
        for row, abstract in batch:
            firsts.setdefault(digest(words(abstract)), row)
    return np.array(list(firsts.values())), selected


def _vectors_at(rows: np.ndarray, stored: Iterable[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """The vectors of `rows`, picked from batches that may hold others too."""
    vectors: Any = None
    for found, block in stored:
        if vectors is None:
            vectors = np.empty((len(rows), block.shape[1]), np.float16)
        places = np.searchsorted(rows, found).clip(max=len(rows) - 1)
        kept = rows[places] == found
        vectors[places[kept]] = block[kept]
    return vectors


def _pair(a: Patent, b: Patent, similarity: float) -> dict[str, object]:
    duplicate = similarity > 0.85 and nearly_identical(a.abstract, b.abstract)
    return {
        "id": f"{a.id}-{b.id}",
        "a": a.abstract,
        "b": b.abstract,
        "label": "different",
        "kind": "neighbour",
        "similarity": round(similarity, 4),
        "near_duplicate": duplicate,
        "related": "family" if duplicate else _relation(a, b),
        "cpc": next(iter(a.cpc.values()), "")[:4],
        "cpc_b": next(iter(b.cpc.values()), "")[:4],
        "year": a.date[:4],
        "year_b": b.date[:4],
    }


def _relation(a: Patent, b: Patent) -> str:
    """Empty when it cannot be known."""
    if a.family and a.family == b.family:
        return "family"
    one, other = words(a.assignee), words(b.assignee)
    if not (one and other):
        return ""
    return "assignee" if one == other else "no"


def pair_statistics(path: Path) -> dict[str, Any]:
    """The paper's table, each share among the pairs for which it is known, and a histogram of the similarities."""
    check_readable(path)
    try:
        facts = json.loads(parquet.read_schema(path).metadata[b"tellapart"])
        if facts["format"] > FORMAT:
            raise InputError(
                f"{path} has format {facts['format']}, and this tellapart reads {FORMAT}. Upgrade tellapart."
            )
        names = ["similarity", "near_duplicate", "mirror", "cpc", "cpc_b", "year", "year_b"]
        frame = parquet.read_table(path, columns=names).to_pandas()
    except (pa.ArrowException, KeyError, TypeError):
        raise InputError(
            f"{path} was not made by `tellapart pairs build`, whose columns these statistics need."
        ) from None
    shares = []
    for name, (column, length, paper) in _SHARES.items():
        one, other = frame[column].str[:length], frame[f"{column}_b"].str[:length]
        known = (one != "") & (other != "")
        ours = float((one == other)[known].mean()) if known.any() else None
        shares.append({"measure": name, "ours": ours, "paper": paper, "n": int(known.sum())})
    heights, edges = np.histogram(frame["similarity"].clip(0, 1), np.linspace(0, 1, 21))
    return facts | {
        "pairs": len(frame),
        "mirrored": int(frame["mirror"].sum()),
        "near_duplicates": int(frame["near_duplicate"].sum()),
        "median_similarity": round(float(frame["similarity"].median()), 3),
        "shares": shares,
        "histogram": [
            {"from": round(float(edge), 2), "pairs": int(height)} for edge, height in zip(edges, heights, strict=False)
        ],
    }


@contextmanager
def _spread(scheduler: str | None, embedder: Embedder) -> Iterator[EmbedBatches | None]:
    if not scheduler:
        yield None
        return
    with connect(scheduler) as cluster:
        executor = cluster.executor()

        def spread(work: Iterable[Batch]) -> Iterator[tuple[list[int], np.ndarray]]:
            running: deque[Future] = deque()
            for batch in work:
                running.append(executor.submit(_embed_on_worker, embedder.name, batch))
                if len(running) >= 2 * max(cluster.threads(), 2):
                    yield running.popleft().result()
            yield from (future.result() for future in running)

        yield spread


def _embed_on_worker(name: str, batch: Batch) -> tuple[list[int], np.ndarray]:
    rows, texts = batch
    return rows, _embedder(name).embed(texts)


@cache
def _embedder(name: str) -> Embedder:
    return Embedder(name)
