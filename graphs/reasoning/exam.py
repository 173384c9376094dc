"""The short test that a model takes once, so that it counts for what it showed.

Its pairs are model-written, and none is in any set on which we report. Half are the same invention.
"""

import json
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean, pvariance

from ...tools.checker.reader import read_words
from ...tools.models.base import Json, Request
from ..context.models import Models
from ..context.run import RunContext
from ..schema.events import Measured
from ..schema.records import Role
from ..schema.skill import Planning, Skill
from .leaning import on_point
from .points import MOST_POINTS, is_narrow

log = logging.getLogger(__name__)

_PAIRS = Path(__file__).with_name("exam.jsonl")
_LUCK = 0.67  # a coin is right on more than this share of 24 pairs once in 30 tries
_MASTERY = 0.91
_STEEPEST = 3.0
_TOKENS = 24
_SCHEMA: Json = {
    "type": "object",
    "properties": {"p_same": {"type": "number"}},
    "required": ["p_same"],
    "additionalProperties": False,
}
_PROBABILITY = re.compile(r"p_same\W{1,6}([01](?:\.\d+)?)")


@dataclass(frozen=True)
class Item:
    a: str
    b: str
    same: bool


def skill_of(role: Role, run: RunContext) -> Skill:
    """As it was measured before, or else by the test. The user is told of a model that shows no skill."""
    name = run.models.name(role)
    if name not in run.skills:
        run.skills[name] = run.started.skills.get(name) or _examined(role, run)
    skill = run.skills[name]
    if skill.trust == 0:
        run.warn(
            f"{name} was right on {skill.right} of {skill.pairs} test pairs, which chance could do, "
            "so its opinions do not count toward the verdict."
        )
    return skill


def examine(models: Models, role: Role, planning: Planning, items: Sequence[Item]) -> Skill:
    """A model that calls tools judges each pair whole. One that goes by points compares the phrases that differ."""
    if planning == "tools":
        return _whole_pairs(models, role, items)
    return _phrases(models, role, items)


@cache
def bundled(planning: Planning) -> list[Item]:
    rows = [json.loads(line) for line in _PAIRS.read_text(encoding="utf-8").splitlines()]
    return [Item(row["a"], row["b"], row["label"] == "same") for row in rows if planning in row["for"]]


def examined_once(models: Models, role: Role, planning: Planning, on_measured: Callable[[Skill], None]) -> Skill:
    """By the bundled test, unless the cache has its result."""
    settings = models.resources.settings
    items = bundled(planning)
    key = (models.fingerprint(role), planning, models.prompts.digest)

    def sit() -> Json:
        name = models.name(role)
        log.info("%s has not been measured, so it takes a test of %d short pairs (once) ...", name, len(items))
        skill = examine(models.apart("exam"), role, planning, items)
        on_measured(skill)
        return skill.model_dump()

    with models.resources.loaded.lock((*key, settings.home)):  # the runs of a sweep wait for the first one's test
        return Skill.model_validate(models.cache.get("skill", key, sit, fresh=not settings.cache))


def _examined(role: Role, run: RunContext) -> Skill:
    return examined_once(run.models, role, run.planning(role), lambda skill: run.emit(Measured(skill=skill)))


def _whole_pairs(models: Models, role: Role, items: Sequence[Item]) -> Skill:
    requests = [Request(models.prompts.render("exam", a=item.a, b=item.b), _TOKENS, schema=_SCHEMA) for item in items]
    replies = models.ask(role, "exam", requests) if requests else []
    right = sum(_is_right(reply.text, item) for item, reply in zip(items, replies, strict=True))
    trust = _trust(right, len(items))
    return Skill(model=models.name(role), planning="tools", pairs=len(items), right=right, trust=trust, slope=trust)


def _is_right(reply: str, item: Item) -> bool:
    stated = _PROBABILITY.search(reply)
    p_same = float(stated[1]) if stated else 0.5
    return p_same > 0.5 if item.same else p_same < 0.5


def _phrases(models: Models, role: Role, items: Sequence[Item]) -> Skill:
    """The slope and the centre are those of a linear discriminant between the two classes."""
    leanings: dict[bool, list[float]] = {True: [], False: []}
    for item in items:
        points = read_words(item.a, item.b)["points"]
        if 0 < len(points) <= MOST_POINTS and all(map(is_narrow, points)):
            leanings[item.same].append(min(on_point(models, role, point) for point in points))
    same, different = leanings[True], leanings[False]
    if not (same and different):
        return Skill(model=models.name(role), planning="points", pairs=0, right=0, trust=0)
    centre = (fmean(same) + fmean(different)) / 2
    right = sum(value > centre for value in same) + sum(value < centre for value in different)
    pairs = len(same) + len(different)
    trust = _trust(right, pairs)
    spread = max((pvariance(same) + pvariance(different)) / 2, 1e-6)
    slope = min(max((fmean(same) - fmean(different)) / spread, 0), _STEEPEST) if trust else 0
    return Skill(
        model=models.name(role),
        planning="points",
        pairs=pairs,
        right=right,
        trust=trust,
        slope=round(slope, 3),
        centre=round(centre, 3),
    )


def _trust(right: int, asked: int) -> float:
    if not asked:
        return 0.0
    return round(min(max((right / asked - _LUCK) / (_MASTERY - _LUCK), 0), 1), 3)
