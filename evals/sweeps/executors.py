"""Where a sweep's tasks run: on threads here, in processes here, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

from ...graphs.strategies import strategy_for
from ...graphs.context.resources import Resources
from ...tools.models.names import server_name
from ...tools.models.pool import default_threads
from .plan import Plan
from .tasks import Task, run_task


@dataclass(frozen=True)
class Engine:
    """`width` is how many tasks to keep submitted. `collect` turns what a task returns into each run's events."""

    submit: Callable[[Task], Future]
    width: Callable[[], int]
    collect: Callable[[Any], Any] = lambda outcome: outcome


@contextmanager
def open_engine(plan: Plan, resources: Resources, workers: int, scheduler: str | None) -> Iterator[Engine]:
    if scheduler:
        from .dask import cluster_engine

        with cluster_engine(scheduler, plan.machine, resources) as engine:
            yield engine
    elif workers > 1:
        with _processes(plan, workers) as engine:
            yield engine
    elif _only_servers(plan):
        pool = ThreadPoolExecutor(plan.machine.concurrency)
        try:
            yield Engine(lambda task: pool.submit(run_task, task, resources), lambda: 2 * plan.machine.concurrency)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    else:
        yield Engine(lambda task: _done(run_task(task, resources)), lambda: 1)


@cache
def shared_resources(home: Path) -> Resources:
    """One for each worker process, so that each loads its model once."""
    return Resources(home)


def _only_servers(plan: Plan) -> bool:
    names = {cell.settings.model_for(role) for cell in plan.cells for role in strategy_for(cell.settings).roles}
    return bool(names) and all(map(server_name, names))


def _done(outcome: Any) -> Future:
    future: Future = Future()
    future.set_result(outcome)
    return future


@contextmanager
def _processes(plan: Plan, workers: int) -> Iterator[Engine]:
    machine = plan.machine.replace(threads=plan.machine.threads or max(default_threads() // workers, 1))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    try:
        yield Engine(lambda task: pool.submit(_in_process, replace(task, machine=machine)), lambda: 2 * workers)
    finally:
        children = list((pool._processes or {}).values())
        pool.shutdown(wait=False, cancel_futures=True)
        for child in children:
            child.terminate()


def _in_process(task: Task) -> Any:
    return run_task(task, shared_resources(task.machine.home))


def _follow_parent() -> None:
    """Leave Ctrl-C to the coordinator, and end when it ends, even by kill -9."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent: Any = multiprocessing.parent_process()
    threading.Thread(target=lambda: wait([parent.sentinel]) and os._exit(1), daemon=True).start()
