"""One process at a time works on a run, and none forgets a run that is going."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..graphs.context.run import RunContext
from ..graphs.runs.runner import Runner
from ..graphs.schema.events import Event
from ..graphs.schema.result import Result
from ..tools.errors import InputError, TellapartError


@contextmanager
def holding(home: Path, name: str, *, wait: bool = False) -> Iterator[None]:
    """The system lets go of the lock if its process dies."""
    path = home / "locks" / name
    lock = FileLock(path)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise InputError(f"Run {name} is still going. Wait for it, or stop it with Ctrl-C, and try again.") from None
    except OSError as error:
        raise TellapartError(
            f"Cannot use {home}: {error.strerror}. Check its permissions and the free space, "
            "or set TELLAPART_HOME to another folder."
        ) from error
    try:
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        lock.release()


class ExclusiveRunner(Runner):
    """Holds its run's lock while it works."""

    def __init__(self, run: RunContext) -> None:
        super().__init__(run)
        self._was_stored = self._is_stored()

    def advance(self, *, one_node: bool = False, query: str | None = None) -> Result | None:
        with self._alone():
            return super().advance(one_node=one_node, query=query)

    def stream(self) -> Iterator[Event]:
        with self._alone():
            yield from super().stream()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with holding(self.run.settings.home, self.run.id):
            if self._was_stored and not self._is_stored():
                raise InputError(f"Run {self.run.id} was forgotten while it was paused. Start a new one.")
            try:
                yield
            finally:
                self._was_stored = self._is_stored()

    def _is_stored(self) -> bool:
        store = self.run.recorder.store
        return store is not None and store.has(self.run.id)
