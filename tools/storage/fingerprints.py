"""The identities of models and corpora, under which their work is cached."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..errors import InputError

SERVING = " serving "  # in a fingerprint, what follows is what a server said of its model


@dataclass(frozen=True)
class Fingerprints:
    """`pinned` holds them as they were when the work began, and `measure` gives one as it is now."""

    pinned: Mapping[str, str]
    measure: Callable[[str], str]

    def of(self, name: str) -> str:
        """What has no fingerprint, such as arXiv, goes by its name."""
        return self.pinned.get(name, name)

    def verify(self, name: str) -> None:
        """Call before computing anything that will be cached under a pinned fingerprint."""
        if name in self.pinned and not agree(self.pinned[name], self.measure(name)):
            raise InputError(f"{name.removeprefix('corpus:')} has changed since this run began. Start a new run.")


def agree(one: str, other: str) -> bool:
    """What a server said of its model counts only when both fingerprints have it."""
    if SERVING in one and SERVING in other:
        return one == other
    return one.partition(SERVING)[0] == other.partition(SERVING)[0]
