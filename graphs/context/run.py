"""One run's context, which every node and policy is handed."""

import math
from dataclasses import dataclass, field
from functools import cached_property

from ...tools.checker.calibration import Calibration
from ...tools.checker.reader import read_words
from ...tools.checker.types import Reading, Side
from ...tools.literature.catalogue import Catalogue
from ...tools.models.base import OnText
from ...tools.models.time_limit import OutOfTime, time_limit
from ...tools.storage.cache import RunCache
from ...tools.storage.fingerprints import Fingerprints
from ..schema.events import Event, Started
from ..schema.records import Role
from ..schema.settings import Settings
from ..schema.skill import Planning, Skill
from ..schema.state import Update
from .models import Models
from .prompts import Prompts
from .recorder import Recorder
from .resources import Resources
from .strategy import Strategy
from .toolbox import Toolbox

_LEAST_READING_SECONDS = 5  # enough for abstracts and claims, so that they are read however small the budget


@dataclass
class RunContext:
    """A conversation about a finished run starts from what that run had `learned`, and streams to `on_text`."""

    started: Started
    strategy: Strategy
    resources: Resources  # bound to the run's own settings
    recorder: Recorder
    relay: Catalogue | None = None
    learned: Update = field(default_factory=Update)
    on_text: OnText | None = None
    skills: dict[str, Skill] = field(default_factory=dict)  # of the models that have been looked up, by name

    @property
    def id(self) -> str:
        return self.started.run

    @property
    def settings(self) -> Settings:
        return self.resources.settings

    @property
    def texts(self) -> dict[Side, str]:
        return {"a": self.started.a, "b": self.started.b}

    @property
    def remembers(self) -> bool:
        return self.settings.memory and not self.strategy.paper

    @cached_property
    def cache(self) -> RunCache:
        return RunCache(self.resources.cache, self.id, self.started.parent, self.settings.offline)

    @cached_property
    def models(self) -> Models:
        prompts = Prompts(self.started.prompts)
        return Models(self.resources, self._fingerprints, self.cache, prompts, self.emit, self.started.imported)

    @cached_property
    def tools(self) -> Toolbox:
        documents = self.started.documents.items()
        descriptions = {side.upper(): text for side, document in documents if (text := document.get("description"))}
        private = [*self.texts.values(), *descriptions.values()]
        retrieval = self.strategy.retrieval
        return Toolbox(self.resources, self._fingerprints, self.cache, retrieval, private, descriptions, self.relay)

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.model_validate(self.started.calibration)

    @cached_property
    def reading(self) -> Reading:
        """The two texts side by side: as the checker reads them, or by their words alone in a strategy without it."""
        if not self.strategy.checker:
            return read_words(self.started.a, self.started.b)
        seconds = max(self.settings.max_seconds, _LEAST_READING_SECONDS) if self.started.timed else math.inf
        try:
            with time_limit(seconds):
                return self.tools.compare_patents.use(a=self.started.a, b=self.started.b)
        except OutOfTime:
            self.warn("The checker ran out of time. Raise --max-seconds, or compare shorter texts.", degraded=True)
            return read_words(self.started.a, self.started.b)

    def planning(self, role: Role) -> Planning:
        name = self.settings.model_for(role)
        return self.started.planning.get(name) or self.resources.planning(name)

    def seed(self, *content: object) -> int:
        return self.models.seed(*content)

    def emit(self, event: Event) -> None:
        self.recorder.emit(event)

    def warn(self, text: str, *, degraded: bool = False) -> None:
        self.recorder.warn(text, degraded=degraded)

    @property
    def _fingerprints(self) -> Fingerprints:
        return Fingerprints(self.started.pins, self.resources.fingerprint)
