"""What a sweep will cost, worked out from its plan and the length of its texts. Nothing is loaded or called."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from ...graphs.planning.policies import Script
from ...graphs.strategies import strategy_for
from ...tools.models.names import server_name
from ...tools.models.pool import default_threads
from ..datasets.pairs import Pair
from .plan import Cell

_RESEARCHED = 0.25  # the share of pairs on which the agent asks a question
_CHECKER_SECONDS, _INDEX_SECONDS = 2.5, 20.0  # on one core: a pair, and the ten papers of one search
_STARTER_RATES = (200.0, 40.0)  # prompt and output tokens a second on one core
_SERVER_RATES = (4000.0, 40.0)  # prompt tokens a second in all, and output tokens a second for each request


class _Work(NamedTuple):
    """What one kind of work costs for one pair."""

    calls: float
    prompt_tokens: float = 0
    output_tokens: float = 0


@dataclass(frozen=True)
class Estimate:
    pairs: int
    cells: int
    calls: int
    prompt_tokens: int
    output_tokens: int
    searches: int
    seconds: int
    assumptions: str


def estimate(pairs: Sequence[Pair], cells: Sequence[Cell], workers: int = 1) -> Estimate:
    """Work that cells share is counted once. What the cache already holds is counted all the same."""
    size = fmean(len(pair.a) + len(pair.b) for pair in pairs) / 4.8  # tokens in both texts
    work = {key: cost for cell in cells for key, cost in _work(cell, size).items()}
    seconds = searches = 0.0
    for (kind, model, *_), (calls, prompt, output) in work.items():
        if kind == "checker":
            seconds += calls * _CHECKER_SECONDS / default_threads()
        elif kind == "index":
            searches += calls
            seconds += calls * _INDEX_SECONDS / default_threads()
        elif server_name(model):
            seconds += prompt / _SERVER_RATES[0] + output / _SERVER_RATES[1] / cells[0].settings.concurrency / workers
        else:
            slowdown = {"starter": 1.0, "starter-135m": 0.5}.get(model, 10.0)
            seconds += slowdown * (prompt / _STARTER_RATES[0] + output / _STARTER_RATES[1]) / default_threads()
    if any(cell.settings.source and not cell.settings.offline for cell in cells):
        seconds += searches * 20 * 3  # ten papers, most of them asked for twice, 3 s apart
    of_models = [cost for (kind, *_), cost in work.items() if kind not in ("checker", "index")]
    assumptions = (
        f"an empty cache; {default_threads()} cores, each reading {_STARTER_RATES[0]:g} and writing "
        f"{_STARTER_RATES[1]:g} tokens a second with `starter`, and a tenth of that with other local models; "
        f"a server that reads {_SERVER_RATES[0]:,g} and writes {_SERVER_RATES[1]:g} a second for each request; "
        "arXiv's rate limit. Expect to be out by a factor of two"
    )
    return Estimate(
        pairs=len(pairs),
        cells=len(cells),
        calls=round(len(pairs) * sum(cost.calls for cost in of_models)),
        prompt_tokens=round(len(pairs) * sum(cost.prompt_tokens for cost in of_models)),
        output_tokens=round(len(pairs) * sum(cost.output_tokens for cost in of_models)),
        searches=round(len(pairs) * searches),
        seconds=round(len(pairs) * seconds),
        assumptions=assumptions,
    )


def _work(cell: Cell, size: float) -> dict[tuple, _Work]:
    """Keyed by the kind of work, its model, and whatever else decides whether two cells share it."""
    s, strategy = cell.settings, strategy_for(cell.settings)
    route = strategy.policy.route if isinstance(strategy.policy, Script) else None
    questioner, answerer, judge = s.model_for("questioner"), s.model_for("answerer"), s.model_for("judge")
    work: dict[tuple, _Work] = {("checker", s.checker): _Work(1)} if strategy.checker else {}
    if not strategy.paper or route is None:
        if strategy.roles:
            share = _RESEARCHED if s.strategy == "agent" else 1.0
            work["agent", judge, cell.key] = _Work(6 + 24 * share, 400 + (1500 + 2 * size) * share, 6 + 120 * share)
        return work
    sampling, shown, searches = (s.seed, s.temperature, s.prompts), 0, "search" in route
    if "question" in route:
        work["questions", questioner, sampling] = _Work(4, 2 * size + 600, 180)
        shown = 2 * s.k * (80 if "answer" in route else 18)
    if searches:
        work["query", questioner, sampling] = _Work(2, size + 200, 30)
        work["index", s.embedder, s.source, s.corpus] = _Work(2)
    if "answer" in route:
        answer = _Work(1, 1750 if searches else 45, 60)
        for i in range(2 * s.k):
            work["answer", answerer, questioner, sampling, s.question_order, searches, i] = answer
    work["vote", judge, cell.key] = _Work(3, 3 * (size + shown + 90), 42)
    if strategy.reasoning:
        examples = 330 if strategy.reasoning == "cot-few-shot" else 0
        prompt = size + 2 * examples + 70 + s.reasoning_tokens
        work["reasoning", judge, cell.key] = _Work(3, 3 * prompt, 3 * s.reasoning_tokens)
    return work
