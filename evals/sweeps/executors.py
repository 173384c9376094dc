"""Where a sweep's tasks run: on this thread, on threads, in processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace

from ...graphs.context.resources import Resources
from ...graphs.schema.settings import Settings
from ...graphs.strategies import strategy_for
from ...tools.models.names import server_name
from ...tools.models.pool import default_threads
from .dask import on_cluster
from .plan import Plan
from .tasks import Executor, Outcome, Task, run_task, worker_resources


def open_executor(
    plan: Plan, resources: Resources, workers: int, scheduler: str | None
) -> AbstractContextManager[Executor]:
    if scheduler:
        return on_cluster(scheduler, resources)
    if workers > 1:
        return _in_processes(plan.machine, workers)
    if _uses_only_servers(plan):
        return _on_threads(resources)
    return nullcontext(_on_this_thread(resources))


def _uses_only_servers(plan: Plan) -> bool:
    names = {cell.settings.model_for(role) for cell in plan.cells for role in strategy_for(cell.settings).roles}
    return bool(names) and all(map(server_name, names))


def _on_this_thread(resources: Resources) -> Executor:
    def submit(task: Task) -> Future[list[Outcome]]:
        future: Future[list[Outcome]] = Future()
        future.set_result(run_task(task, resources))
        return future

    return Executor(submit, width=lambda: 1)


@contextmanager
def _on_threads(resources: Resources) -> Iterator[Executor]:
    threads = resources.settings.concurrency
    pool = ThreadPoolExecutor(threads)
    try:
        yield Executor(lambda task: pool.submit(run_task, task, resources), width=lambda: 2 * threads)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _in_processes(machine: Settings, workers: int) -> Iterator[Executor]:
    machine = machine.replace(threads=machine.threads or max(default_threads() // workers, 1))
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    try:
        yield Executor(lambda task: pool.submit(_in_process, replace(task, machine=machine)), width=lambda: 2 * workers)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for child in set(multiprocessing.active_children()) - others:
            child.terminate()


def _in_process(task: Task) -> list[Outcome]:
    return run_task(task, worker_resources(task.machine))


def _follow_parent() -> None:
    """Leave Ctrl-C to the coordinator, and end when it ends, even by kill -9."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
