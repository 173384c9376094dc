"""Benchmarks of the llama.cpp backend, on the paper's arms."""

import json
import shutil
import subprocess
from collections.abc import Sequence
from statistics import fmean

from ...graphs.schema.events import Called
from ...graphs.schema.settings import Settings
from ...tools.errors import TellapartError
from .base import Figures, Inputs, changed, empty_home, judge, local_file, local_model, threads_of, timing
from .material import with_papers
from .plain import PlainModel


def self_talk(inputs: Inputs) -> Figures:
    """`self-talk` against llama-cpp-python's one-sequence path, on the same prompts and lengths of reply."""
    our_seconds = 0.0
    plain_seconds = 0.0
    with empty_home(inputs.settings, strategy="self-talk") as resources:
        engine = local_model(resources).engine
        plain = PlainModel(resources.settings)
        for pair in inputs.few_pairs:  # in turns, so that a change in the machine's load meets both sides
            run = judge(pair.a, pair.b, resources)
            with timing() as watch:
                for call in run.paid_calls:
                    plain.write_exactly(call.messages, call.output_tokens)
            our_seconds += run.seconds
            plain_seconds += watch.seconds
    return {
        "times faster": round(plain_seconds / our_seconds, 2),
        "pairs": len(inputs.few_pairs),
        "tokens computed": engine.computed_tokens,
        "seconds, ours": round(our_seconds, 1),
        "seconds, one sequence": round(plain_seconds, 1),
    }


def science(inputs: Inputs) -> Figures:
    """The paper's `science` arm against llama-bench's rates, where llama-bench is installed."""
    with empty_home(inputs.settings, strategy="science") as bare:
        engine = local_model(bare).engine
        resources = with_papers(bare)
        runs = [judge(pair.a, pair.b, resources) for pair in inputs.few_pairs]
        computed = engine.computed_tokens
        fewer = [judge(pair.a, pair.b, changed(resources, k=1)) for pair in inputs.few_pairs]
    calls = [call for run in runs for call in run.paid_calls]
    whole = sum(run.seconds for run in runs)
    in_model = sum(call.seconds for call in calls)
    figures: Figures = {
        "pairs": len(runs),
        "tokens computed": computed,
        "seconds, one cell": round(whole, 1),
        "of which in the model": round(in_model, 1),
        "a further cell (k = 1) over the first": round(sum(run.seconds for run in fewer) / whole, 2),
    }
    program = shutil.which("llama-bench")
    if program is None:
        return {"over llama-bench": "not measured: llama-bench is not on the PATH", **figures}
    limit = _seconds_at_best(program, calls, computed, inputs.settings)
    return {
        "model time over llama-bench": round(in_model / limit, 2),
        "whole cell over llama-bench": round(whole / limit, 2),
        "seconds at llama-bench's rates": round(limit, 1),
        **figures,
    }


def _seconds_at_best(program: str, calls: Sequence[Called], computed: int, settings: Settings) -> float:
    """The tokens really computed, at llama-bench's rates for the depths where the average token was read and written.

    That llama-bench must be built for this CPU, as our library is. A generic build is several times slower.
    """

    def rate(*options: object) -> float:
        common = ["-m", local_file(settings), "-t", threads_of(settings), "-r", 1, "-o", "json", "--no-warmup"]
        done = subprocess.run([program, *map(str, [*common, *options])], capture_output=True, text=True)
        if done.returncode:
            raise TellapartError(f"{program} failed ({done.stderr.strip()[-120:]}). Check that it runs by itself.")
        return json.loads(done.stdout)[0]["avg_ts"]

    read = [call.prompt_tokens for call in calls]
    written = [call.output_tokens for call in calls]
    reading_rate = rate("-p", round(fmean(read, weights=read)), "-n", 0)
    writing_rate = rate("-p", 0, "-n", 32, "-d", round(fmean(read, weights=written)))
    return (computed - sum(written)) / reading_rate + sum(written) / writing_rate
