"""What a person can do with runs. The API, the command line and the REPL are thin layers over this."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..graphs.schema.events import Event, Started, load_events, of_kind, result_of
from ..graphs.runs.followup import FollowUp, follow_up
from ..graphs.runs.replay import Influence, evidence_of, fork
from ..graphs.schema.result import Result
from ..graphs.context.run import Listener, RunContext
from ..graphs.runs.runner import Runner
from ..graphs.schema.settings import Settings
from ..graphs.runs.spec import checked_text, prepare, with_texts
from ..graphs.strategies import strategy_for
from ..graphs.context.resources import Resources
from ..tools.errors import TellapartError
from ..tools.models.names import server_name
from ..tools.storage.runs import RunStore


class Workspace:
    def __init__(self, settings: Settings, resources: Resources | None = None, store: RunStore | None = None) -> None:
        strategy_for(settings)
        self.settings = settings
        self.resources = resources or Resources(settings.home)
        self.store = store or self.resources.store
        self._template: Started | None = None

    def replace(self, **changes: Any) -> "Workspace":
        """With other settings, and the models that are loaded already."""
        return Workspace(self.settings.replace(**changes), self.resources, self.store)

    @property
    def template(self) -> Started:
        self._template = self._template or prepare(self.settings, self.resources)
        return self._template

    def start(self, a: str, b: str, listener: Listener | None = None, run: str | None = None) -> Runner:
        a, b = checked_text(a, "Text A"), checked_text(b, "Text B")  # before any model is fetched
        return self._runner(with_texts(self.template, a, b, run), listener)

    def events(self, name: str) -> list[Event]:
        return load_events(self.store, self.store.resolve(name))

    def finished(self, name: str) -> Result | None:
        result = result_of(self.events(name))
        return result if result and result.status != "failed" else None

    def reopen(self, name: str, listener: Listener | None = None) -> Runner:
        return self._runner(of_kind(self.events(name), Started)[0], listener)

    def replay(
        self,
        name: str,
        without: Sequence[str] = (),
        answers: Mapping[str, str] | None = None,
        changes: Mapping[str, Any] | None = None,
        question: str | None = None,
        listener: Listener | None = None,
    ) -> Runner:
        started = fork(self.events(name), self.settings, self.resources, without, answers, changes, question)
        return self._runner(started, listener)

    def influence(self, name: str) -> list[Influence]:
        """Judge again with each piece of evidence left out.

        The forks are not stored; what they compute is the run's.
        """
        events, found = self.events(name), []
        fork(events, self.settings, self.resources)  # refuses a run with no verdict
        original: Any = result_of(events)
        for evidence, text in evidence_of(events).items():
            started = fork(events, self.settings, self.resources, [evidence]).model_copy(update={"run": original.run})
            result: Any = Runner(RunContext(started, self.settings, self.resources)).advance()
            shift = None if result.p_same is None else round(original.p_same - result.p_same, 4)
            found.append(Influence(evidence, text, result.p_same, result.verdict, shift))
        return found

    def follow_up(self, name: str, question: str) -> FollowUp:
        events = self.events(name)
        offline = self.settings.offline or of_kind(events, Started)[0].settings["offline"]
        template = self.replace(strategy="agent", offline=offline, corpus=(), chroma_url=None).template
        return follow_up(events, checked_text(question, "The question"), RunContext(template, self.settings, self.resources))

    def forget(self, name: str) -> list[str]:
        """Remove a run and its replays from the store, the checkpoints, the cache and the memory. Gives their ids."""
        runs = self.store.family(self.store.resolve(name))
        for run in reversed(runs):
            self.resources.cache.forget(run)
            self.resources.memory.forget(run)
            self.resources.checkpointer.delete_thread(run)
            self.resources.checkpointer.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self.store.delete(run)
        return runs

    def warm_up(self) -> None:
        """Load what a run will need. A problem is left for the run to report."""
        with suppress(TellapartError), self.resources.guard(self.settings):
            settings = self.settings.replace(model=self.template.settings["model"])
            strategy = strategy_for(settings)
            for name in {settings.model_for(role) for role in strategy.roles}:
                if not server_name(name):
                    self.resources.model(settings, name)
            if strategy.checker:
                self.resources.embedder(settings).load()
                self.resources.entailer(settings).load()

    def _runner(self, started: Started, listener: Listener | None) -> Runner:
        return Runner(RunContext(started, self.settings, self.resources, self.store, listener))
