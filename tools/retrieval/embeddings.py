"""Embedding published texts once. A user's own text never goes through here, so that `forget` leaves no trace of it."""

from collections.abc import Callable, Sequence

import numpy as np

from ..models.encoders import Embedder
from ..storage.cache import Cache
from ..text import digest

_STORED_AS = "<f4"  # little-endian float32


def cached_vectors(
    embedder: Embedder, cache: Cache, texts: Sequence[str], progress: Callable[[int], None] = lambda _: None
) -> np.ndarray:
    """Each text is embedded alone, so its vector never depends on its company."""
    vectors = []
    for text in texts:
        key = digest(embedder.repo, text)
        saved = cache.vector(key)
        if saved is None:
            saved = embedder.embed([text])[0].astype(_STORED_AS).tobytes()
            cache.put_vector(key, saved)
        vectors.append(np.frombuffer(saved, _STORED_AS))
        progress(len(vectors))
    return np.stack(vectors)
