"""Benchmarks of how cost grows: with the length of a text, and with the number of runs."""

from dataclasses import dataclass
from itertools import cycle, islice

from ...tools.text import shorten
from .base import Figures, Inputs, changed, empty_home, judge, resident_gb
from .material import long_text, with_papers

SHORT = 19_000  # characters
LONG = 190_000
RUNS = 500
_BUDGET_SECONDS = 5
_EDIT_EVERY = 10  # sentences
_RESEARCH_EVERY = 25  # runs


@dataclass(frozen=True)
class _Cost:
    seconds: float
    stored_bytes: int


def growth(inputs: Inputs) -> Figures:
    """The checker's time and storage on a near copy of 190,000 characters, against one of 19,000."""
    _cost(inputs, SHORT // 20)  # loads the encoders
    empty = _cost(inputs, SHORT // 20)
    short = _cost(inputs, SHORT)
    long = _cost(inputs, LONG)
    stopped = _cost(inputs, LONG, max_seconds=_BUDGET_SECONDS)
    return {
        "times the time": round(long.seconds / short.seconds, 1),
        "times the storage": round(long.stored_bytes / short.stored_bytes, 1),
        f"seconds, {SHORT:,} characters": round(short.seconds, 2),
        f"seconds, {LONG:,} characters": round(long.seconds, 2),
        f"seconds, {LONG:,} with max_seconds={_BUDGET_SECONDS}": round(stopped.seconds, 2),
        f"MB, {SHORT // 20:,} characters": round(empty.stored_bytes / 2**20, 2),
        f"MB, {SHORT:,} characters": round(short.stored_bytes / 2**20, 2),
        f"MB, {LONG:,} characters": round(long.stored_bytes / 2**20, 2),
    }


def _cost(inputs: Inputs, characters: int, **changes: object) -> _Cost:
    original = long_text(characters)
    edited = [_edited(sentence) if i % _EDIT_EVERY == 0 else sentence for i, sentence in enumerate(original)]
    with empty_home(inputs.settings, strategy="checker", **changes) as resources:
        run = judge(" ".join(original), " ".join(edited), resources)
        resources.close()  # folds each database's log into its file
        files = [path for path in resources.settings.home.rglob("*") if path.is_file()]
        return _Cost(run.seconds, sum(path.stat().st_size for path in files))


def _edited(sentence: str) -> str:
    return f"{sentence.rpartition(' ')[0]} housing."


def endurance(inputs: Inputs) -> Figures:
    """Memory over 500 stored runs in one process, on short texts that no cache has seen. One in 25 researches."""
    sizes = {}
    with empty_home(inputs.settings, memory=True) as bare:
        resources = with_papers(bare)
        for count, pair in enumerate(islice(cycle(inputs.pairs), RUNS), 1):
            a, b = (f"{shorten(text, 14)} in {count} steps." for text in (pair.a, pair.b))
            strategy = "research" if count % _RESEARCH_EVERY == 1 else "agent"
            judge(a, b, changed(resources, strategy=strategy))
            if count % (RUNS // 5) == 0:
                sizes[f"GB after {count} runs"] = resident_gb()
    first, *_, last = sizes.values()
    return {**sizes, "last over first": round(last / first, 3)}
