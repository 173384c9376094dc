"""Benchmarks of the agent, the checker and start-up."""

import gc
import json
import os
import subprocess
import sys
from functools import partial
from itertools import cycle
from statistics import fmean

from ...tools.checker.calibration import load_calibration, pair_kind, sigmoid
from ...tools.checker.entailment import Checker
from ...graphs.schema.events import Searched, of_kind
from ...graphs.context.run import RunContext
from ...graphs.runs.runner import Runner
from ...graphs.schema.settings import Settings
from ...graphs.runs.spec import prepare, with_texts
from ...graphs.context.resources import Resources
from ...tools.storage.cache import RunCache
from ...tools.models.encoders import Embedder, Entailer
from ...tools.errors import InputError, TellapartError
from ...tools.formats.files import check_readable
from ...tools.models.weights import model_file
from ...tools.text import shorten
from ..datasets.pairs import BUNDLED
from .base import Figures, Inputs, empty_home, judged, peak_gb, resident_gb, timed

_NOTES = BUNDLED["examples"].parent / "notes"


def agent(inputs: Inputs) -> Figures:
    """The agent against the plain recipe, which --recipe names. Loading is left out on both sides."""
    if inputs.recipe:
        check_readable(inputs.recipe)
    corpus, runs = inputs.settings.corpus or [_NOTES], {}
    for strategy, pairs in (("agent", inputs.pairs), ("research", inputs.few_pairs)):
        with empty_home(inputs.settings, strategy=strategy, corpus=corpus) as (settings, resources):
            resources.model(settings, settings.model_for("judge"))
            for encoder in (resources.embedder(settings), resources.entailer(settings), resources.reranker(settings)):
                encoder.load()
            resources.corpus(settings, settings.corpus[0]).shelf()
            runs[strategy] = [judged(pair, settings, resources) for pair in pairs]
        del resources  # and with it the model, before the next is loaded
        gc.collect()
    researched = [seconds for seconds, events in runs["agent"] + runs["research"] if of_kind(events, Searched)]
    ours = {"average pair": [seconds for seconds, _ in runs["agent"]], "researched pair": researched}
    ours = {name: fmean(seconds) for name, seconds in ours.items() if seconds}
    figures = {"pairs": len(runs["agent"]), "researched, by choice or by `research`": len(researched)}
    figures |= {"peak GB": peak_gb()} | {f"seconds, {name}": round(seconds, 2) for name, seconds in ours.items()}
    if not inputs.recipe:
        return figures | {"times faster": "not measured: name a --recipe"}
    command = [sys.executable, str(inputs.recipe), str(model_file(inputs.settings.model_for("judge"))), "1"]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise InputError(f"{inputs.recipe} failed ({done.stderr.strip()[-120:]}). Check that it runs by itself.")
    plain = json.loads(done.stdout)["seconds_per_pair"]
    ratios = {f"times faster, {name}": round(plain / seconds, 1) for name, seconds in ours.items()}
    return figures | {"seconds, plain recipe": plain} | ratios


def checker(inputs: Inputs) -> Figures:
    """The checker against the same encoders as transformers runs them, in float32."""
    seconds: dict[str, float] = {"ours": 0.0, "float32": 0.0}
    beliefs: dict[str, list[float]] = {name: [] for name in seconds}
    with empty_home(inputs.settings) as (settings, resources), empty_home(inputs.settings) as (_, other):
        fit = load_calibration(settings.home, settings.embedder, settings.checker)
        checkers = {"ours": _checker(settings, resources, plain=False), "float32": _checker(settings, other, plain=True)}
        for pair in inputs.pairs:
            for name, reader in checkers.items():
                took, reading = timed(partial(reader.read, pair.a, pair.b))
                seconds[name] += took
                beliefs[name].append(sigmoid(fit.log_odds(reading, pair_kind(pair.a, pair.b))))
    both = list(zip(*beliefs.values(), strict=True))
    return {f"seconds a pair, {name}": round(total / len(both), 2) for name, total in seconds.items()} | {
        "times faster": round(seconds["float32"] / seconds["ours"], 2),
        "largest change in p_same": round(max(abs(p - q) for p, q in both), 3),
        "sides changed": sum((p > 0.5) != (q > 0.5) for p, q in both),
    }


def _checker(settings: Settings, resources: Resources, *, plain: bool) -> Checker:
    encoders = Embedder(settings.embedder, settings.threads), Entailer(settings.checker, settings.threads)
    for encoder in encoders:
        encoder.plain = plain
        encoder.load()
    return Checker(*encoders, RunCache(resources.cache, "bench"))


def endurance(inputs: Inputs) -> Figures:
    """Memory over 500 stored runs in one process, on short texts that no cache has seen. One in 25 researches."""
    figures = {}
    with empty_home(inputs.settings, corpus=inputs.settings.corpus or [_NOTES], memory=True) as (settings, resources):
        templates = {name: prepare(settings.replace(strategy=name), resources) for name in ("agent", "research")}
        for count, pair in zip(range(1, 501), cycle(inputs.pairs)):
            a, b = (f"{shorten(text, 14)} in {count} steps." for text in (pair.a, pair.b))
            started = with_texts(templates["research" if count % 25 == 1 else "agent"], a, b)
            if (result := Runner(RunContext(started, settings, resources, resources.store)).advance()) and result.error:
                raise TellapartError(result.error)
            if count % 100 == 0:
                figures[f"GB after {count} runs"] = resident_gb()
    return figures | {"last over first": round(figures["GB after 500 runs"] / figures["GB after 100 runs"], 3)}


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
