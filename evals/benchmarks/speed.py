"""Benchmarks of the checker and of start-up."""

import sys
from statistics import fmean

from ...graphs.schema.events import result_of
from .base import TELLAPART, Figures, Inputs, TimedRun, empty_home, judge, run_command, timing

_TRIES = 3
_WARM_UP = ("A pump has a rotor with six vanes.", "A pump has a rotor with four blades.")


def checker(inputs: Inputs) -> Figures:
    """The checker against the same encoders as transformers runs them, in float32."""
    ours: list[TimedRun] = []
    plain: list[TimedRun] = []
    with (
        empty_home(inputs.settings, strategy="checker") as fast,
        empty_home(inputs.settings, strategy="checker") as slow,
    ):
        slow.embedder.plain = True
        slow.entailer.plain = True
        for resources in (fast, slow):
            judge(*_WARM_UP, resources)
        for pair in inputs.pairs:
            ours.append(judge(pair.a, pair.b, fast))
            plain.append(judge(pair.a, pair.b, slow))
    our_seconds = fmean(run.seconds for run in ours)
    plain_seconds = fmean(run.seconds for run in plain)
    beliefs = list(zip(map(_p_same, ours), map(_p_same, plain), strict=True))
    return {
        "times faster": round(plain_seconds / our_seconds, 2),
        "seconds a pair, ours": round(our_seconds, 2),
        "seconds a pair, float32": round(plain_seconds, 2),
        "largest change in p_same": round(max(abs(one - other) for one, other in beliefs), 3),
        "sides changed": sum((one > 0.5) != (other > 0.5) for one, other in beliefs),
    }


def _p_same(run: TimedRun) -> float:
    result = result_of(run.events)
    assert result is not None
    assert result.p_same is not None
    return result.p_same


def start_up(inputs: Inputs) -> Figures:
    """Seconds for `--help`, and for a cold `judge --strategy checker` to its verdict, beside a bare interpreter."""
    pair = inputs.pairs[0]
    commands = {
        "bare Python": [sys.executable, "-c", ""],
        "--help": [*TELLAPART, "--help"],
        "a cold verdict": [*TELLAPART, "judge", "--strategy", "checker", "--source", "none", "--", pair.a, pair.b],
    }
    figures: Figures = {}
    for name, command in commands.items():
        tries = []
        for _ in range(_TRIES):
            with empty_home(inputs.settings) as resources, timing() as watch:
                run_command(command, {"TELLAPART_HOME": str(resources.settings.home)})
            tries.append(watch.seconds)
        figures[f"seconds, {name}"] = round(min(tries), 2)
    return figures
