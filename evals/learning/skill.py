"""Measuring a language model on the user's own pairs, in place of the short test."""

import logging
from collections.abc import Sequence
from random import Random

from ...graphs.context.models import Models
from ...graphs.context.resources import Resources
from ...graphs.reasoning.exam import Item, bundled, examine
from ...graphs.schema.skill import Skill, own_skills, skills_path
from ...tools.formats.files import replacing
from ..datasets.pairs import Pair

log = logging.getLogger(__name__)

FEWEST_PAIRS = 20


def measure_skill(pairs: Sequence[Pair], resources: Resources, limit: int) -> Skill:
    """On up to `limit` pairs, half of them the same, so that always giving one answer shows no skill."""
    shuffled = Random(0).sample(list(pairs), len(pairs))
    same = [Item(pair.a, pair.b, True) for pair in shuffled if pair.label == "same"]
    different = [Item(pair.a, pair.b, False) for pair in shuffled if pair.label != "same"]
    half = min(len(same), len(different), limit // 2)

    models = Models.for_task("calibration", resources, "judge")
    planning = resources.planning(models.name("judge"))
    skill = examine(models, "judge", planning, same[:half] + different[:half])
    if skill.pairs >= FEWEST_PAIRS:
        return skill
    log.warning("Only %d of the pairs suit %s, so it takes the bundled test instead.", skill.pairs, skill.model)
    return examine(models, "judge", planning, bundled(planning))


def save_skill(skill: Skill, resources: Resources) -> None:
    home = resources.settings.home
    skills = own_skills(home)
    skills.models[resources.fingerprint(skill.model)] = skill
    with replacing(skills_path(home)) as partial:
        partial.write_text(skills.model_dump_json(indent=2), encoding="utf-8")
