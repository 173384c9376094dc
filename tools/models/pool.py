"""From a language model's name to the model, and to what stands for it in the cache."""

import logging
import os
from importlib.util import find_spec
from pathlib import Path

from ..errors import InputError
from ..storage.fingerprints import SERVING
from ..text import digest
from .base import Json, LanguageModel
from .names import ServerName, server_name
from .served import served_model
from .weights import fingerprint, model_file

log = logging.getLogger(__name__)


def default_threads() -> int:
    """The usable cores. Past four, half are assumed to be hyper-threads or efficiency cores, which slow llama.cpp."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if cores <= 4 else max(4, cores // 2)


def model_fingerprint(name: str, *, offline: bool, options: Json | None = None) -> str:
    """A file's hash. Or a server's model and address, the user's options, and what the server says that it serves."""
    server = server_name(name)
    if not server:
        return f"sha256:{fingerprint(model_file(name, offline=offline))}"
    found = f"{server.provider}:{server.model}@{server.url if server.openai_protocol else server.explicit_url}"
    if options:
        found += f" with {digest(options)[:12]}"
    if served := served_model(server):
        found += SERVING + served
    return found


def can_change(found: str) -> bool:
    """Whether a fingerprint is worth measuring again: its server can be given another model, and would say so."""
    return SERVING in found


def load_local(path: Path, context: int, threads: int | None) -> LanguageModel:
    if find_spec("llama_cpp") is None:
        raise InputError(
            "A local model needs llama.cpp. Run `pip install llama-cpp-python==0.3.38`, which needs a C++ compiler. "
            "Or use a model server, such as --model ollama:qwen3:4b-instruct."
        )
    from .llama.model import LlamaModel

    log.info("Loading %s ...", path.name)
    return LlamaModel(path, context, threads or default_threads())


def connect(
    name: ServerName, context: int, timeout: float, concurrency: int, options: Json | None = None
) -> LanguageModel:
    from . import server  # LangChain's clients take a second to import

    return server.connect(name, context, timeout, concurrency, options)
