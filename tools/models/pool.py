"""Language models by name. Each is loaded once, and only when a call is not in the cache."""

import logging
import os
from importlib.util import find_spec
from pathlib import Path

from ..errors import missing_extra
from .base import Json, LanguageModel
from .names import ServerName, server_name
from .weights import fingerprint, model_file

log = logging.getLogger(__name__)


def default_threads() -> int:
    """The usable cores. Past four, half are assumed to be hyper-threads or efficiency cores, which slow llama.cpp."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if cores <= 4 else max(4, cores // 2)


def model_fingerprint(name: str, *, offline: bool) -> str:
    """What stands for a model in cache keys and manifests: a file's hash, or a server's model and address."""
    if server := server_name(name):
        return f"{server.provider}:{server.model}@{server.url}"
    return f"sha256:{fingerprint(model_file(name, offline=offline))}"


def load_local(path: Path, context: int, threads: int | None) -> LanguageModel:
    if find_spec("llama_cpp") is None:
        raise missing_extra("A local model", "local")
    from .llama.model import LlamaModel

    log.info("Loading %s ...", path.name)
    return LlamaModel(path, context, threads or default_threads())


def connect(
    name: ServerName, context: int, timeout: float, concurrency: int, options: Json | None = None
) -> LanguageModel:
    from . import server  # LangChain's clients take a second to import

    return server.connect(name, context, timeout, concurrency, options)
