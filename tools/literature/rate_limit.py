"""One request at a time to a service, spaced out, across all of a user's threads, processes and homes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from ..errors import SourceError
from ..text import digest

LONGEST_WAIT = 30.0
_QUEUE_SECONDS = 120.0


class RateLimiter:
    def __init__(self, address: str, interval: float) -> None:
        self._interval = interval
        self._stamp = user_cache_path("tellapart") / "gates" / digest(address)

    @contextmanager
    def turn(self) -> Iterator[None]:
        try:
            self._stamp.parent.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._stamp.with_suffix(".lock")).acquire(timeout=_QUEUE_SECONDS)
        except Timeout:
            raise SourceError("other runs kept it busy for two minutes") from None
        except OSError as error:
            raise SourceError(f"its rate limit cannot be kept in {self._stamp.parent} ({error.strerror})") from None
        with lock:
            if (wait := self._opens() - time.time()) > LONGEST_WAIT:
                raise SourceError(f"it asked us to stay away for another {wait:,.0f} s")
            time.sleep(max(wait, 0.0))
            try:
                yield
            finally:
                self.close_for(self._interval)

    def close_for(self, seconds: float) -> None:
        """Call during a turn."""
        self._stamp.write_text(str(max(self._opens(), time.time() + seconds)), encoding="ascii")

    def _opens(self) -> float:
        try:
            return float(self._stamp.read_text(encoding="ascii"))
        except (OSError, ValueError):
            return 0.0
