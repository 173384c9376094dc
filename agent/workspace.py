"""What a person can do with runs: start, resume, replay, talk about and forget them."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress

from ..graphs.context.recorder import Listener
from ..graphs.context.resources import Resources
from ..graphs.runs.conversation import Chat
from ..graphs.runs.launcher import Launcher
from ..graphs.runs.replay import Influence, WhatIf, fork, influence
from ..graphs.runs.runner import Runner
from ..graphs.schema.events import Event, RunSpec, load_events, result_of
from ..graphs.schema.records import Document
from ..graphs.schema.result import Result
from ..graphs.schema.settings import Settings
from ..tools.checker.types import Side
from ..tools.errors import TellapartError
from ..tools.models.names import server_name
from ..tools.storage.runs import RunStore
from .locks import ExclusiveRunner, holding


class Workspace:
    """Runs are kept in the home, unless another `store` is given, such as a sweep's."""

    def __init__(self, settings: Settings, resources: Resources | None = None, store: RunStore | None = None) -> None:
        self.settings = settings
        self.resources = resources.with_settings(settings) if resources else Resources(settings)
        self._launcher = Launcher(self.resources, store)
        self.store = self._launcher.store

    def replace(self, **changes: object) -> "Workspace":
        """With other settings, and the models that are loaded already."""
        return Workspace(self.settings.replace(**changes), self.resources, self.store)

    @property
    def spec(self) -> RunSpec:
        return self._launcher.spec

    def start(
        self,
        a: str,
        b: str,
        listener: Listener | None = None,
        run: str | None = None,
        documents: Mapping[Side, Document] | None = None,
    ) -> Runner:
        return ExclusiveRunner(self._launcher.new(a, b, listener, run, documents))

    def events(self, name: str) -> list[Event]:
        return load_events(self.store, self.store.resolve(name))

    def finished(self, name: str) -> Result | None:
        result = result_of(self.events(name))
        return result if result and result.status != "failed" else None

    def reopen(self, name: str, listener: Listener | None = None) -> Runner:
        return ExclusiveRunner(self._launcher.reopen(name, listener))

    def replay(self, name: str, what_if: WhatIf | None = None, listener: Listener | None = None) -> Runner:
        started = fork(self.events(name), self.resources, what_if or WhatIf())
        return ExclusiveRunner(self._launcher.open(started, listener))

    def influence(self, name: str) -> list[Influence]:
        return influence(self.events(name), self.resources)

    def chat(self, name: str) -> Chat:
        return Chat(self.events(name), self.resources)

    def forget(self, *names: str) -> list[str]:
        """Remove runs and their replays from the store, the checkpoints, the cache and the memory. Gives their ids.

        If one of them is still going, nothing is removed.
        """
        families = [self.store.family(self.store.resolve(name)) for name in names]
        runs = list(dict.fromkeys(run for family in families for run in family))
        with ExitStack() as locks:
            for run in runs:
                if not result_of(self.events(run)):
                    locks.enter_context(holding(self.settings.home, run))
            self.forget_work(*runs)
            self.store.delete(*runs)
        return runs

    def forget_work(self, *runs: str) -> None:
        """Remove what the home holds for runs, apart from their events."""
        self.resources.cache.forget(*runs)
        self.resources.memory.forget(*runs)
        self.resources.checkpoints.forget(*runs)

    def warm_up(self) -> None:
        """Load the models that a run will need, if they are on disk. A problem is left for the run to report."""
        with suppress(TellapartError):
            on_disk = self.replace(offline=True, chroma_url=None, langsmith=False)
            if self._launcher.strategy.checker:
                on_disk.resources.embedder.pull()
                self.resources.embedder.load()
                on_disk.resources.entailer.pull()
                self.resources.entailer.load()
            for name in on_disk.spec.planning:
                if not server_name(name):
                    on_disk.resources.model(name)
