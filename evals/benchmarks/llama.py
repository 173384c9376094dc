"""Benchmarks of the llama.cpp backend, on the paper's arms."""

import json
import shutil
import subprocess
from statistics import fmean
from typing import Any

from ...graphs.schema.events import Called, of_kind
from ...graphs.schema.settings import Settings
from ...tools.errors import InputError
from ...tools.models.weights import model_file
from ...tools.models.names import server_name
from ...tools.models.pool import default_threads
from .base import Figures, Inputs, empty_home, judged, timed


def self_talk(inputs: Inputs) -> Figures:
    """`self-talk` against llama-cpp-python's one-sequence path, on the same prompts and lengths of reply."""
    with empty_home(inputs.settings, strategy="self-talk") as (settings, resources):
        path, threads = _local_model(settings)
        model: Any = resources.model(settings, settings.model_for("judge"))
        plain = _plain_model(path, settings.context, threads)
        ours = theirs = 0.0
        calls: list[Called] = []
        for pair in inputs.few_pairs:  # in turns, so that a change in the machine's load meets both sides
            seconds, events = judged(pair, settings, resources)
            made = [call for call in of_kind(events, Called) if not call.cached]
            ours, theirs, calls = ours + seconds, theirs + sum(_alone(plain, call) for call in made), calls + made
    computed, written = model.engine.computed_tokens, sum(call.output_tokens for call in calls)
    a_token = timed(lambda: model.engine.start([tuple(range(256))]))[0] / 256
    return {
        "pairs": len(inputs.few_pairs),
        "tokens read": computed - written,
        "tokens written": written,
        "seconds, ours": round(ours, 1),
        "seconds, one sequence": round(theirs, 1),
        "times faster": round(theirs / ours, 2),
        "ceiling: all tokens at a short prompt's rate": round(theirs / (computed * a_token), 2),
    }


def science(inputs: Inputs) -> Figures:
    """One `science` cell against llama-bench's rates, and the paper's whole grid against that cell."""
    if not inputs.settings.corpus:
        return {"not measured": "it reads whole passages: name a --corpus of papers"}
    with empty_home(inputs.settings, strategy="science", k=6) as (settings, resources):
        _local_model(settings)
        model: Any = resources.model(settings, settings.model_for("judge"))
        resources.embedder(settings).load()
        runs = [judged(pair, settings, resources) for pair in inputs.few_pairs]
        calls = [call for _, events in runs for call in of_kind(events, Called) if not call.cached]
        limit = _engine_limit(calls, model.engine.computed_tokens, settings)
        arms = [(arm, k) for arm in ("questions", "self-talk", "science", "placebo") for k in range(1, 7)]
        rest = sum(judged(p, settings.replace(strategy=arm, k=k), resources)[0] for p in inputs.few_pairs for arm, k in arms)
    cell, in_model = sum(seconds for seconds, _ in runs), sum(call.seconds for call in calls)
    figures = {
        "pairs": len(runs),
        "seconds, one cell": round(cell, 1),
        "of which in the model": round(in_model, 1),
        "grid over one cell": round(1 + rest / cell, 2),
    }
    if limit is None:
        return figures | {"over the engine's limit": "not measured: llama-bench is not on the PATH"}
    return figures | {
        "seconds at the engine's limit": round(limit, 1),
        "model time over it": round(in_model / limit, 2),
        "whole cell over it": round(cell / limit, 2),
    }


def _engine_limit(calls: list[Called], computed: int, settings: Settings) -> float | None:
    """Tokens really computed over llama-bench's rates, at the depths where the average token was read and written.

    That llama-bench must be built for this CPU, as our library is. A generic build is several times slower.
    """
    if not (program := shutil.which("llama-bench")):
        return None
    path, threads = _local_model(settings)

    def rate(*options: int | str) -> float:
        command = [program, "-m", path, "-t", threads, "-r", 1, "-o", "json", "--no-warmup", *options]
        return json.loads(subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout)[0]["avg_ts"]

    lengths, written = [call.prompt_tokens for call in calls], [call.output_tokens for call in calls]
    reading = rate("-p", round(fmean(lengths, lengths)), "-n", 0)
    writing = rate("-p", 0, "-n", 32, "-d", round(fmean(lengths, written)))
    return (computed - sum(written)) / reading + sum(written) / writing


def _local_model(settings: Settings) -> tuple[str, int]:
    if server_name(name := settings.model_for("judge")):
        raise InputError("This benchmark measures llama.cpp in process. Name a local --model, such as starter.")
    return str(model_file(name)), settings.threads or default_threads()


def _plain_model(path: str, context: int, threads: int) -> Any:
    from llama_cpp import Llama

    return Llama(path, n_ctx=context, n_threads=threads, n_threads_batch=threads, verbose=False)


def _alone(plain: Any, call: Called) -> float:
    turns = [{"role": role, "content": text} for role, text in call.messages]
    options = {"max_tokens": max(call.output_tokens, 1), "logit_bias": {plain.token_eos(): -100}}
    return timed(lambda: plain.create_chat_completion(turns, **options))[0]
