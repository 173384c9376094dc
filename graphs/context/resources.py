"""What runs share: the stores of one home, and the models, encoders, sources and indexes once they are loaded."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from ...tools.storage.cache import Cache
from ...tools.storage.checkpoints import Checkpoints
from ...tools.models.encoders import Embedder, Entailer, Reranker
from ...tools.errors import InputError
from ...tools.retrieval.chroma import Index
from ...tools.literature.base import Source
from ...tools.literature.corpus import Corpus
from ...tools.models.base import LanguageModel
from ...tools.models.names import server_name
from ...tools.models.pool import ModelPool
from ...tools.offline import offline
from ...tools.storage.memory import MemoryStore
from ...tools.plugins import load_plugin
from ...tools.storage.runs import RunStore
from ..schema.records import Role
from ..schema.settings import Settings

T = TypeVar("T")
ROLES: tuple[Role, ...] = ("planner", "questioner", "answerer", "judge")
BUILT_IN_SOURCES = ("arxiv", "scholar")
CORPUS = "corpus:"  # a local source is named by this and its path


class Resources:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.pool = ModelPool()
        self.cache = Cache(home / "cache.sqlite")
        self.exempt: list[str] = []  # servers besides the models' that --offline lets through: a sweep's scheduler
        self._made: dict[tuple, Any] = {}
        self._lock = threading.RLock()

    @cached_property
    def store(self) -> RunStore:
        return RunStore(self.home / "runs.sqlite")

    @cached_property
    def memory(self) -> MemoryStore:
        return MemoryStore(self.home / "memory.sqlite")

    @cached_property
    def checkpointer(self) -> Any:
        return Checkpoints(self.home / "checkpoints.sqlite").saver()

    @contextmanager
    def guard(self, settings: Settings) -> Iterator[None]:
        """Hold what the settings promise about the network."""
        with ExitStack() as stack:
            if settings.langsmith or any("TRACING" in name for name in os.environ if name.startswith("LANG")):
                from langsmith import tracing_context

                stack.enter_context(tracing_context(enabled=settings.langsmith))
            if settings.offline:
                servers = filter(None, (server_name(settings.model_for(role)) for role in ROLES))
                stack.enter_context(offline([*self.exempt, *(server.url for server in servers if server.url)]))
            yield

    def model(self, settings: Settings, name: str) -> LanguageModel:
        s = settings
        return self.pool.load(name, context=s.context, threads=s.threads, timeout=s.timeout, concurrency=s.concurrency)

    def embedder(self, settings: Settings) -> Embedder:
        return _encoder(Embedder, settings.embedder, settings.threads)

    def entailer(self, settings: Settings) -> Entailer:
        return _encoder(Entailer, settings.checker, settings.threads)

    def reranker(self, settings: Settings) -> Reranker:
        return _encoder(Reranker, settings.reranker, settings.threads)

    def index(self, settings: Settings) -> Index:
        return self._once(Index, self.home / "chroma", settings.chroma_url, self.embedder(settings), self.cache)

    def corpus(self, settings: Settings, path: Path) -> Corpus:
        return self._once(Corpus, path, self.embedder(settings), self.reranker(settings), self.cache)

    def identity(self, settings: Settings, name: str) -> str:
        """What pins a model or a corpus."""
        if name.startswith(CORPUS):
            return self.corpus(settings, Path(name.removeprefix(CORPUS))).identity
        return self._once(self.pool.identity, name)

    def source(self, settings: Settings, name: str) -> Source:
        if name.startswith(CORPUS):
            return self.corpus(settings, Path(name.removeprefix(CORPUS)))
        if name not in BUILT_IN_SOURCES:
            return self._once(_plugin_source, name)
        from ...tools.literature import arxiv, scholar

        pace, timeout = settings.source_interval, settings.source_timeout
        papers = self._once(arxiv.Arxiv, settings.arxiv_url, arxiv.INTERVAL if pace is None else pace, timeout)
        if name == "arxiv":
            return papers
        return self._once(
            scholar.Scholar, papers, settings.scholar_url, scholar.INTERVAL if pace is None else pace, timeout
        )

    def _once(self, make: Callable[..., T], *arguments: Any) -> T:
        with self._lock:
            if (key := (make, *arguments)) not in self._made:
                self._made[key] = make(*arguments)
            return self._made[key]


@cache
def _encoder(kind: type, name: str, threads: int | None) -> Any:
    """Encoders hold nothing of a home, so a whole process shares them."""
    return kind(name, threads)


def _plugin_source(name: str) -> Source:
    found = load_plugin("source", "tellapart.sources", name, BUILT_IN_SOURCES)
    if not (hasattr(found, "search") and hasattr(found, "full_text")):
        raise InputError(f"{name} is not a source. It needs the methods search(query) and full_text(paper).")
    return found() if isinstance(found, type) else found
