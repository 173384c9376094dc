"""Embedding published texts once. A user's own text never goes through here, so that `forget` leaves no trace of it."""

from collections.abc import Callable, Sequence

import numpy as np

from ..models.encoders import Embedder
from ..storage.cache import Cache
from ..text import digest


def cached_vectors(
    embedder: Embedder, cache: Cache, texts: Sequence[str], progress: Callable[[int], None] = lambda _: None
) -> np.ndarray:
    """Each text is embedded alone, so its vector never depends on its company."""
    vectors = []
    for text in texts:
        if (saved := cache.vector(key := digest(embedder.repo, text))) is None:
            cache.put_vector(key, saved := embedder.embed([text])[0].astype("<f4").tobytes())
        vectors.append(np.frombuffer(saved, "<f4"))
        progress(len(vectors))
    return np.stack(vectors)
