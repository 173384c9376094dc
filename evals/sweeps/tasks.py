"""One task of a sweep: all the cells of one pair, in one place, so that they share their calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...graphs.schema.events import Event, Finished, Started, result_of
from ...tools.search import Library
from ...graphs.schema.result import failure
from ...graphs.context.run import RunContext
from ...graphs.runs.runner import Runner
from ...graphs.schema.settings import Settings
from ...graphs.runs.spec import checked_text
from ...graphs.context.resources import Resources
from ...tools.errors import TellapartError, one_line


@dataclass(frozen=True)
class Task:
    """Start events carry their prompts and calibration, so a worker needs no file of the coordinator's."""

    starts: Sequence[Started]
    machine: Settings


def run_task(task: Task, resources: Resources, library: Callable[[RunContext], Library] | None = None) -> list[list[Event]]:
    """Each run's events. Whatever goes wrong in a run ends as its failed result, and costs only that run."""
    outcomes = []
    for started in task.starts:
        events: list[Event] = []
        try:
            checked_text(started.a, "Text A")
            checked_text(started.b, "Text B")
            run = RunContext(started, task.machine, resources, listener=events.append)
            run.library = library(run) if library else run.library
            Runner(run).advance()
        except Exception as error:
            reason = str(error) if isinstance(error, TellapartError) else f"{type(error).__name__}: {one_line(error)}"
            events = events or [started]
            if result_of(events) is None:
                result = failure(started.settings["strategy"], started.settings["model"], reason, started.run)
                events.append(Finished(result=result, step=events[-1].step + 1))
        outcomes.append(events)
    return outcomes
