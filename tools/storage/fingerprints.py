"""The identities of models and corpora, under which their work is cached."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..errors import InputError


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
        if name in self.pinned and self.measure(name) != self.pinned[name]:
            raise InputError(f"{name.removeprefix('corpus:')} has changed since this run began. Start a new run.")
