"""What a sweep will cost, worked out from its plan and the length of its texts. Nothing is loaded or called."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from ...graphs.context.strategy import Strategy
from ...graphs.planning.policies import ModelPolicy, Script
from ...graphs.reasoning.exam import bundled
from ...graphs.reasoning.voting import SAMPLES
from ...graphs.schema.settings import Settings
from ...graphs.schema.skill import SHIPPED, Planning, Skills, own_skills
from ...graphs.strategies import strategy_for
from ...tools.formats.files import read_record
from ...tools.models.names import server_name
from ...tools.models.pool import default_threads
from ...tools.models.weights import STARTERS
from ..datasets.pairs import Pair
from .plan import Cell

_CHARACTERS_A_TOKEN = 4.8
_RESEARCHED = 0.25  # the share of pairs on which the agent searches
_CHECKER_SECONDS = 1.5  # for a pair, on one core
_INDEX_SECONDS = 2.0  # for a paper, on one core
_FETCH_SECONDS = 6.0  # for a paper from arXiv: most are asked for twice, 3 s apart
_STARTER_READS = 200.0  # tokens a second on one core
_STARTER_WRITES = 40.0
_SLOWDOWN = {"starter-135m": 0.5, "starter": 1.0, "small": 5.0}
_USUAL_SLOWDOWN = 10.0
_SERVER_READS = 4000.0  # tokens a second in all
_SERVER_WRITES = 40.0  # for each request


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


@dataclass(frozen=True)
class _Work:
    """What one kind of work costs for each pair, or else `once`. Cells share the work whose fields are all equal."""

    kind: Literal["checker", "search", "model"]
    identity: Hashable
    model: str = ""
    calls: float = 0
    prompt_tokens: float = 0
    output_tokens: float = 0
    searches: float = 0
    papers: float = 0
    once: bool = False


def estimate(pairs: Sequence[Pair], cells: Sequence[Cell], workers: int = 1) -> Estimate:
    """Work that cells share is counted once. What the cache already holds is counted all the same."""
    size = fmean(len(pair.a) + len(pair.b) for pair in pairs) / _CHARACTERS_A_TOKEN
    times = {work: 1 if work.once else len(pairs) for cell in cells for work in _work_of(cell, size)}
    at_once = cells[0].settings.concurrency * workers
    fetches = any(cell.settings.source and not cell.settings.offline for cell in cells)
    return Estimate(
        pairs=len(pairs),
        cells=len(cells),
        calls=round(sum(count * work.calls for work, count in times.items())),
        prompt_tokens=round(sum(count * work.prompt_tokens for work, count in times.items())),
        output_tokens=round(sum(count * work.output_tokens for work, count in times.items())),
        searches=round(sum(count * work.searches for work, count in times.items())),
        seconds=round(sum(count * _seconds(work, at_once, fetches) for work, count in times.items())),
        assumptions=_assumptions(sorted({work.model for work in times if work.once})),
    )


def _seconds(work: _Work, at_once: int, fetches: bool) -> float:
    cores = default_threads()
    if work.kind == "checker":
        return _CHECKER_SECONDS / cores
    if work.kind == "search":
        return work.papers * (_INDEX_SECONDS / cores + (_FETCH_SECONDS if fetches else 0))
    if server_name(work.model):
        return work.prompt_tokens / _SERVER_READS + work.output_tokens / _SERVER_WRITES / at_once
    with_starter = work.prompt_tokens / _STARTER_READS + work.output_tokens / _STARTER_WRITES
    return _SLOWDOWN.get(work.model, _USUAL_SLOWDOWN) * with_starter / cores


def _assumptions(examined: Sequence[str]) -> str:
    test = f"the short test of {', '.join(examined)}, once; " if examined else ""
    return (
        f"an empty cache; {test}{default_threads()} cores, each reading {_STARTER_READS:g} and writing "
        f"{_STARTER_WRITES:g} tokens a second with `starter`, a fifth of that with `small` and a tenth with other "
        f"local models; a server that reads {_SERVER_READS:,g} and writes {_SERVER_WRITES:g} a second for each "
        "request; arXiv's rate limit. Expect to be out by a factor of two"
    )


def _work_of(cell: Cell, size: float) -> list[_Work]:
    """`size` is the tokens in both texts."""
    strategy = strategy_for(cell.settings)
    work = [_Work("checker", cell.settings.checker)] if strategy.checker else []
    if strategy.paper:
        return work + _work_of_arm(cell, strategy, size)
    if strategy.roles:
        return work + _work_of_loop(cell, strategy, size)
    return work


def _work_of_loop(cell: Cell, strategy: Strategy, size: float) -> list[_Work]:
    settings = cell.settings
    model = settings.model_for("planner" if "planner" in strategy.roles else "judge")
    planning = settings.planning or ("points" if model in STARTERS else "tools")
    chooses = isinstance(strategy.policy, ModelPolicy) and not strategy.policy.least_searches
    researched = _RESEARCHED if chooses else 1.0
    if not (settings.source or settings.corpus):
        researched = 0.0

    if planning == "points":
        calls = 1 + 6 * researched
        prompt_tokens = 300 + 1500 * researched
        output_tokens = 1 + 60 * researched
    else:
        calls = 1.5 + 4 * researched
        prompt_tokens = calls * (1800 + 2 * size) + 4000 * researched  # each turn holds all the earlier ones
        if not server_name(model):
            prompt_tokens = 1800 + 2 * size + 2000 * researched  # llama.cpp computes each token once
        output_tokens = 120 * calls
    work = [
        _Work("model", cell.key, model, calls, prompt_tokens, output_tokens),
        _Work("search", cell.key, searches=researched, papers=3 * researched),
    ]
    return work if _is_measured(model, planning, settings) else [*work, _short_test(model, planning)]


def _is_measured(model: str, planning: Planning, settings: Settings) -> bool:
    skills = [*own_skills(settings.home).models.values(), *read_record(SHIPPED, Skills).models.values()]
    return any(skill.model == model and skill.planning == planning for skill in skills)


def _short_test(model: str, planning: Planning) -> _Work:
    items = bundled(planning)
    texts = sum(len(item.a) + len(item.b) for item in items) / _CHARACTERS_A_TOKEN
    return _Work("model", planning, model, len(items), texts + 200 * len(items), 8 * len(items), once=True)


def _work_of_arm(cell: Cell, strategy: Strategy, size: float) -> list[_Work]:
    settings = cell.settings
    route = strategy.policy.route if isinstance(strategy.policy, Script) else ()
    questioner = settings.model_for("questioner")
    answerer = settings.model_for("answerer")
    judge = settings.model_for("judge")
    sampling = (settings.seed, settings.temperature, settings.prompts, cell.order)
    searches = "search" in route
    shown = 0  # tokens of questions and answers that the judge reads

    work = []
    if "question" in route:
        work.append(
            _Work(
                "model", ("questions", sampling), questioner, calls=4, prompt_tokens=2 * size + 600, output_tokens=180
            )
        )
        shown = 2 * settings.k * (80 if "answer" in route else 18)
    if searches:
        work.append(
            _Work("model", ("query", sampling), questioner, calls=2, prompt_tokens=size + 200, output_tokens=30)
        )
        work.append(_Work("search", (settings.embedder, settings.source, settings.corpus), searches=2, papers=20))
    if "answer" in route:
        for number in range(2 * settings.k):
            identity = ("answer", number, questioner, sampling, settings.question_order)
            prompt = 1750 if searches else 45
            work.append(_Work("model", identity, answerer, calls=1, prompt_tokens=prompt, output_tokens=60))
    if strategy.reasoning:
        examples = 660 if strategy.reasoning == "cot-few-shot" else 0
        prompt = size + examples + 70 + settings.reasoning_tokens
        work.append(_sampled(("reasoning", cell.key), judge, prompt, output_tokens=settings.reasoning_tokens))
    return [*work, _sampled(("vote", cell.key), judge, prompt_tokens=size + shown + 90, output_tokens=14)]


def _sampled(identity: Hashable, model: str, prompt_tokens: float, output_tokens: float) -> _Work:
    """A call that is made once for each sample of a vote."""
    return _Work("model", identity, model, SAMPLES, SAMPLES * prompt_tokens, SAMPLES * output_tokens)
