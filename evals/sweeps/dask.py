"""Sweeps on Dask.

No disk is shared, and only the coordinator touches the literature, so one rate limit holds for all.
"""

import logging
import secrets
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from importlib.util import find_spec
from typing import Any

from ...graphs.runs.bundles import entries_for
from ...graphs.schema.events import Started, of_kind
from ...tools.search import Library, Outcome
from ...tools.literature.catalogue import Found
from ...graphs.context.run import RunContext
from ...graphs.schema.settings import Settings
from ...graphs.context.resources import Resources
from ...tools.errors import InputError, TellapartError, missing_extra, one_line
from .executors import Engine, shared_resources
from .tasks import Task, run_task

log = logging.getLogger(__name__)

_PATIENCE = 1800  # seconds for which a worker waits for the coordinator


@contextmanager
def connect(address: str) -> Iterator[Any]:
    if find_spec("distributed") is None:
        raise missing_extra("--scheduler", "cluster")
    from distributed import Client

    try:
        client: Any = Client(address, timeout=10, set_as_default=False, direct_to_workers=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({one_line(error, 60)}). Start `dask scheduler`."
        ) from None
    with client:
        if not client.nthreads():
            log.warning("Waiting for a worker. Start one with `dask worker %s --nthreads 1`.", address)
        yield client


@contextmanager
def cluster_engine(address: str, machine: Settings, resources: Resources) -> Iterator[Engine]:
    def collect(outcome: Any) -> Any:
        for events, entries in outcome:  # kept here too, so that replays and bundles work
            resources.cache.adopt(of_kind(events, Started)[0].run, entries)
        return [events for events, _ in outcome]

    with connect(address) as client:
        resources.exempt.append(client.scheduler.address)
        channel, stopping = f"tellapart-{secrets.token_hex(6)}", threading.Event()
        server = threading.Thread(target=_serve, args=(client, channel, machine, resources, stopping), daemon=True)
        server.start()
        executor = client.get_executor(pure=False)
        try:
            yield Engine(
                lambda task: executor.submit(_on_worker, task, channel),
                lambda: 2 * max(sum(client.nthreads().values()), 1),
                collect,
            )
        finally:
            stopping.set()
            executor.shutdown(wait=False)
            server.join(5)


def _serve(client: Any, channel: str, machine: Settings, resources: Resources, stopping: threading.Event) -> None:
    from distributed import Queue

    def answer(request: dict[str, Any]) -> None:
        try:
            library = RunContext(Started.model_validate_json(request["started"]), machine, resources).library
            found = library.search(*request["search"]) if "search" in request else library.full_text(request["paper"])
            reply = {"value": asdict(found) if isinstance(found, Outcome) else found}
        except Exception as error:
            reply = {"error": one_line(error)}
        box = Queue(request["reply_to"], client)
        box.put(reply)
        box.close()

    requests: Any = Queue(channel, client)
    with ThreadPoolExecutor(4) as pool:
        while not stopping.is_set():
            with suppress(TimeoutError):
                pool.submit(answer, requests.get(timeout=1))


class _Relay(Library):
    """A worker's library: searches and full text come from the coordinator."""

    def __init__(self, run: RunContext, client: Any, channel: str) -> None:
        super().__init__(run.settings, run.resources, run.memo, run.started.pins)
        self._client, self._channel, self._started = client, channel, run.started.model_dump_json()

    def search(self, source: str, text: str, limit: int = 10) -> Outcome:
        found = self._ask(search=[source, text, limit])
        return Outcome(**found | {name: list(found[name]) for name in ("papers", "sent", "warnings")})

    def full_text(self, paper: Found) -> dict[str, Any]:
        return self._ask(paper=paper)

    def _ask(self, **request: Any) -> Any:
        from distributed import Queue

        box: Any = Queue(name := f"{self._channel}-{secrets.token_hex(6)}", self._client)
        Queue(self._channel, self._client).put({**request, "started": self._started, "reply_to": name})
        try:
            reply = box.get(timeout=_PATIENCE)
        finally:
            box.close()
        if "error" in reply:
            raise TellapartError(f"The coordinator could not search: {reply['error']}")
        return reply["value"]


def _on_worker(task: Task, channel: str) -> Any:
    from distributed import get_client, get_worker

    client, worker, own = get_client(), get_worker(), Settings.load()
    resources = shared_resources(own.home)
    resources.exempt = [str(address) for address in (worker.scheduler.address, worker.nanny) if address]
    task = replace(task, machine=task.machine.replace(home=own.home, threads=own.threads or task.machine.threads))
    outcomes = run_task(task, resources, lambda run: _Relay(run, client, channel))
    return [
        (events, entries_for(resources.cache, s.run, full_text=False))
        for events, s in zip(outcomes, task.starts, strict=True)
    ]
