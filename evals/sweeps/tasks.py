"""One task of a sweep: all the cells of one pair, in one place, so that they share their calls."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...graphs.context.resources import Loaded, Resources
from ...graphs.context.run import RunContext
from ...graphs.runs.launcher import open_run
from ...graphs.runs.runner import run_to_end
from ...graphs.runs.spec import check_fit, checked_patent
from ...graphs.schema.events import Event, Finished, Started, result_of
from ...graphs.schema.result import Result, failure
from ...graphs.schema.settings import Settings
from ...tools.errors import InputError, TellapartError, one_line
from ...tools.literature.catalogue import Catalogue

Relay = Callable[[Started], Catalogue]


@dataclass(frozen=True)
class Task:
    """Start events carry their prompts and calibration, so a worker needs no file of the coordinator's."""

    starts: Sequence[Started]
    machine: Settings


@dataclass(frozen=True)
class Outcome:
    """One run of a task. It is `refused` if its texts are at fault, so that trying again is of no use."""

    events: list[Event]
    result: Result
    refused: bool = False


@dataclass(frozen=True)
class Executor:
    """Where tasks run. `width` says how many to keep submitted, and `collect` takes a finished one's runs."""

    submit: Callable[[Task], Future]
    width: Callable[[], int]
    collect: Callable[[Future], list[Outcome]] = Future.result


def run_task(task: Task, resources: Resources, relay: Relay | None = None) -> list[Outcome]:
    return [_run(started, resources, relay) for started in task.starts]


def worker_resources(machine: Settings, exempt: Sequence[str] = ()) -> Resources:
    """A worker process loads each model once, whatever the number of its tasks."""
    return Resources(machine, exempt=exempt, loaded=_loaded_in(machine.home))


@cache
def _loaded_in(_home: Path) -> Loaded:
    return Loaded()


def _run(started: Started, resources: Resources, relay: Relay | None) -> Outcome:
    """Whatever goes wrong ends as this run's failed result, and costs no other run."""
    events: list[Event] = []
    try:
        run = open_run(started, resources, listener=events.append)
        if relay:
            run.relay = relay(started)
        if refusal := _refusal(run):
            return _failed(started, events, refusal, refused=True)
        return Outcome(events, run_to_end(run))
    except Exception as error:
        return _failed(started, events, _reason(error))


def _refusal(run: RunContext) -> str | None:
    try:
        checked_patent(run.started.a, "Text A")
        checked_patent(run.started.b, "Text B")
        check_fit(run)
    except InputError as error:
        return str(error)
    return None


def _failed(started: Started, events: list[Event], reason: str, *, refused: bool = False) -> Outcome:
    if result := result_of(events):
        return Outcome(events, result)
    events = events or [started]
    result = failure(started.strategy, started.model, reason, started.run)
    return Outcome([*events, Finished(result=result, step=events[-1].step + 1)], result, refused)


def _reason(error: Exception) -> str:
    if isinstance(error, TellapartError):
        return str(error)
    return f"{type(error).__name__}: {one_line(error)}"
