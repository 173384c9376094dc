"""Running a plan: what is not yet settled is run, stored as it arrives, and tried once more if it failed."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from ...graphs.context.resources import Resources
from ...graphs.runs.spec import prepare
from ...graphs.schema.events import RunSpec, Started
from ...tools.errors import InputError, ModelError, TellapartError, one_line
from ...tools.formats.tables import batches
from ...tools.text import clean, digest
from ..dask_client import scheduler_url
from ..datasets.pairs import Pair
from .executors import open_executor
from .manifest import manifest_for, pin
from .plan import Cell, Plan, cell_names
from .results import write_results
from .store import SweepStore
from .tasks import Executor, Outcome, Task

log = logging.getLogger(__name__)

ATTEMPTS = 2  # each time that the command is run
_GIVE_UP_AFTER = 25  # pairs in a row on which every cell failed
_OWN_FILES = ("results.csv", "manifest.json")

Progress = Callable[[int, int, str], None]
_Job = tuple[Pair, list[Cell]]


def run_sweep(
    plan: Plan, out: Path, *, workers: int = 1, scheduler: str | None = None, progress: Progress = lambda *_: None
) -> None:
    """Start, resume or extend the sweep in `out`. results.csv is written however this ends."""
    _check_folder(out, plan)
    pairs = plan.load()
    exempt = [scheduler_url(scheduler)] if scheduler else []
    with closing(Resources(plan.machine, exempt=exempt)) as resources:
        specs = {cell.key: prepare(resources.with_settings(cell.settings), may_substitute=False) for cell in plan.cells}
        with _lock(out):
            manifest = pin(out, manifest_for(plan, specs))
            for key, spec in specs.items():
                spec.lessons = manifest.lessons[key]
            store = SweepStore(out)
            store.add_pairs(pairs)
            try:
                with open_executor(plan, resources, workers, scheduler) as executor:
                    _Coordinator(plan, specs, manifest.data_hash, store, executor, progress).run(pairs)
                _add_cosines(pairs, resources, store)
            finally:
                write_results(out)


def _check_folder(out: Path, plan: Plan) -> None:
    if out.is_file():
        raise InputError(f"{out} is a file. Give --out a folder.")
    if any((out / name).resolve() == plan.pairs.resolve() for name in _OWN_FILES):
        raise InputError(f"The sweep would write its results over {plan.pairs}. Give --out another folder.")
    if out.resolve() == plan.machine.home.resolve():
        raise InputError(f"{out} is tellapart's home, which has a store of its own. Give --out another folder.")


def _lock(out: Path) -> AbstractContextManager[object]:
    try:
        return FileLock(out / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another sweep is running in {out}. Wait for it, or use another --out.") from None


@dataclass
class _Coordinator:
    plan: Plan
    specs: dict[str, RunSpec]  # by the cell's key
    data_hash: str
    store: SweepStore
    executor: Executor
    progress: Progress
    _refused: set[tuple[str, str]] = field(default_factory=set)  # (pair, cell): bad input, which no retry would mend
    _scored: Counter[str] = field(default_factory=Counter)  # by the cell's key
    _right: Counter[str] = field(default_factory=Counter)

    def run(self, pairs: Sequence[Pair]) -> None:
        self._work_through(self._jobs(pairs), len(pairs))
        for _ in range(ATTEMPTS - 1):
            if jobs := self._jobs(pairs):
                log.info("Trying again the pairs that failed or lacked evidence: %d.", len(jobs))
                self._work_through(jobs, len(pairs))

    def _jobs(self, pairs: Sequence[Pair]) -> list[_Job]:
        done = self.store.settled() | self._refused
        jobs = [(pair, [cell for cell in self.plan.cells if (pair.id, cell.key) not in done]) for pair in pairs]
        return [(pair, cells) for pair, cells in jobs if cells]

    def _work_through(self, jobs: Sequence[_Job], total: int) -> None:
        names = cell_names({cell.key: cell.values for cell in self.plan.cells})
        done = total - len(jobs)
        failed_in_a_row = 0
        self.progress(done, total, "")
        for job, outcomes in self._as_they_finish(iter(jobs)):
            self._store(job, outcomes)
            done += 1
            self.progress(done, total, self._leaders(names))
            errors = [outcome.result.error for outcome in outcomes if not outcome.refused]
            if errors:
                failed_in_a_row = failed_in_a_row + 1 if all(errors) else 0
            if failed_in_a_row >= _GIVE_UP_AFTER and done < total:
                raise ModelError(
                    f"{failed_in_a_row} pairs in a row failed, so the sweep stopped; "
                    f"the same command resumes it. {errors[0]}"
                )

    def _as_they_finish(self, jobs: Iterator[_Job]) -> Iterator[tuple[_Job, list[Outcome]]]:
        running: dict[Future, _Job] = {}
        while True:
            room = max(self.executor.width() - len(running), 0)
            for pair, cells in islice(jobs, room):
                task = Task([self._start(pair, cell) for cell in cells], self.plan.machine)
                running[self.executor.submit(task)] = (pair, cells)
            if not running:
                return
            for future in wait(running, 0.5, FIRST_COMPLETED).done:  # a wait without end can miss Ctrl-C
                yield running.pop(future), self._collect(future)

    def _start(self, pair: Pair, cell: Cell) -> Started:
        a, b = (pair.a, pair.b) if cell.order == "ab" else (pair.b, pair.a)
        run = digest(self.data_hash, pair.id, cell.key)[:12]
        return Started(**dict(self.specs[cell.key]), run=run, a=clean(a).strip(), b=clean(b).strip(), timed=False)

    def _collect(self, future: Future) -> list[Outcome]:
        try:
            return self.executor.collect(future)
        except Exception as error:
            reason = one_line(error, 120)
            raise TellapartError(f"A worker was lost ({reason}). The same command resumes the sweep.") from error

    def _store(self, job: _Job, outcomes: Sequence[Outcome]) -> None:
        pair, cells = job
        for cell, outcome in zip(cells, outcomes, strict=True):
            is_settled = self.store.put(pair.id, cell.key, outcome.events)
            p_same = outcome.result.p_same
            if outcome.refused:
                self._refused.add((pair.id, cell.key))
            elif is_settled and p_same is not None:
                is_right = p_same > 0.5 if pair.label == "same" else p_same < 0.5
                self._scored[cell.key] += 1
                self._right[cell.key] += is_right

    def _leaders(self, names: dict[str, str]) -> str:
        """The three cells with the best accuracy so far."""
        accuracy = {names[key]: self._right[key] / count for key, count in self._scored.items()}
        best = sorted(accuracy, key=lambda name: -accuracy[name])[:3]
        return ", ".join(f"{name} {accuracy[name]:.2f}" for name in best)


def _add_cosines(pairs: Sequence[Pair], resources: Resources, store: SweepStore) -> None:
    """For the trivial judge that every report shows. Batches are fixed, so a resumed sweep gets the same numbers."""
    lacking = store.lacking_cosine()
    for batch in batches(pairs, 64):
        if lacking.isdisjoint(pair.id for pair in batch):
            continue
        vectors = resources.embedder.embed([clean(text) for pair in batch for text in (pair.a, pair.b)])
        cosines = (vectors[::2] * vectors[1::2]).sum(1)
        store.put_cosines({pair.id: round(float(cosine), 3) for pair, cosine in zip(batch, cosines, strict=True)})
