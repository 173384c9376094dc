"""Sweeps on Dask.

No disk is shared, and only the coordinator touches the literature, so one rate limit holds for all.
"""

import secrets
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, replace

from pydantic import TypeAdapter

from ...graphs.context.resources import Resources
from ...graphs.runs.bundles import entries_for
from ...graphs.runs.launcher import open_run
from ...graphs.schema.events import Started
from ...graphs.schema.settings import Settings
from ...tools.errors import TellapartError, one_line
from ...tools.literature.catalogue import Found, PaperText, SearchOutcome
from ..dask_client import Cluster, connect
from .tasks import Executor, Outcome, Task, run_task, worker_resources

_PATIENCE = 1800  # seconds for which a worker waits for the coordinator


@dataclass(frozen=True)
class _RemoteRun:
    """With the cache entries that it used, so that replays and bundles work on the coordinator."""

    outcome: Outcome
    cache_entries: list[dict]


@contextmanager
def on_cluster(address: str, resources: Resources) -> Iterator[Executor]:
    def collect(future: Future[list[_RemoteRun]]) -> list[Outcome]:
        for run in future.result():
            resources.cache.adopt(run.outcome.result.run, run.cache_entries)
        return [run.outcome for run in future.result()]

    with connect(address) as cluster:
        channel = f"tellapart-{secrets.token_hex(6)}"
        stopping = threading.Event()
        librarian = threading.Thread(target=_serve, args=(cluster, channel, resources, stopping), daemon=True)
        librarian.start()
        executor = cluster.executor()
        try:
            yield Executor(
                submit=lambda task: executor.submit(_on_worker, task, channel),
                width=lambda: 2 * max(cluster.threads(), 1),
                collect=collect,
            )
        finally:
            stopping.set()
            executor.shutdown(wait=False)
            librarian.join(5)


def _serve(cluster: Cluster, channel: str, resources: Resources, stopping: threading.Event) -> None:
    """On the coordinator: answer the workers' searches until the sweep ends."""

    def answer(request: dict) -> None:
        try:
            reply = {"value": _look_up(request, resources)}
        except Exception as error:
            reply = {"error": one_line(error)}
        with closing(cluster.queue(request["reply_to"])) as replies:
            replies.put(reply)

    requests = cluster.queue(channel)
    with ThreadPoolExecutor(4) as pool:
        while not stopping.is_set():
            with suppress(TimeoutError):
                pool.submit(answer, requests.get(timeout=1))


def _look_up(request: dict, resources: Resources) -> object:
    catalogue = open_run(Started.model_validate_json(request["started"]), resources).tools.catalogue
    if "paper" in request:
        return catalogue.full_text(request["paper"])
    return asdict(catalogue.search(*request["search"]))


@dataclass(frozen=True)
class _Relay:
    """A worker's catalogue: searches and full text come from the coordinator."""

    cluster: Cluster
    channel: str
    started: Started

    def search(self, source: str, text: str, limit: int) -> SearchOutcome:
        return TypeAdapter(SearchOutcome).validate_python(self._ask(search=[source, text, limit]))

    def full_text(self, paper: Found) -> PaperText:
        return TypeAdapter(PaperText).validate_python(self._ask(paper=paper))

    def _ask(self, **request: object) -> object:
        reply_to = f"{self.channel}-{secrets.token_hex(6)}"
        with closing(self.cluster.queue(reply_to)) as replies:
            envelope = {"started": self.started.model_dump_json(), "reply_to": reply_to}
            self.cluster.queue(self.channel).put(request | envelope)
            reply = replies.get(timeout=_PATIENCE)
        if "error" in reply:
            raise TellapartError(f"The coordinator could not search: {reply['error']}")
        return reply["value"]


def _on_worker(task: Task, channel: str) -> list[_RemoteRun]:
    cluster = Cluster()
    own = Settings.load()
    machine = task.machine.replace(home=own.home, threads=own.threads or task.machine.threads)
    resources = worker_resources(machine, exempt=cluster.contacts_of_this_worker())
    outcomes = run_task(replace(task, machine=machine), resources, lambda started: _Relay(cluster, channel, started))
    return [_RemoteRun(one, entries_for(resources.cache, one.result.run, full_text=False)) for one in outcomes]
