"""Benchmarks of the agent's loop."""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from ...graphs.context.resources import Extensions
from ...tools.errors import InputError, TellapartError, one_line
from ...tools.formats.files import check_readable
from ...tools.models.base import OnText, Reply, Request
from ...tools.models.llama.engine import Tokens, shared_length
from ...tools.models.llama.model import LlamaModel
from .base import Figures, Inputs, changed, empty_home, judge, local_file, local_model, peak_gb, timing
from .material import pairs_with_terms, with_papers
from .plain import PlainModel, PlainRecipe


def against_plain_recipe(inputs: Inputs) -> Figures:
    """A researched pair and the average pair against the paper's recipe, plainly written. Peak memory.

    Loading is left out on both sides, and so is a model's short test.
    """
    local_file(inputs.settings)
    if inputs.recipe:
        check_readable(inputs.recipe)
    with empty_home(inputs.settings, strategy="agent") as bare:
        resources = with_papers(bare)
        researching = changed(resources, strategy="research")
        with_terms = pairs_with_terms(resources, _researched_count(inputs))
        usual = [judge(pair.a, pair.b, resources) for pair in inputs.pairs]
        made_to_search = [judge(pair.a, pair.b, researching) for pair in with_terms]
        papers = [text for path in resources.settings.corpus for text in resources.corpus(path).shelf().texts.values()]
    peak = peak_gb()
    researched = [run for run in usual + made_to_search if run.searched]
    if not researched:
        raise TellapartError("No run searched, so a researched pair cannot be timed. Try another --model.")

    researched_seconds = fmean(run.seconds for run in researched)
    average_seconds = fmean(run.seconds for run in usual)
    plain = _by_script(inputs.recipe, inputs) if inputs.recipe else _by_plain_recipe(inputs, papers)
    plain_seconds = float(plain["seconds, plain recipe"])
    return {
        "times faster, researched pair": round(plain_seconds / researched_seconds, 1),
        "times faster, average pair": round(plain_seconds / average_seconds, 1),
        "peak GB": peak,
        "seconds, researched pair": round(researched_seconds, 2),
        "seconds, average pair": round(average_seconds, 2),
        **plain,
        "pairs": len(usual),
        "of which searched": sum(run.searched for run in usual),
        "researched pairs, with those of `research`": len(researched),
    }


def _researched_count(inputs: Inputs) -> int:
    return max(inputs.sample // 4, 1)


def _by_plain_recipe(inputs: Inputs, papers: Sequence[str]) -> Figures:
    model = PlainModel(inputs.settings)
    recipe = PlainRecipe(model, papers)
    pairs = inputs.few_pairs
    with timing() as watch:
        for pair in pairs:
            recipe.judge(pair.a, pair.b)
    return {
        "seconds, plain recipe": round(watch.seconds / len(pairs), 3),
        "prompt tokens, plain recipe": model.prompt_tokens // len(pairs),
        "output tokens, plain recipe": model.output_tokens // len(pairs),
    }


def _by_script(script: Path, inputs: Inputs) -> Figures:
    """A baseline of the user's own. It is given a model's file and a count of pairs, and prints JSON."""
    command = [sys.executable, str(script), str(local_file(inputs.settings)), "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    try:
        return {"seconds, plain recipe": float(json.loads(done.stdout)["seconds_per_pair"])}
    except (ValueError, KeyError, TypeError) as error:
        reason = done.stderr.strip()[-120:] or one_line(error)
        raise InputError(f"{script} printed no seconds_per_pair ({reason}). Check that it runs by itself.") from None


def tokens(inputs: Inputs) -> Figures:
    """The prompt tokens that llama.cpp really computes, against the distinct tokens in each run's prompts."""
    name = inputs.settings.model_for("judge")
    sent = 0
    distinct = []
    computed = []
    with empty_home(inputs.settings, strategy="research") as bare:
        watched = _Watched(local_model(bare))
        resources = with_papers(changed(bare, planning=bare.planning(name)))
        resources = replace(resources, extensions=Extensions(models={name: watched}))
        for pair in pairs_with_terms(resources, _researched_count(inputs)):
            watched.reset()
            judge(pair.a, pair.b, resources)
            sent += sum(map(len, watched.prompts))
            distinct.append(distinct_tokens(watched.prompts))
            computed.append(watched.computed)
    if not all(distinct):
        raise TellapartError("A run asked the model nothing, so there are no tokens to count. Try another --model.")
    return {
        "computed over distinct": round(sum(computed) / sum(distinct), 2),
        "in the worst run": round(max(done / needed for done, needed in zip(computed, distinct, strict=True)), 2),
        "runs": len(distinct),
        "tokens in the prompts": sent,
        "distinct": sum(distinct),
        "computed": sum(computed),
    }


def distinct_tokens(prompts: Iterable[Tokens]) -> int:
    """A start that several prompts share is counted once."""
    total = 0
    previous: Tokens = ()
    for prompt in sorted(prompts):
        total += len(prompt) - shared_length([previous, prompt])
        previous = prompt
    return total


class _Watched:
    """A model that keeps its prompts, and counts the tokens computed for them, without those that it wrote."""

    def __init__(self, model: LlamaModel) -> None:
        self._model = model
        self.context = model.context
        self.count_tokens = model.count_tokens
        self.perplexity = model.perplexity
        self.reset()

    def reset(self) -> None:
        self.prompts: list[Tokens] = []
        self.computed = 0

    def complete(self, requests: Sequence[Request], on_text: OnText | None = None) -> list[Reply]:
        before = self._model.engine.computed_tokens
        replies = self._model.complete(requests, on_text)
        written = sum(map(_tokens_fed_back, requests, replies))
        self.prompts += map(self._model.prompt_tokens, requests)
        self.computed += self._model.engine.computed_tokens - before - written
        return replies


def _tokens_fed_back(request: Request, reply: Reply) -> int:
    """Of a reply's own. A choice among options writes none, and the last token of a reply cut short is not needed."""
    if request.options:
        return 0
    return reply.output_tokens - 1 if reply.cut_off else reply.output_tokens
