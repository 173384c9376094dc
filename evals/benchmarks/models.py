"""Benchmarks of the agent, the llama.cpp backend and the checker."""

import json
import os
import shutil
import subprocess
import sys
from statistics import fmean
from typing import Any

from ...graphs.calibration import load_calibration, pair_kind, sigmoid
from ...graphs.checker import Checker
from ...graphs.events import Called, Searched, of_kind
from ...tools.cache import Memo
from ...tools.encoders import Embedder, Entailer
from ...tools.errors import InputError
from ...tools.llm.files import model_file
from ...tools.llm.pool import default_threads
from ..pairs import BUNDLED
from .base import Figures, Inputs, empty_home, judged, peak_gb, timed

_NOTES = BUNDLED["examples"].parent / "notes"


def agent(inputs: Inputs) -> Figures:
    """The agent against the plain recipe, which --recipe names. Loading is left out on both sides."""
    with empty_home(inputs.settings, strategy="agent", corpus=inputs.settings.corpus or [_NOTES]) as (settings, bench):
        bench.model(settings, settings.model_for("judge"))
        for encoder in (bench.embedder(settings), bench.entailer(settings), bench.reranker(settings)):
            encoder.load()
        runs = [judged(pair, settings, bench) for pair in inputs.pairs]
    researched = [seconds for seconds, events in runs if of_kind(events, Searched)]
    ours = {
        "average pair": fmean(seconds for seconds, _ in runs),
        **({"researched pair": fmean(researched)} if researched else {}),
    }
    figures = {"pairs": len(runs), "researched": len(researched), "peak GB": peak_gb()}
    figures |= {f"seconds, {name}": round(seconds, 2) for name, seconds in ours.items()}
    if inputs.recipe:
        command = [sys.executable, str(inputs.recipe), str(model_file(settings.model_for("judge"))), "1"]
        plain = json.loads(subprocess.run(command, capture_output=True, check=True, text=True).stdout)[
            "seconds_per_pair"
        ]
        figures |= {"seconds, plain recipe": plain} | {
            f"times faster, {name}": round(plain / s, 1) for name, s in ours.items()
        }
    return figures


def self_talk(inputs: Inputs) -> Figures:
    """`self-talk` against llama-cpp-python's one-sequence path, on the same prompts and lengths of reply."""
    from llama_cpp import Llama

    with empty_home(inputs.settings, strategy="self-talk") as (settings, bench):
        bench.model(settings, settings.model_for("judge"))
        runs = [judged(pair, settings, bench) for pair in inputs.pairs]
    threads, path = settings.threads or default_threads(), str(model_file(settings.model_for("judge")))
    plain: Any = Llama(path, n_ctx=settings.context, n_threads=threads, n_threads_batch=threads, verbose=False)
    calls = [call for _, events in runs for call in of_kind(events, Called) if not call.cached]

    def one_by_one() -> None:
        for call in calls:
            turns = [{"role": role, "content": text} for role, text in call.messages]
            plain.create_chat_completion(
                turns, max_tokens=max(call.output_tokens, 1), logit_bias={plain.token_eos(): -100}
            )

    ours, theirs = sum(seconds for seconds, _ in runs), timed(one_by_one)[0]
    return {
        "pairs": len(runs),
        "seconds, ours": round(ours, 1),
        "seconds, one sequence": round(theirs, 1),
        "times faster": round(theirs / ours, 2),
    }


def science(inputs: Inputs) -> Figures:
    """One `science` cell against llama-bench's rates, and the paper's whole grid against that cell."""
    if not inputs.settings.corpus:
        raise InputError("This benchmark reads whole passages. Name a --corpus of papers.")
    with empty_home(inputs.settings, strategy="science", k=6) as (settings, bench):
        model: Any = bench.model(settings, settings.model_for("judge"))
        bench.embedder(settings).load()
        runs = [judged(pair, settings, bench) for pair in inputs.pairs]
        calls, computed = [call for _, events in runs for call in of_kind(events, Called)], model.engine.computed_tokens
        arms = [
            settings.but(strategy=arm, k=k)
            for arm in ("questions", "self-talk", "science", "placebo")
            for k in range(1, 7)
        ]
        rest = sum(judged(pair, arm, bench)[0] for pair in inputs.pairs for arm in arms)
    cell, in_model = sum(seconds for seconds, _ in runs), sum(call.seconds for call in calls)
    figures = {
        "pairs": len(runs),
        "seconds, one cell": round(cell, 1),
        "of which in the model": round(in_model, 1),
        "grid over one cell": round(1 + rest / cell, 2),
    }
    if not (program := shutil.which("llama-bench")):
        return figures | {"over the engine's limit": "llama-bench is not on the PATH"}
    depth, written = str(round(fmean(call.prompt_tokens for call in calls))), sum(call.output_tokens for call in calls)

    def rate(*options: str) -> float:
        common = [
            "-m",
            str(model_file(settings.model_for("judge"))),
            "-t",
            str(settings.threads or default_threads()),
            "-r",
            "1",
            "-o",
            "json",
        ]
        return json.loads(subprocess.run([program, *common, *options], capture_output=True, check=True).stdout)[0][
            "avg_ts"
        ]

    limit = (computed - written) / rate("-p", depth, "-n", "0") + written / rate("-p", "0", "-n", "32", "-d", depth)
    return figures | {
        "model time over the engine's limit": round(in_model / limit, 2),
        "whole cell over it": round(cell / limit, 2),
    }


def checker(inputs: Inputs) -> Figures:
    """The checker against itself in plain float32."""
    seconds, beliefs = {}, {}
    for name in ("ours", "float32"):
        with empty_home(inputs.settings) as (settings, bench):
            fit = load_calibration(settings.home, settings.embedder, settings.checker)
            reader = Checker(
                Embedder(settings.embedder, settings.threads),
                Entailer(settings.checker, settings.threads),
                Memo(bench.cache, "bench"),
            )
            for encoder in (reader.embedder, reader.entailer):
                encoder.plain = name == "float32"
                encoder.load()
            seconds[name], readings = timed(
                lambda reader=reader: [reader.read(pair.a, pair.b) for pair in inputs.pairs]
            )
            beliefs[name] = [
                sigmoid(fit.log_odds(r, pair_kind(p.a, p.b))) for r, p in zip(readings, inputs.pairs, strict=True)
            ]
    both = list(zip(*beliefs.values(), strict=True))
    return {f"seconds a pair, {name}": round(total / len(both), 2) for name, total in seconds.items()} | {
        "times faster": round(seconds["float32"] / seconds["ours"], 2),
        "largest change in p_same": round(max(abs(p - q) for p, q in both), 3),
        "sides changed": sum((p > 0.5) != (q > 0.5) for p, q in both),
    }


def start_up(inputs: Inputs) -> Figures:
    """Seconds until `--help` ends, and until a cached `judge` shows its first step, beside a bare interpreter."""
    ours = [sys.executable, "-c", "from tellapart.agent.cli import main; main()"]
    with empty_home(inputs.settings) as (settings, _):
        judge = [*ours, "judge", "--example", "--offline", "--model", settings.model_for("judge")]
        environment = os.environ | {"TELLAPART_HOME": str(settings.home)}
        subprocess.run(judge, env=environment, capture_output=True, check=True)

        def until(command: list[str], word: str) -> float:
            with subprocess.Popen(
                command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
            ) as process:
                seconds = timed(lambda: any(line.startswith(word) for line in process.stderr or ()))[0]
                process.communicate()
            return seconds

        commands = {"bare Python": [sys.executable, "-c", ""], "--help": [*ours, "--help"], "first step": judge}
        return {
            f"seconds, {name}": round(min(until(command, "decide") for _ in range(3)), 2)
            for name, command in commands.items()
        }
