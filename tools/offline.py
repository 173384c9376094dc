"""The backstop of `--offline`, for code that is not ours: plug-ins, and libraries that call home.

An audit hook sees every name look-up, connection and datagram made through Python's sockets, by us or by a
library, on any thread. While an offline block is open, it refuses all but those to the servers that the user named.
"""

import socket
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
from urllib.parse import urlsplit

_LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
_SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}

_blocks: list[set[tuple[str, int]]] = []
_lock = threading.Lock()


class OfflineError(OSError):
    """Raised in place of a connection. An OSError, so that libraries treat it as a network that is down."""


@contextmanager
def offline(exempt: Iterable[str] = ()) -> Iterator[None]:
    """Refuse network traffic in this whole process, except to the `exempt` URLs."""
    _install_hook()
    urls = [urlsplit(url) for url in exempt]
    allowed = {(url.hostname or "", url.port or (443 if url.scheme == "https" else 80)) for url in urls}
    with _lock:
        _blocks.append(allowed)
    try:
        for host, port in list(allowed):
            with suppress(OSError):
                allowed.update((str(found[4][0]), port) for found in socket.getaddrinfo(host, port))
        yield
    finally:
        with _lock:
            _blocks.remove(allowed)


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if not _blocks:
        return
    if event in _LOOKUPS:
        host, port = args[0], None
    elif event in _SENDS and isinstance(args[1], tuple):  # anything else is a Unix socket, or already connected
        host, port = args[1][:2]
    else:
        return
    name = (host.decode() if isinstance(host, bytes) else str(host)).lower()
    for allowed in tuple(_blocks):
        if not any(name == known and port in (None, known_port) for known, known_port in tuple(allowed)):
            raise OfflineError(f"--offline forbids contacting {name}")
