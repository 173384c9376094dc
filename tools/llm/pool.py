"""Models by name: each is loaded once, and only when a call is not in the cache."""

import logging
import os
import threading
from importlib.util import find_spec
from pathlib import Path

from ..errors import missing_extra
from .base import LanguageModel
from .files import fingerprint, model_file
from .names import server_name

log = logging.getLogger(__name__)


def default_threads() -> int:
    """The usable cores. Past four, half are assumed to be hyper-threads or efficiency cores, which slow llama.cpp."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if cores <= 4 else max(4, cores // 2)


class ModelPool:
    def __init__(self) -> None:
        self._loaded: dict[tuple, LanguageModel] = {}
        self._lock = threading.Lock()

    def identity(self, name: str) -> str:
        """What a cache key and a manifest pin: a file's hash, or a server's model and address."""
        if server := server_name(name):
            return f"{server.provider}:{server.model}@{server.url}"
        return f"sha256:{fingerprint(model_file(name))}"

    def load(self, name: str, *, context: int, threads: int | None, timeout: float, concurrency: int) -> LanguageModel:
        server = server_name(name)
        key = (server, context, timeout, concurrency) if server else (name, context, threads)
        with self._lock:
            if key not in self._loaded:
                if server:
                    from .chat import ChatModel

                    self._loaded[key] = ChatModel(server, context, timeout, concurrency)
                else:
                    self._loaded[key] = _load_local(model_file(name), context, threads or default_threads())
            return self._loaded[key]


def _load_local(path: Path, context: int, threads: int) -> LanguageModel:
    if find_spec("llama_cpp") is None:
        raise missing_extra("A local model", "local")
    from .llama import LlamaModel

    log.info("Loading %s ...", path.name)
    return LlamaModel(path, context, threads)
