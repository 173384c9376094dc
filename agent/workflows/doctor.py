"""Checking an installation, and what its language models can do."""

import platform
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal

from ...graphs.context.resources import Resources
from ...graphs.schema.records import ROLES
from ...graphs.schema.settings import Settings
from ...tools.errors import ModelError, ModelUnavailable, TellapartError, install_command
from ...tools.literature.base import Query
from ...tools.models.base import Exchange, LanguageModel, Request, ToolSpec
from ...tools.models.encoders import Encoder
from ...tools.models.names import server_name
from ...tools.models.weights import model_file
from ...tools.text import shorten, squeeze, words

_EXTRAS = {"local": "llama-cpp-python", "cluster": "distributed", "specter2": "adapters"}
_QUESTION = Request((("user", "Is water wet? Answer yes or no."),), options=("yes", "no"))
_LOOK_UP = ToolSpec(
    name="look_up",
    description="Look a term up in a glossary.",
    parameters={"type": "object", "properties": {"term": {"type": "string", "maxLength": 40}}, "required": ["term"]},
)
_ERRAND = Request((("user", "Look up the term 'florbic gate', then say what it means."),), 64, tools=(_LOOK_UP,))


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "note", "problem"]
    subject: str
    detail: str


def examine(settings: Settings, *, online: bool) -> list[Finding]:
    resources = Resources(settings)
    installed = Finding("ok", "tellapart", f"{version('tellapart')} on Python {platform.python_version()}")
    home = _checked("home", partial(_home, resources))
    if home.state == "problem":
        return [installed, home]
    extras = [_extra(extra, package) for extra, package in _EXTRAS.items()]
    with resources.network_policy():
        return [installed, home, *extras, *_models(resources), *_literature(resources, online)]


def _checked(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding("ok", subject, check())
    except ModelUnavailable:
        return Finding("note", subject, "not on disk; `tellapart models pull` gets it")
    except (TellapartError, OSError) as error:
        return Finding("problem", subject, str(error))


def _home(resources: Resources) -> str:
    home = resources.settings.home
    runs = resources.store.count()
    return f"{home}: {runs:,} runs, {shutil.disk_usage(home).free / 2**30:,.1f} GB free"


def _extra(extra: str, package: str) -> Finding:
    try:
        version(package)
    except PackageNotFoundError:
        return Finding("note", f"extra {extra}", f"not installed; if you need it, run {install_command(extra)}")
    return Finding("ok", f"extra {extra}", "installed")


def _models(resources: Resources) -> Iterator[Finding]:
    """Nothing is downloaded. A model that the user named is put to work; any other is only looked for."""
    settings = resources.settings
    from_disk = resources.with_settings(settings.model_copy(update={"offline": True}))
    for name in dict.fromkeys(map(settings.model_for, ROLES)):
        if name == "default" and not settings.model:
            for candidate in ("default", "small", "starter"):
                yield _checked(f"model {candidate}", partial(_weights, candidate))
            continue
        found = _checked(f"model {name}", partial(_answers, from_disk, name))
        yield found
        if found.state == "ok":
            yield _checked(f"tools of {name}", partial(_calls_tools, from_disk.model(name)))
    for encoder in (from_disk.embedder, from_disk.entailer, from_disk.reranker):
        yield _checked(encoder.repo, partial(_encoder, encoder))


def _weights(name: str) -> str:
    return f"on disk ({model_file(name, offline=True).stat().st_size / 1e9:.1f} GB)"


def _answers(resources: Resources, name: str) -> str:
    model = resources.model(name)
    (reply,) = model.complete([_QUESTION])
    if not (reply.logprobs or {"yes", "no"} & set(words(reply.text))):
        raise ModelError(
            f"asked for yes or no, it said {shorten(squeeze(reply.text), 12)!r}. Name an instruction-tuned model."
        )
    facts = [] if server_name(name) else [f"loads, with a context of {model.context:,} tokens, on the {_device()}"]
    if reply.logprobs:
        facts.append("answers, with log-probabilities")
    else:
        facts.append("answers, without log-probabilities, so it will vote")
    if reply.thinking:
        facts.append("thinks even before a short answer, which takes time")
    return "; ".join(facts)


def _device() -> str:
    import llama_cpp

    return "GPU" if llama_cpp.llama_supports_gpu_offload() else "CPU"


def _calls_tools(model: LanguageModel) -> str:
    (reply,) = model.complete([_ERRAND])
    remedy = "Name another --planner, or use a --strategy that needs none, such as baseline."
    if not reply.calls:
        raise ModelError(f"it did not call the tool that it was told to call. {remedy}")
    call = reply.calls[0]
    if call["name"] != _LOOK_UP["name"] or "term" not in call["arguments"]:
        raise ModelError(f"its call of a tool was not valid. {call['problem'] or ''} {remedy}")
    results = ["A florbic gate is a check valve."] * len(reply.calls)
    exchange = Exchange(text=reply.text, calls=reply.calls, native=reply.native, replies=results)
    model.complete([replace(_ERRAND, exchanges=(exchange,), may_talk=True, max_tokens=16)])
    return "calls a tool, and goes on from its result"


def _encoder(encoder: Encoder) -> str:
    encoder.pull()
    return "on disk"


def _literature(resources: Resources, online: bool) -> Iterator[Finding]:
    settings = resources.settings
    for path in settings.corpus:
        yield _checked(f"corpus {path.name}", partial(_corpus, resources, path))
    for name in settings.source:
        if online and not settings.offline:
            yield _checked(name, partial(_source, resources, name))
        else:
            yield Finding("note", name, "not contacted; --online sends one test query")


def _corpus(resources: Resources, path: Path) -> str:
    return f"readable ({resources.corpus(path).identity[:8]})"


def _source(resources: Resources, name: str) -> str:
    papers = resources.source(name).search(Query("electron", 1))
    return f"{len(papers)} found"
