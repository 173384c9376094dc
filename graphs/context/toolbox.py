"""The tools of one run, each given what it depends on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from langchain_core.tools import BaseTool

from ...tools.checker.reader import Checker
from ...tools.compare import ComparePatents
from ...tools.description import SearchDescription
from ...tools.literature.catalogue import CORPUS, CachedCatalogue, Catalogue
from ...tools.literature.shelf import Retrieval, Shelf
from ...tools.passages import ReadPapers, RetrievePassages
from ...tools.search import Search, search_tool
from ...tools.storage.cache import RunCache
from ...tools.storage.fingerprints import Fingerprints
from .resources import Resources


@dataclass(frozen=True)
class Toolbox:
    """No sentence of the `private` texts leaves the machine. `relay` stands in for the sources on a sweep's worker."""

    resources: Resources
    fingerprints: Fingerprints
    cache: RunCache
    retrieval: Retrieval
    private: Sequence[str] = ()
    descriptions: Mapping[str, str] | None = None  # by the patent's letter
    relay: Catalogue | None = None

    @property
    def corpora(self) -> list[str]:
        return corpus_names(self.resources)

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.resources.embedder, self.resources.entailer, self.cache)

    @cached_property
    def catalogue(self) -> Catalogue:
        before = self.resources.settings.before
        return self.relay or CachedCatalogue(
            self.resources.source, self.cache, self.fingerprints, before, self._encoders
        )

    @cached_property
    def shelf(self) -> Shelf:
        resources = self.resources
        return Shelf(self.catalogue, resources.index, resources.reranker, self.cache, self.fingerprints, self._encoders)

    @property
    def compare_patents(self) -> ComparePatents:
        return ComparePatents(checker=self.checker)

    def search(self, source: str) -> Search:
        return search_tool(source, self.catalogue, self.private)

    @property
    def search_description(self) -> SearchDescription | None:
        if not self.descriptions:
            return None
        return SearchDescription(descriptions=self.descriptions, reranker=self.resources.reranker, cache=self.cache)

    @property
    def read_papers(self) -> ReadPapers:
        return ReadPapers(shelf=self.shelf)

    @property
    def retrieve_passages(self) -> RetrievePassages:
        return RetrievePassages(shelf=self.shelf, retrieval=self.retrieval)

    @property
    def added(self) -> dict[str, BaseTool]:
        """The user's own. Offline, only those that say that they stay on this machine."""
        offline = self.resources.settings.offline
        return {tool.name: tool for tool in self.resources.extensions.tools if stays_local(tool) or not offline}

    @property
    def _encoders(self) -> list[str]:
        return [self.resources.settings.embedder, self.resources.settings.reranker]


def stays_local(tool: BaseTool) -> bool:
    return bool((tool.metadata or {}).get("local"))


def corpus_names(resources: Resources) -> list[str]:
    return [f"{CORPUS}{path}" for path in resources.settings.corpus]


def corpus_pins(resources: Resources) -> dict[str, str]:
    return {name: resources.fingerprint(name) for name in corpus_names(resources)}


def toolbox_for(task: str, resources: Resources) -> Toolbox:
    """For work that is not a run. What it fetches is cached under the name `task`."""
    settings = resources.settings
    fingerprints = Fingerprints(corpus_pins(resources), resources.fingerprint)
    cache = RunCache(resources.cache, task, offline=settings.offline)
    return Toolbox(resources, fingerprints, cache, settings.retrieval or "hybrid")
