"""Connecting to a Dask cluster, which is an optional extra."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Protocol

from ..tools.errors import InputError, missing_extra, one_line

log = logging.getLogger(__name__)


class Queue(Protocol):
    def put(self, value: object) -> None: ...
    def get(self, timeout: float) -> dict: ...
    def close(self) -> None: ...


class Cluster:
    """The little that we use of `distributed`, whose own types cannot tell its blocking calls from its coroutines."""

    def __init__(self, address: str | None = None) -> None:
        """With no address, this is the cluster on whose worker we are running."""
        self._dask = import_module("distributed")
        if address is None:
            self._client = self._dask.get_client()
        else:
            self._client = self._dask.Client(address, timeout=10, set_as_default=False, direct_to_workers=False)

    @property
    def address(self) -> str:
        return self._client.scheduler.address

    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def executor(self) -> Executor:
        return self._client.get_executor(pure=False)

    def queue(self, name: str) -> Queue:
        return self._dask.Queue(name, self._client)

    def contacts_of_this_worker(self) -> list[str]:
        worker = self._dask.get_worker()
        return [str(address) for address in (worker.scheduler.address, worker.nanny) if address]

    def close(self) -> None:
        self._client.close()


def scheduler_url(address: str) -> str:
    return address if "://" in address else f"tcp://{address}"


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    if find_spec("distributed") is None:
        raise missing_extra("--scheduler", "cluster")
    try:
        cluster = Cluster(address)
    except (OSError, ValueError) as error:
        reason = one_line(error, 60)
        raise InputError(f"No Dask scheduler answers at {address} ({reason}). Start `dask scheduler`.") from None
    try:
        if not cluster.threads():
            log.warning("Waiting for a worker. Start one with `dask worker %s --nthreads 1`.", address)
        yield cluster
    finally:
        cluster.close()
