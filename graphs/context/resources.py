"""The stores, models, encoders, sources and indexes that some settings name. `--offline` is enforced here."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Self, TypeVar, cast

from langchain_core.tools import BaseTool

from ...tools.errors import InputError, SourceOffline
from ...tools.literature.base import Source
from ...tools.literature.catalogue import CORPUS, is_local
from ...tools.literature.corpus import Corpus
from ...tools.models import pool
from ...tools.models.base import LanguageModel
from ...tools.models.encoders import Embedder, Entailer, Reranker
from ...tools.models.hub import gguf_parts
from ...tools.models.names import server_name
from ...tools.models.weights import model_file
from ...tools.offline import offline
from ...tools.plugins import load_plugin
from ...tools.retrieval.chroma import Index
from ...tools.storage.cache import Cache
from ...tools.storage.checkpoints import Checkpoints
from ...tools.storage.database import Closable
from ...tools.storage.memory import MemoryStore
from ...tools.storage.runs import RunStore
from ...tools.text import digest
from ..schema.records import ROLES
from ..schema.settings import Settings
from ..schema.skill import Planning
from .strategy import Strategy

T = TypeVar("T")
BUILT_IN_SOURCES = ("arxiv", "scholar")
_SMALL_MODEL_BYTES = 1.6e9  # a model of under about 3 billion parameters cannot plan with tools


@dataclass(frozen=True)
class Extensions:
    """What a program hands over as objects, where settings can only give names."""

    models: Mapping[str, LanguageModel] = field(default_factory=dict)  # by the name that stands for each
    tools: Sequence[BaseTool] = ()
    strategy: Strategy | None = None


class Loaded:
    """Things that are costly to make, each made once."""

    def __init__(self) -> None:
        self._made: dict[Hashable, object] = {}
        self._locks: dict[Hashable, threading.Lock] = {}  # one for each thing, so that a slow load holds up no other

    def lock(self, key: Hashable) -> threading.Lock:
        return self._locks.setdefault(key, threading.Lock())

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        with self.lock(key):
            if key not in self._made:
                self._made[key] = make()
            return cast(T, self._made[key])

    def close(self) -> None:
        while self._made:
            _, thing = self._made.popitem()
            if isinstance(thing, Closable):
                thing.close()


@dataclass(frozen=True)
class Resources:
    """`exempt` lists the servers, besides the models', that `--offline` lets through, such as a sweep's scheduler."""

    settings: Settings
    extensions: Extensions = field(default_factory=Extensions)
    exempt: Sequence[str] = ()
    loaded: Loaded = field(default_factory=Loaded)

    def with_settings(self, settings: Settings) -> Self:
        """What is loaded already is shared."""
        return replace(self, settings=settings)

    def close(self) -> None:
        self.loaded.close()

    @property
    def store(self) -> RunStore:
        return self._stored(RunStore, "runs.sqlite")

    @property
    def cache(self) -> Cache:
        return self._stored(Cache, "cache.sqlite")

    @property
    def memory(self) -> MemoryStore:
        return self._stored(MemoryStore, "memory.sqlite")

    @property
    def checkpoints(self) -> Checkpoints:
        return self._stored(Checkpoints, "checkpoints.sqlite")

    @property
    def embedder(self) -> Embedder:
        return self._once(Embedder, self.settings.embedder, self.settings.threads, self.settings.offline)

    @property
    def entailer(self) -> Entailer:
        return self._once(Entailer, self.settings.checker, self.settings.threads, self.settings.offline)

    @property
    def reranker(self) -> Reranker:
        return self._once(Reranker, self.settings.reranker, self.settings.threads, self.settings.offline)

    @property
    def index(self) -> Index:
        return self._once(Index, self.settings.home / "chroma", self.settings.chroma_url, self.embedder, self.cache)

    def model(self, name: str) -> LanguageModel:
        settings = self.settings
        if name in self.extensions.models:
            return self.extensions.models[name]
        if server := server_name(name):
            limits = (settings.context, settings.timeout, settings.concurrency)
            key = (server, *limits, digest(settings.model_options))
            return self.loaded.once(key, lambda: pool.connect(server, *limits, settings.model_options))
        path = model_file(name, offline=settings.offline)
        return self._once(pool.load_local, path, settings.context, settings.threads)

    def planning(self, name: str) -> Planning:
        """How a model works: as the settings say, or else as suits its size."""
        if self.settings.planning:
            return self.settings.planning
        if name in self.extensions.models or server_name(name):
            return "tools"
        first = model_file(name, offline=self.settings.offline)
        size = sum(first.with_name(part).stat().st_size for part in gguf_parts(first.name))
        return "points" if size < _SMALL_MODEL_BYTES else "tools"

    def fingerprint(self, name: str) -> str:
        """What pins a model or a corpus."""
        if name in self.extensions.models:
            return name
        if is_local(name):
            return self.corpus(Path(name.removeprefix(CORPUS))).identity
        options = self.settings.model_options
        measure = partial(pool.model_fingerprint, name, offline=self.settings.offline, options=options)
        first = self.loaded.once((name, digest(options)), measure)
        return measure() if pool.can_change(first) else first

    def corpus(self, path: Path) -> Corpus:
        return self._once(Corpus, path, self.embedder, self.reranker, self.cache)

    def source(self, name: str) -> Source:
        if is_local(name):
            return self.corpus(Path(name.removeprefix(CORPUS)))
        if self.settings.offline:
            raise SourceOffline(f"--offline forbids searching {name}. Drop it, or name local papers with --corpus.")
        return self._built_in_source(name) if name in BUILT_IN_SOURCES else self.plugin_source(name)

    def plugin_source(self, name: str) -> Source:
        return self._once(_plugin_source, name)

    @contextmanager
    def network_policy(self) -> Iterator[None]:
        """Hold code that is not ours, such as plug-ins and LangSmith, to what the settings promise."""
        settings = self.settings
        with ExitStack() as stack:
            if settings.langsmith or _environment_mentions_tracing():
                from langsmith import tracing_context

                stack.enter_context(tracing_context(enabled=settings.langsmith))
            if settings.offline:
                servers = [server_name(settings.model_for(role)) for role in ROLES]
                addresses = [server.url for server in servers if server and server.url]
                stack.enter_context(offline([*self.exempt, *addresses]))
            yield

    def _built_in_source(self, name: str) -> Source:
        from ...tools.literature import arxiv, scholar  # their clients take a second to import

        settings = self.settings
        pace = settings.source_interval
        arxiv_pace = arxiv.INTERVAL if pace is None else pace
        papers = self._once(arxiv.Arxiv, settings.arxiv_url, arxiv_pace, settings.source_timeout)
        if name == "arxiv":
            return papers
        scholar_pace = scholar.INTERVAL if pace is None else pace
        return self._once(scholar.Scholar, papers, settings.scholar_url, scholar_pace, settings.source_timeout)

    def _stored(self, kind: Callable[[Path], T], name: str) -> T:
        return self._once(kind, self.settings.home / name)

    def _once(self, make: Callable[..., T], *arguments: Hashable) -> T:
        return self.loaded.once((make, *arguments), lambda: make(*arguments))


def _environment_mentions_tracing() -> bool:
    """As LANGSMITH_TRACING and LANGCHAIN_TRACING_V2 do, which would switch it on whatever the settings say."""
    return any(name.startswith("LANG") and "TRACING" in name for name in os.environ)


def _plugin_source(name: str) -> Source:
    found = load_plugin("source", "tellapart.sources", name, BUILT_IN_SOURCES)
    if not (hasattr(found, "search") and hasattr(found, "full_text")):
        raise InputError(f"{name} is not a source. It needs the methods search(query) and full_text(paper).")
    return found() if isinstance(found, type) else found
