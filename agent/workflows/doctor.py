"""Checking an installation."""

import platform
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from ...graphs.context.resources import Resources
from ...graphs.schema.records import ROLES
from ...graphs.schema.settings import Settings
from ...tools.errors import ModelUnavailable, TellapartError
from ...tools.literature.base import Query
from ...tools.literature.catalogue import CORPUS
from ...tools.models.base import Request
from ...tools.models.encoders import Embedder, Entailer, Reranker
from ...tools.models.names import server_name
from ...tools.offline import offline


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "note", "problem"]
    subject: str
    detail: str


def examine(settings: Settings, *, online: bool) -> list[Finding]:
    findings = [Finding("ok", "tellapart", f"{version('tellapart')} on Python {platform.python_version()}")]
    findings.append(_checked("home", lambda: _home(settings)))
    if findings[-1].state == "problem":
        return findings
    resources = Resources(settings)
    for module, extra in (("llama_cpp", "local"), ("distributed", "cluster"), ("adapters", "specter2")):
        findings.append(_extra(extra, module))
    with resources.network_policy():
        fallback = [] if settings.model else ["starter"]
        for name in dict.fromkeys([*map(settings.model_for, ROLES), *fallback]):
            findings.append(_checked(f"model {name}", partial(_model, resources, settings, str(name))))
        with offline():
            for encoder in (resources.embedder, resources.entailer, resources.reranker):
                findings.append(_checked(encoder.repo, partial(_encoder, encoder)))
        for path in settings.corpus:
            findings.append(_checked(f"corpus {path.name}", partial(_corpus, resources, settings, path)))
        for name in settings.source:
            if online and not settings.offline:
                findings.append(_checked(name, partial(_source, resources, settings, name)))
            else:
                findings.append(Finding("note", name, "not contacted; --online sends one test query"))
    return findings


def _extra(extra: str, module: str) -> Finding:
    subject = f"extra {extra}"
    if find_spec(module):
        return Finding("ok", subject, "installed")
    return Finding("note", subject, f'not installed; if you need it, run pip install ".[{extra}]" in the checkout')


def _checked(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding("ok", subject, check())
    except ModelUnavailable:
        return Finding("note", subject, "not on disk; `tellapart models pull` gets it")
    except (TellapartError, OSError) as error:
        return Finding("problem", subject, str(error))


def _home(settings: Settings) -> str:
    runs = Resources(settings).store.db.rows("SELECT count(*) FROM runs")[0][0]
    return f"{settings.home}: {runs:,} runs, {shutil.disk_usage(settings.home).free / 2**30:,.1f} GB free"


def _model(resources: Resources, settings: Settings, name: str) -> str:
    if server_name(name):
        request = Request((("user", "Is water wet? Answer yes or no."),), options=("yes", "no"))
        (reply,) = resources.model(name).complete([request])
        if reply.logprobs:
            return "answers, with log-probabilities"
        return "answers, without log-probabilities, so it will vote"
    with offline():
        resources.fingerprint(name)
        model = resources.model(name)
    import llama_cpp

    device = "GPU" if llama_cpp.llama_supports_gpu_offload() else "CPU"
    return f"loads, with a context of {model.context:,} tokens, on the {device}"


def _encoder(encoder: Embedder | Entailer | Reranker) -> str:
    encoder.pull()
    return "on disk"


def _corpus(resources: Resources, settings: Settings, path: Path) -> str:
    resources.fingerprint(f"{CORPUS}{path}")
    return "readable"


def _source(resources: Resources, settings: Settings, name: str) -> str:
    papers = resources.source(name).search(Query("electron", 1))
    return f"{len(papers)} found"
