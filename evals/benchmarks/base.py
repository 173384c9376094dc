"""What benchmarks share. Each measures both sides of its ratio in one run, with the call cache empty."""

import mmap
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ...graphs.schema.events import Event
from ...graphs.context.run import RunContext
from ...graphs.runs.runner import Runner
from ...graphs.schema.settings import Settings
from ...graphs.runs.spec import prepare, with_texts
from ...graphs.context.resources import Resources
from ...tools.errors import TellapartError
from ..datasets.pairs import Pair, load_pairs, pairs_path

Figures = dict[str, Any]


@dataclass(frozen=True)
class Inputs:
    settings: Settings
    pairs_file: str
    sample: int
    recipe: Path | None
    queries: Path | None

    @cached_property
    def pairs(self) -> list[Pair]:
        return load_pairs(pairs_path(self.pairs_file), self.sample, self.settings.seed)

    @property
    def few_pairs(self) -> list[Pair]:
        return self.pairs[: max(self.sample // 12, 1)]


@contextmanager
def empty_home(settings: Settings, **changes: Any) -> Iterator[tuple[Settings, Resources]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        yield settings.replace(**{"home": home, "max_seconds": 10**6, "memory": False} | changes), Resources(Path(home))


def judged(pair: Pair, settings: Settings, resources: Resources) -> tuple[float, list[Event]]:
    """The seconds that one run took, and its events."""
    events: list[Event] = []
    run = RunContext(with_texts(prepare(settings, resources), pair.a, pair.b), settings, resources, listener=events.append)
    seconds, result = timed(Runner(run).advance)
    if result.error:
        raise TellapartError(result.error)
    return seconds, events


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    value = work()
    return time.perf_counter() - began, value


def resident_gb() -> float:
    """Now, where the system tells; else the peak."""
    if not (status := Path("/proc/self/statm")).exists():
        return peak_gb()
    return round(int(status.read_text().split()[1]) * mmap.PAGESIZE / 2**30, 3)


def peak_gb() -> float:
    """Of this process so far, so name one benchmark at a time to read it."""
    import resource

    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (30 if sys.platform == "darwin" else 20), 2)
