"""`tellapart bench`. Each benchmark's docstring is its line in the list."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...graphs.schema.settings import Settings
from ...tools.errors import InputError
from . import harness, llama, retrieval, speed
from .base import Figures, Inputs

BENCHMARKS = {
    "agent": speed.agent,
    "self-talk": llama.self_talk,
    "science": llama.science,
    "checker": speed.checker,
    "start-up": speed.start_up,
    "endurance": speed.endurance,
    "retrieval": retrieval.retrieval,
    "memory": retrieval.memory,
    "neighbours": retrieval.neighbours,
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
