"""Running a plan: what is not yet settled is run, stored as it arrives, and tried once more if it failed."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from ...graphs.schema.events import RunSpec, Started, result_of
from ...graphs.schema.lessons import Lesson
from ...graphs.runs.spec import prepare
from ...graphs.context.resources import Resources
from ...tools.errors import InputError, ModelError, TellapartError, one_line
from ...tools.formats.tables import batches
from ...tools.text import clean, digest
from .executors import open_executor
from .store import SweepStore
from .manifest import manifest_for, pin
from ..datasets.pairs import Pair
from .plan import Cell, Plan, cell_names
from .results import write_results
from .tasks import Executor, Task

log = logging.getLogger(__name__)

ATTEMPTS = 2  # each time that the command is run
_GIVE_UP_AFTER = 25  # pairs in a row on which every cell failed

Progress = Callable[[int, int, str], None]


def run_sweep(
    plan: Plan, out: Path, *, workers: int = 1, scheduler: str | None = None, progress: Progress = lambda *_: None
) -> None:
    """Start, resume or extend the sweep in `out`. results.csv is written however this ends."""
    pairs = plan.load()
    resources = Resources(plan.machine, exempt=[scheduler] if scheduler else [])
    templates = {cell.key: prepare(resources.with_settings(cell.settings), may_substitute=False) for cell in plan.cells}
    manifest = manifest_for(plan, templates)
    if out.is_file():
        raise InputError(f"{out} is a file. Give --out a folder.")
    try:
        lock = FileLock(out / ".lock").acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another sweep is running in {out}. Wait for it, or use another --out.") from None
    with lock:
        lessons = pin(out, manifest)["lessons"]
        for key, template in templates.items():
            template.lessons = [Lesson(**lesson) for lesson in lessons[key]]
        ledger = SweepStore(out)
        ledger.add_pairs(pairs)
        try:
            with open_executor(plan, resources, workers, scheduler) as engine:
                _Coordinator(plan, templates, manifest["pins"]["the data"], ledger, engine, progress).run(pairs)
            _add_cosines(pairs, plan, resources, ledger)
        finally:
            write_results(out)


class _Coordinator:
    def __init__(
        self, plan: Plan, templates: dict[str, RunSpec], data: str, ledger: SweepStore, engine: Executor, progress: Progress
    ) -> None:
        self._plan, self._templates, self._data = plan, templates, data
        self._ledger, self._engine, self._progress = ledger, engine, progress
        self._names = cell_names({cell.key: cell.values for cell in plan.cells})
        self._right: Counter[str] = Counter()
        self._scored: Counter[str] = Counter()

    def run(self, pairs: Sequence[Pair]) -> None:
        for attempt in range(ATTEMPTS):
            settled = self._ledger.settled()
            work = [
                (p, cells) for p in pairs if (cells := [c for c in self._plan.cells if (p.id, c.key) not in settled])
            ]
            if attempt and work:
                log.info("Trying again the pairs that failed or lacked evidence: %d.", len(work))
            if work or not attempt:
                self._work_through(iter(work), len(pairs) - len(work), len(pairs))

    def _work_through(self, work: Iterator[tuple[Pair, list[Cell]]], done: int, total: int) -> None:
        running: dict[Future, tuple[Pair, list[Cell]]] = {}
        hopeless = 0
        self._progress(done, total, "")
        while True:
            for pair, cells in islice(work, max(self._engine.width() - len(running), 0)):
                task = Task([self._start(pair, cell) for cell in cells], self._plan.machine)
                running[self._engine.submit(task)] = pair, cells
            if not running:
                return
            for future in wait(running, 0.5, FIRST_COMPLETED).done:  # a wait without end can miss Ctrl-C
                errors = self._store(*running.pop(future), future)
                done, hopeless = done + 1, hopeless + 1 if all(errors) else 0
                self._progress(done, total, self._scores())
                if hopeless >= _GIVE_UP_AFTER and done < total:
                    raise ModelError(
                        f"{hopeless} pairs in a row failed, so the sweep stopped; "
                        f"the same command resumes it. {errors[0]}"
                    )

    def _start(self, pair: Pair, cell: Cell) -> Started:
        a, b = (clean(text).strip() for text in (pair.a, pair.b)[:: 1 if cell.order == "ab" else -1])
        run = digest(self._data, pair.id, cell.key)[:12]
        return Started(**dict(self._templates[cell.key]), run=run, a=a, b=b, timed=False)

    def _store(self, pair: Pair, cells: list[Cell], future: Future) -> list[str | None]:
        try:
            outcomes = self._engine.collect(future)
        except Exception as error:
            raise TellapartError(
                f"A worker was lost ({one_line(error, 120)}). The same command resumes the sweep."
            ) from error
        errors = []
        for cell, events in zip(cells, outcomes, strict=True):
            result = result_of(events)
            if self._ledger.put(pair.id, cell.key, events) and result and result.p_same is not None:
                self._scored[cell.key] += 1
                self._right[cell.key] += result.p_same != 0.5 and (result.p_same > 0.5) == (pair.label == "same")
            errors.append(result and result.error)
        return errors

    def _scores(self) -> str:
        scores = sorted(
            ((self._right[key] / count, self._names[key]) for key, count in self._scored.items()), reverse=True
        )
        return ", ".join(f"{name} {score:.2f}" for score, name in scores[:3])


def _add_cosines(pairs: Sequence[Pair], plan: Plan, resources: Resources, ledger: SweepStore) -> None:
    """For the trivial judge that every report shows. Batches are fixed, so a resumed sweep gets the same numbers."""
    lacking, embedder = ledger.lacking_cosine(), resources.embedder
    with resources.network_policy():
        for batch in (batch for batch in batches(pairs, 64) if any(pair.id in lacking for pair in batch)):
            vectors = embedder.embed([clean(text) for pair in batch for text in (pair.a, pair.b)])
            cosines = (vectors[::2] * vectors[1::2]).sum(1)
            ledger.put_cosines({pair.id: round(float(cosine), 3) for pair, cosine in zip(batch, cosines, strict=True)})
