"""What a person can do with runs: start, resume, replay, talk about and forget them."""

from collections.abc import Mapping
from contextlib import suppress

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
        return Runner(self._launcher.new(a, b, listener, run, documents))

    def events(self, name: str) -> list[Event]:
        return load_events(self.store, self.store.resolve(name))

    def finished(self, name: str) -> Result | None:
        result = result_of(self.events(name))
        return result if result and result.status != "failed" else None

    def reopen(self, name: str, listener: Listener | None = None) -> Runner:
        return Runner(self._launcher.reopen(name, listener))

    def replay(self, name: str, what_if: WhatIf | None = None, listener: Listener | None = None) -> Runner:
        started = fork(self.events(name), self.resources, what_if or WhatIf())
        return Runner(self._launcher.open(started, listener))

    def influence(self, name: str) -> list[Influence]:
        return influence(self.events(name), self.resources)

    def chat(self, name: str) -> Chat:
        return Chat(self.events(name), self.resources)

    def forget(self, name: str) -> list[str]:
        """Remove a run and its replays from the store, the checkpoints, the cache and the memory. Gives their ids."""
        runs = self.store.family(self.store.resolve(name))
        for run in reversed(runs):
            self.resources.cache.forget(run)
            self.resources.memory.forget(run)
            self.resources.checkpoints.forget(run)
            self.store.delete(run)
        return runs

    def warm_up(self) -> None:
        """Load what a run will need. A problem is left for the run to report."""
        strategy = self._launcher.strategy
        with suppress(TellapartError):
            if strategy.checker:
                self.resources.embedder.load()
                self.resources.entailer.load()
            for name in self.spec.planning:
                if not server_name(name):
                    self.resources.model(name)
