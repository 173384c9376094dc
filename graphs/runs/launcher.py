"""From settings and two texts, or from a stored start event, to the context of a run."""

from collections.abc import Mapping

from ...tools.checker.types import Side
from ...tools.errors import InputError
from ...tools.storage.fingerprints import agree
from ...tools.storage.runs import RunStore
from ..context.recorder import Listener, Recorder
from ..context.resources import Resources
from ..context.run import RunContext
from ..paper.arms import ARMS
from ..schema.events import FORMAT, RunSpec, Started, parse_event
from ..schema.records import Document
from ..schema.settings import OFF_WHEN_OFFLINE, Settings
from ..strategies import strategy_for
from .spec import check_fit, checked_patent, prepare, start_event

_AFTER_COMPARING = 2  # the step at which the checker has read the pair
FROM_FORMAT_1 = (
    "This run was made by an earlier tellapart, whose graph was another. It starts again from its texts and steers, "
    "and pays for any call whose prompt has changed."
)


class Launcher:
    """Its runs are kept in `store`, which is the home's unless another is given."""

    def __init__(self, resources: Resources, store: RunStore | None = None) -> None:
        self.resources = resources
        self.settings = resources.settings
        self.strategy = strategy_for(resources.settings, resources.extensions.strategy)
        self._store = store
        self._spec: RunSpec | None = None

    @property
    def store(self) -> RunStore:
        return self._store or self.resources.store

    @property
    def spec(self) -> RunSpec:
        """Made once, and again when a corpus has been edited or a server serves another model."""
        spec = self._spec
        if spec is None or not all(agree(pin, self.resources.fingerprint(name)) for name, pin in spec.pins.items()):
            spec = self._spec = prepare(self.resources)
        return spec

    def new(
        self,
        a: object,
        b: object,
        listener: Listener | None = None,
        run: str | None = None,
        documents: Mapping[Side, Document] | None = None,
    ) -> RunContext:
        checked_patent(a, "Text A")  # before any model is fetched
        checked_patent(b, "Text B")
        context = self.open(start_event(self.spec, a, b, run, documents), listener)
        check_fit(context)
        return context

    def reopen(self, name: str, listener: Listener | None = None) -> RunContext:
        (stored,) = self.store.events(self.store.resolve(name), "started")
        started = parse_event(stored)
        assert isinstance(started, Started)
        return self.open(upgraded(started), listener)

    def open(self, started: Started, listener: Listener | None = None) -> RunContext:
        return open_run(started, self.resources, self.store, listener)


def open_run(
    started: Started, machine: Resources, store: RunStore | None = None, listener: Listener | None = None
) -> RunContext:
    """`machine` supplies the settings that belong to this machine; all others come from the start event."""
    local = machine.settings.of_this_machine()
    offline = bool(started.settings["offline"]) or machine.settings.offline
    if offline:
        local |= OFF_WHEN_OFFLINE
    # A stored run that does not mention memory had none, and must repeat without it.
    settings = Settings.of({"memory": False, **started.settings, **local, "offline": offline})
    if started.imported and ":" in settings.strategy:
        raise InputError(f"This run came in a bundle and would import {settings.strategy}. Name that with --strategy.")
    resources = machine.with_settings(settings)
    strategy = strategy_for(settings, resources.extensions.strategy)
    return RunContext(started, strategy, resources, Recorder(started, store, listener))


def upgraded(started: Started) -> Started:
    """A format-1 run, ready for today's graph. Only the paper's arms still number their steps as they did."""
    if started.format == FORMAT:
        return started
    steers = started.steers
    if started.strategy not in ARMS:
        kept = [steer for steer in steers if steer["kind"] not in ("query", "timeout")]
        steers = [{**steer, "at": min(steer["at"], _AFTER_COMPARING)} for steer in kept]
    return started.model_copy(update={"format": FORMAT, "steers": steers, "notes": [*started.notes, FROM_FORMAT_1]})
