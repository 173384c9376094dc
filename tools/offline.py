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
from typing import NamedTuple
from urllib.parse import urlsplit

_LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
_SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}


class _Endpoint(NamedTuple):
    host: str
    port: int


_exempt_by_block: dict[object, set[_Endpoint]] = {}
_lock = threading.RLock()


class OfflineError(OSError):
    """Raised in place of a connection. An OSError, so that libraries treat it as a network that is down."""


@contextmanager
def offline(exempt: Iterable[str] = ()) -> Iterator[None]:
    """Refuse network traffic in this whole process, except to the URLs that this or another open block exempts."""
    _install_hook()
    block = object()
    named = set(map(_endpoint, exempt))
    try:
        _exempt(block, named)
        _exempt(block, named | _addresses(named))  # the names had to be let through before they could be looked up
        yield
    finally:
        with _lock:
            del _exempt_by_block[block]


def _exempt(block: object, endpoints: set[_Endpoint]) -> None:
    with _lock:
        _exempt_by_block[block] = endpoints


def _endpoint(url: str) -> _Endpoint:
    parts = urlsplit(url)
    return _Endpoint(parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80))


def _addresses(endpoints: set[_Endpoint]) -> set[_Endpoint]:
    found = set()
    for host, port in endpoints:
        with suppress(OSError):
            found |= {_Endpoint(str(address[0]), port) for *_, address in socket.getaddrinfo(host, port)}
    return found


@cache
def _install_hook() -> None:
    sys.addaudithook(_audit)


def _audit(event: str, arguments: tuple[object, ...]) -> None:
    if not _exempt_by_block:
        return
    if event in _LOOKUPS:
        _check(arguments[0], port=None)
    elif event in _SENDS and isinstance(arguments[1], tuple):  # anything else is a Unix socket, or already connected
        _check(arguments[1][0], port=arguments[1][1])


def _check(host: object, port: int | None) -> None:
    name = (host.decode() if isinstance(host, bytes) else str(host)).lower()
    with _lock:
        blocks = list(_exempt_by_block.values())
    allowed = any(known.host == name and port in (None, known.port) for block in blocks for known in block)
    if blocks and not allowed:
        raise OfflineError(f"--offline forbids contacting {name}")
