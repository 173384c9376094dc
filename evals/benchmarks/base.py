"""What benchmarks share. Each measures both sides of its ratio in one run, with the cache empty."""

import gc
import mmap
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...graphs.context.resources import Resources
from ...graphs.runs.launcher import Launcher
from ...graphs.runs.runner import Runner
from ...graphs.schema.events import Called, Event, Searched, of_kind
from ...graphs.schema.settings import Settings
from ...tools.errors import InputError, TellapartError
from ...tools.models.llama.model import LlamaModel
from ...tools.models.names import server_name
from ...tools.models.pool import default_threads
from ...tools.models.weights import model_file
from ..datasets.pairs import Pair, load_pairs, pairs_path

if sys.platform != "win32":
    import resource

Figures = dict[str, float | str]

TELLAPART = (sys.executable, "-c", "from tellapart.agent.cli import main; main()")
PAPER_SIZE = 1_319_184  # patents in the paper's data set
_NOT_LOCAL = "This benchmark measures llama.cpp in process. Name a local --model, such as small."


@dataclass(frozen=True)
class Inputs:
    settings: Settings
    pairs_file: str = "examples"
    sample: int = 12
    recipe: Path | None = None
    queries: Path | None = None
    applications: Path | None = None

    @cached_property
    def pairs(self) -> list[Pair]:
        return load_pairs(pairs_path(self.pairs_file, offline=self.settings.offline), self.sample, self.settings.seed)

    @property
    def few_pairs(self) -> list[Pair]:
        return self.pairs[: max(self.sample // 12, 1)]


@dataclass(frozen=True)
class TimedRun:
    seconds: float
    events: list[Event]

    @property
    def searched(self) -> bool:
        return bool(of_kind(self.events, Searched))

    @property
    def paid_calls(self) -> list[Called]:
        return [call for call in of_kind(self.events, Called) if not call.cached]


@dataclass
class Stopwatch:
    seconds: float = 0.0


@contextmanager
def timing() -> Iterator[Stopwatch]:
    watch = Stopwatch()
    began = time.perf_counter()
    yield watch
    watch.seconds = time.perf_counter() - began


@contextmanager
def empty_home(settings: Settings, **changes: object) -> Iterator[Resources]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        unhurried = {"home": home, "max_seconds": 10**6, "memory": False}
        with closing(Resources(settings.replace(**unhurried | changes))) as resources:
            yield resources
    gc.collect()  # frees the model before the next benchmark loads its own


def changed(resources: Resources, **changes: object) -> Resources:
    return resources.with_settings(resources.settings.replace(**changes))


def judge(a: str, b: str, resources: Resources) -> TimedRun:
    """One run as a user gets it, stored and checkpointed."""
    events: list[Event] = []
    runner = Runner(Launcher(resources).new(a, b, events.append))
    with timing() as watch:
        result = runner.advance()
    if result and result.error:
        raise TellapartError(result.error)
    return TimedRun(watch.seconds, events)


def run_command(command: Sequence[str | Path], variables: Mapping[str, str] | None = None) -> None:
    done = subprocess.run(command, env={**os.environ, **(variables or {})}, capture_output=True, text=True)
    if done.returncode:
        raise TellapartError(f"The command to be timed failed: {done.stderr.strip()[-200:]}")


def local_file(settings: Settings) -> Path:
    name = settings.model_for("judge")
    if server_name(name):
        raise InputError(_NOT_LOCAL)
    return model_file(name, offline=settings.offline)


def local_model(resources: Resources) -> LlamaModel:
    model = resources.model(resources.settings.model_for("judge"))
    if not isinstance(model, LlamaModel):
        raise InputError(_NOT_LOCAL)
    return model


def threads_of(settings: Settings) -> int:
    return settings.threads or default_threads()


def resident_gb() -> float:
    """Now, where the system tells; else the peak."""
    status = Path("/proc/self/statm")
    if not status.exists():
        return peak_gb()
    pages = int(status.read_text().split()[1])
    return round(pages * mmap.PAGESIZE / 2**30, 3)


def peak_gb() -> float:
    """Of this process so far, so only the first benchmark of a run reads its own."""
    if sys.platform == "win32":
        raise InputError("The benchmarks cannot read memory use on Windows. Run them under WSL.")
    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30, 2)
