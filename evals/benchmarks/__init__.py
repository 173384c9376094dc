"""`tellapart bench`. The first line of each benchmark's docstring is its line in the list."""

from collections.abc import Callable, Iterator, Sequence

from ...tools.errors import InputError
from . import agent, chart, growth, harness, llama, retrieval, speed
from .base import Figures, Inputs

BENCHMARKS: dict[str, Callable[[Inputs], Figures]] = {
    "agent": agent.against_plain_recipe,
    "tokens": agent.tokens,
    "growth": growth.growth,
    "science": llama.science,
    "self-talk": llama.self_talk,
    "checker": speed.checker,
    "chart": chart.chart,
    "start-up": speed.start_up,
    "endurance": growth.endurance,
    "retrieval": retrieval.retrieval,
    "memory": retrieval.memory,
    "neighbours": retrieval.neighbours,
    "harness": harness.harness,
    "concurrency": harness.concurrency,
    "sampling": harness.sampling,
    "report": harness.report,
}
USUAL = ("agent", "tokens", "growth", "science")  # `agent` is first, as it reports the process's peak memory


def listing() -> dict[str, str]:
    return {name: (benchmark.__doc__ or "").partition("\n")[0] for name, benchmark in BENCHMARKS.items()}


def run(names: Sequence[str], inputs: Inputs) -> Iterator[tuple[str, Figures]]:
    for name in names:
        if name not in BENCHMARKS:
            raise InputError(f"No benchmark is named {name!r}. Choose among: {', '.join(BENCHMARKS)}.")
    return ((name, BENCHMARKS[name](inputs)) for name in names)
