"""One request at a time to a service, spaced out, across all of a user's threads, processes and homes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import AcquireReturnProxy, FileLock, Timeout
from platformdirs import user_cache_path

from ..errors import SourceError
from ..text import digest

LONGEST_WAIT = 30.0
_QUEUE_SECONDS = 120.0


class RateLimiter:
    """The file `stamp` holds the time at which the service may next be asked."""

    def __init__(self, address: str) -> None:
        self.stamp = user_cache_path("tellapart") / "gates" / digest(address)
        self._lock = FileLock(self.stamp.with_suffix(".lock"))  # a thread may take it again while it holds it

    @contextmanager
    def turn(self, pause: float) -> Iterator[None]:
        """Wait for our turn. The next one comes `pause` seconds after its end."""
        with self._locked():
            wait = self._opening_time() - time.time()
            if wait > LONGEST_WAIT:
                raise SourceError(f"it asked us to stay away for another {wait:,.0f} s")
            time.sleep(max(wait, 0.0))
            try:
                yield
            finally:
                self.close_for(pause)

    def close_for(self, seconds: float) -> None:
        with self._locked():
            self.stamp.write_text(str(max(self._opening_time(), time.time() + seconds)), encoding="ascii")

    def _locked(self) -> AcquireReturnProxy:
        try:
            self.stamp.parent.mkdir(parents=True, exist_ok=True)
            return self._lock.acquire(timeout=_QUEUE_SECONDS)
        except Timeout:
            raise SourceError("other runs kept it busy for two minutes") from None
        except OSError as error:
            raise SourceError(f"its rate limit cannot be kept in {self.stamp.parent} ({error.strerror})") from None

    def _opening_time(self) -> float:
        try:
            return float(self.stamp.read_text(encoding="ascii"))
        except (OSError, ValueError):
            return 0.0
