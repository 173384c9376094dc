"""SIGTERM and SIGHUP stop a command as Ctrl-C does, so that it saves what it has."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130  # the exit status


class Terminated(KeyboardInterrupt):
    """Unlike Ctrl-C, it also ends the REPL."""


@contextmanager
def terminating_like_ctrl_c() -> Iterator[None]:
    """A signal that is ignored, as under nohup, stays ignored."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, _terminate)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _terminate(*_: object) -> None:
    raise Terminated
