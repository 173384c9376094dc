"""The language model that takes a chart's unclear rows, and how far it counts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

from ...tools.models.base import Reply, Request
from ...tools.storage.cache import RunCache
from ...tools.storage.fingerprints import Fingerprints
from ..context.models import Models
from ..context.prompts import Prompts
from ..context.resources import Resources
from ..reasoning.exam import examined_once
from ..runs.spec import prepare
from ..schema.events import RunSpec
from ..schema.skill import Planning, Skill

T = TypeVar("T")


class _NoCache(RunCache):
    """Keeps nothing: a chart is not a run, so `forget` could not remove what was cached for it."""

    def get(self, kind: str, key: object, compute: Callable[[], T], **_: object) -> T:
        return compute()


@dataclass(frozen=True)
class Examiner:
    """The model that has the judge's role."""

    models: Models
    spec: RunSpec

    @classmethod
    def of(cls, resources: Resources) -> Self:
        """Raises at once for a model that is unknown or missing."""
        spec = prepare(resources)
        resources = resources.with_settings(resources.settings.replace(model=spec.settings["model"]))
        fingerprints = Fingerprints(spec.pins, resources.fingerprint)
        models = Models(resources, fingerprints, _NoCache(resources.cache, "chart"), Prompts(spec.prompts))
        return cls(models, spec)

    @property
    def name(self) -> str:
        return self.models.name("judge")

    @property
    def planning(self) -> Planning:
        return self.spec.planning[self.name]

    @cached_property
    def skill(self) -> Skill:
        """As it was measured before, or else by the test that it would take before its first run."""
        known = self.spec.skills.get(self.name)
        return known or examined_once(self.models.apart("exam"), "judge", self.planning, on_measured=lambda _: None)

    def ask(self, request: Request) -> Reply:
        return self.models.ask_one("judge", "chart", request)
