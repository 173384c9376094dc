"""Checking an installation."""

import platform
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from typing import Literal

from ..graphs.settings import Settings
from ..graphs.workbench import CORPUS, ROLES, Workbench
from ..tools.errors import ModelUnavailable, TellapartError
from ..tools.literature.base import Query
from ..tools.llm.base import Request
from ..tools.llm.names import server_name
from ..tools.network import offline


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
    bench = Workbench(settings.home)
    for module, extra in (("llama_cpp", "local"), ("distributed", "cluster"), ("adapters", "specter2")):
        absent = f'not installed; if you need it, run pip install ".[{extra}]" in the checkout'
        findings.append(
            Finding("ok", f"extra {extra}", "installed")
            if find_spec(module)
            else Finding("note", f"extra {extra}", absent)
        )
    with bench.guard(settings):
        for name in dict.fromkeys([*map(settings.model_for, ROLES), *([] if settings.model else ["starter"])]):
            findings.append(_checked(f"model {name}", partial(_model, bench, settings, str(name))))
        with offline():
            for encoder in (bench.embedder(settings), bench.entailer(settings), bench.reranker(settings)):
                findings.append(_checked(encoder.repo, lambda encoder=encoder: encoder.pull() or "on disk"))
        for path in settings.corpus:
            findings.append(
                _checked(f"corpus {path.name}", lambda p=path: bench.identity(settings, f"{CORPUS}{p}") and "readable")
            )
        for name in settings.source:
            if online and not settings.offline:
                findings.append(
                    _checked(
                        name, lambda n=name: f"{len(bench.source(settings, n).search(Query('electron', 1)))} found"
                    )
                )
            else:
                findings.append(Finding("note", name, "not contacted; --online sends one test query"))
    return findings


def _checked(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding("ok", subject, check())
    except ModelUnavailable:
        return Finding("note", subject, "not on disk; `tellapart models pull` gets it")
    except (TellapartError, OSError) as error:
        return Finding("problem", subject, str(error))


def _home(settings: Settings) -> str:
    runs = Workbench(settings.home).store.db.rows("SELECT count(*) FROM runs")[0][0]
    return f"{settings.home}: {runs:,} runs, {shutil.disk_usage(settings.home).free / 2**30:,.1f} GB free"


def _model(bench: Workbench, settings: Settings, name: str) -> str:
    if server_name(name):
        request = Request((("user", "Is water wet? Answer yes or no."),), options=("yes", "no"))
        (reply,) = bench.model(settings, name).complete([request])
        return (
            "answers, with log-probabilities"
            if reply.logprobs
            else "answers, without log-probabilities, so it will vote"
        )
    with offline():
        bench.identity(settings, name)
        model = bench.model(settings, name)
    import llama_cpp

    return (
        f"loads, with a context of {model.context:,} tokens, on the "
        f"{'GPU' if llama_cpp.llama_supports_gpu_offload() else 'CPU'}"
    )
