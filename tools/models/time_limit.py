"""A limit on the encoders' working time, so that a budget can stop them in a very long text. Loading does not count."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class OutOfTime(Exception):
    pass


@dataclass
class _Allowance:
    seconds: float


_allowance: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    token = _allowance.set(_Allowance(seconds))
    try:
        yield
    finally:
        _allowance.reset(token)


@contextmanager
def metered() -> Iterator[None]:
    """Around one batch, which is not begun once the time is spent."""
    allowance = _allowance.get()
    if allowance and allowance.seconds <= 0:
        raise OutOfTime
    began = time.perf_counter()
    yield
    if allowance:
        allowance.seconds -= time.perf_counter() - began
