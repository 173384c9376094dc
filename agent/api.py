"""The Python API."""

import asyncio
import weakref
from collections.abc import AsyncGenerator, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from contextvars import copy_context
from pathlib import Path
from typing import Self

from ..graphs.runs.objects import resources_for
from ..graphs.runs.runner import Runner
from ..graphs.schema.events import Event, Finished
from ..graphs.schema.result import Result
from ..tools.chart.types import Chart
from ..tools.errors import InputError
from .workflows.charting import ChartInputs
from .workspace import Workspace


class Agent:
    """Judges pairs of patent texts. The keywords are the settings; models load once, on first use.

    `model` may be a LangChain chat model, `strategy` a Strategy, and `tools` a list of LangChain tools.
    Bad input raises InputError. A failure, such as a dead server, gives a result whose status is "failed".
    """

    def __init__(self, **settings: object) -> None:
        resources = resources_for(**settings)
        if resources.settings.approve_queries:
            raise InputError("approve_queries needs a person at the REPL or the command line. Switch it off here.")
        self._workspace = Workspace(resources.settings, resources)
        self._release = weakref.finalize(self, resources.close)  # for an agent that is dropped without `close`
        self._release.atexit = False

    def judge(self, a: str, b: str) -> Result:
        return _to_the_end(self._workspace.start(a, b))

    def stream(self, a: str, b: str) -> Generator[Event, None, None]:
        """The run's events as they happen. The last has the kind "finished" and holds the `result`.

        Leaving the loop early pauses the run; `resume` finishes it.
        """
        yield from self._workspace.start(a, b).stream()

    async def ajudge(self, a: str, b: str) -> Result:
        """Cancelling it pauses the run."""
        async with aclosing(self.astream(a, b)) as events:
            (result,) = [event.result async for event in events if isinstance(event, Finished)]
        return result

    async def astream(self, a: str, b: str) -> AsyncGenerator[Event, None]:
        """The models and the stores are synchronous, so the run has a thread of its own."""
        events = self.stream(a, b)
        loop = asyncio.get_running_loop()
        context = copy_context()
        thread = ThreadPoolExecutor(1)

        def next_event() -> Event | None:
            return context.run(lambda: next(events, None))

        try:
            while event := await loop.run_in_executor(thread, next_event):
                yield event
        finally:
            await loop.run_in_executor(thread, context.run, events.close)
            thread.shutdown(wait=False)

    def chart(self, claims: str | Path, reference: str | Path, claim: int | None = None) -> Chart:
        """Each is a text, a file or an imported patent. All claims are charted, unless one is named.

        A chart is not stored, so a failure raises. `Chart.overrule` changes a row, and `write_chart` makes a file.
        """
        inputs = ChartInputs.find(claims, reference, self._workspace.settings.home, claim)
        return inputs.chart(self._workspace.resources)

    def resume(self, run: str) -> Result:
        """Finish a run that was interrupted or failed."""
        return self._workspace.finished(run) or _to_the_end(self._workspace.reopen(run))

    def close(self) -> None:
        """Close the stores and let go of the models. The agent cannot be used afterwards."""
        self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _to_the_end(runner: Runner) -> Result:
    result = runner.advance()
    if result is None:
        run = runner.run.id
        raise InputError(f"The run waits for a query to be approved. Finish it with `tellapart resume {run}`.")
    return result
