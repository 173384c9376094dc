"""The imported patents nearest to a text, with probable families grouped."""

import logging
from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from ..models.encoders import Embedder
from ..text import counted, overlap, shared_words
from .record import Patent
from .store import PatentStore
from .vectors import embed_missing, missing_count, stored_vectors

log = logging.getLogger(__name__)

EMBED_ALL_UP_TO = 2000
NEARLY_IDENTICAL = 0.9  # the share of words that two texts have in common, in order
_KEYWORD_CANDIDATES = 60
_ROWS_PER_FAMILY = 30


@dataclass
class Neighbour:
    """`family` holds the other patents with the same family number, or with nearly the same text."""

    patent: Patent
    similarity: float
    same_as_query: bool
    family: list[str] = field(default_factory=list)


def nearly_identical(one: str, other: str) -> bool:
    return one == other or (overlap(one, other) > 0.7 and shared_words(one, other) >= NEARLY_IDENTICAL)


def similar(store: PatentStore, embedder: Embedder, text: str, top: int, exclude: str | None = None) -> list[Neighbour]:
    """Exact search over the embedded patents. While many are not embedded, keywords choose which to embed now."""
    _embed_candidates(store, embedder, text, top)
    nearest = _nearest_rows(store, embedder, text, _ROWS_PER_FAMILY * top)
    if not nearest:
        raise InputError("No imported patent with an abstract matches. Run `tellapart patents import FILE` first.")
    found: list[Neighbour] = []
    for row, cosine in nearest:
        patent = store.at(row)
        if patent.id == exclude:
            continue
        kin = next((near for near in found if _one_family(near.patent, patent)), None)
        if kin:
            kin.family.append(patent.id)
        elif len(found) == top:
            break
        else:
            found.append(Neighbour(patent, round(min(cosine, 1.0), 3), nearly_identical(text, patent.abstract)))
    return found


def _embed_candidates(store: PatentStore, embedder: Embedder, text: str, top: int) -> None:
    missing = missing_count(store, embedder)
    if missing > EMBED_ALL_UP_TO:
        log.warning(
            "%s are not embedded, so keywords choose among them. `tellapart patents embed` makes the search exact.",
            counted(missing, "patent"),
        )
        rows = store.matching(text, max(_KEYWORD_CANDIDATES, 3 * top))
        among_them = f"row IN ({', '.join('?' * len(rows))})"
        list(embed_missing(store, embedder, among_them, rows))
    elif missing:
        log.info("Embedding %s (once) ...", counted(missing, "patent"))
        list(embed_missing(store, embedder))


def _nearest_rows(store: PatentStore, embedder: Embedder, text: str, count: int) -> list[tuple[int, float]]:
    """The store's rows that are nearest to the text, each with its cosine, the highest first."""
    query = embedder.embed([text])[0]
    cosines: dict[int, float] = {}
    for rows, vectors in stored_vectors(store, embedder):
        scores = vectors.astype(np.float32) @ query
        cosines |= {int(rows[i]): float(scores[i]) for i in np.argsort(-scores, kind="stable")[:count]}
    return sorted(cosines.items(), key=lambda item: -item[1])[:count]


def _one_family(one: Patent, other: Patent) -> bool:
    return bool(one.family and one.family == other.family) or nearly_identical(one.abstract, other.abstract)
