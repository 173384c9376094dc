"""The Python API."""

import threading
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

from ..graphs.schema.events import Event
from ..graphs.schema.result import Result
from ..graphs.runs.runner import Runner
from ..graphs.schema.settings import Settings
from ..tools.errors import InputError
from .workspace import Workspace


class Agent:
    """Judges pairs of patent texts. The keywords are the settings; models load once, on first use.

    Bad input raises InputError. A failure, such as a dead server, gives a result whose status is "failed".
    """

    def __init__(self, **settings: Any) -> None:
        self._workspace = Workspace(Settings.load(**settings))
        if self._workspace.settings.approve_queries:
            raise InputError("approve_queries needs a person at the REPL or the command line. Switch it off here.")

    def judge(self, a: str, b: str) -> Result:
        return _to_the_end(self._workspace.start(a, b))

    def stream(self, a: str, b: str) -> Iterator[Event]:
        """The run's events as they happen. The last has the kind "finished" and holds the `result`.

        Leaving the loop early pauses the run; `resume` finishes it.
        """
        queue: SimpleQueue[Event | BaseException | None] = SimpleQueue()
        abandoned = threading.Event()

        def listen(event: Event) -> None:
            queue.put(event)
            if abandoned.is_set():
                raise _Abandoned

        def work() -> None:
            try:
                runner.advance()
                queue.put(None)
            except BaseException as error:
                queue.put(error)

        runner = self._workspace.start(a, b, listen)
        worker = threading.Thread(target=work, daemon=True)
        worker.start()
        try:
            while (item := queue.get()) is not None:
                if isinstance(item, BaseException):
                    raise item
                yield item
        finally:
            abandoned.set()
            worker.join()

    def resume(self, run: str) -> Result:
        """Finish a run that was interrupted or failed."""
        return self._workspace.finished(run) or _to_the_end(self._workspace.reopen(run))


class _Abandoned(Exception):
    pass


def _to_the_end(runner: Runner) -> Result:
    if (result := runner.advance()) is None:
        raise InputError(
            f"The run waits for a query to be approved. Finish it with `tellapart resume {runner.run.id}`."
        )
    return result
