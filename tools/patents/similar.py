"""The imported patents nearest to a text, with probable families grouped."""

import logging
from dataclasses import dataclass, field

import numpy as np

from ..models.encoders import Embedder
from ..errors import InputError
from ..text import counted, overlap, shared_words
from .record import Patent
from .store import PatentStore
from .vectors import embed_missing, missing_count, stored_vectors

log = logging.getLogger(__name__)

EMBED_ALL_UP_TO = 2000
NEARLY_IDENTICAL = 0.9  # the share of words that two texts have in common, in order
_KEYWORD_CANDIDATES = 60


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
    where, candidates = "1", []
    if (missing := missing_count(store, embedder)) > EMBED_ALL_UP_TO:
        candidates = store.matching(text, max(_KEYWORD_CANDIDATES, 3 * top))
        where = f"row IN ({', '.join('?' * len(candidates))})"
        log.warning(
            "%s are not embedded, so keywords choose among them. `tellapart patents embed` makes the search exact.",
            counted(missing, "patent"),
        )
    elif missing:
        log.info("Embedding %s (once) ...", counted(missing, "patent"))
    if missing:
        sum(embed_missing(store, embedder, where, candidates))
    query, best = embedder.embed([text])[0], []
    for rows, vectors in stored_vectors(store, embedder):
        scores = vectors.astype(np.float32) @ query
        best += [(-float(scores[i]), int(rows[i])) for i in np.argsort(-scores, kind="stable")[: 30 * top]]
    if not best:
        raise InputError("No imported patent with an abstract matches. Run `tellapart patents import FILE` first.")
    found: list[Neighbour] = []
    for score, row in sorted(best)[: 30 * top]:
        if (patent := store.at(row)).id == exclude:
            continue
        if kin := next((n for n in found if _one_family(n.patent, patent)), None):
            kin.family.append(patent.id)
        elif len(found) == top:
            break
        else:
            found.append(Neighbour(patent, round(min(-score, 1.0), 3), nearly_identical(text, patent.abstract)))
    return found


def _one_family(one: Patent, other: Patent) -> bool:
    return bool(one.family and one.family == other.family) or nearly_identical(one.abstract, other.abstract)
