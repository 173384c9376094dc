"""`tellapart bench`. Each benchmark's docstring is its line in the list."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...graphs.settings import Settings
from ...tools.errors import InputError
from . import engine, finding, harness, models
from .base import Figures, Inputs

BENCHMARKS = {
    "agent": models.agent,
    "self-talk": engine.self_talk,
    "science": engine.science,
    "checker": models.checker,
    "start-up": models.start_up,
    "endurance": models.endurance,
    "retrieval": finding.retrieval,
    "memory": finding.memory,
    "neighbours": finding.neighbours,
    "harness": harness.harness,
    "concurrency": harness.concurrency,
    "sampling": harness.sampling,
}
SPEED = ("agent", "self-talk", "science", "checker", "start-up")


def run(
    names: Sequence[str], settings: Settings, pairs: str, sample: int, recipe: Path | None, queries: Path | None
) -> Iterator[tuple[str, Figures]]:
    if unknown := [name for name in names if name not in BENCHMARKS]:
        raise InputError(f"No benchmark is named {unknown[0]!r}. Choose among: {', '.join(BENCHMARKS)}.")
    return ((name, BENCHMARKS[name](Inputs(settings, pairs, sample, recipe, queries))) for name in names)
