"""What a language model was measured to be worth."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from ...tools.formats.files import read_record

Planning = Literal["tools", "points"]

SHIPPED = Path(__file__).with_name("skills.json")


class Skill(BaseModel):
    """How a model did on pairs whose answer is known, working as `planning` says.

    `trust` is its share in a verdict: 0 for a model that did no better than chance may, 1 for one that hardly erred.
    `slope` and `centre` turn its leaning between yes and no on one point into log-odds.
    """

    model: str
    planning: Planning
    pairs: int
    right: int
    trust: float = Field(ge=0, le=1)
    slope: float = Field(default=0.0, ge=0)
    centre: float = 0.0


class Skills(BaseModel):
    format: Literal[1] = 1
    models: dict[str, Skill] = {}  # by fingerprint, or by the name of a model that we convert


def skills_path(home: Path) -> Path:
    return home / "skills.json"


def own_skills(home: Path) -> Skills:
    """Those that the user measured with `tellapart calibrate`."""
    path = skills_path(home)
    return read_record(path, Skills) if path.exists() else Skills()


def known_skill(home: Path, name: str, fingerprint: str, planning: Planning) -> Skill | None:
    candidates = [own_skills(home).models.get(fingerprint), read_record(SHIPPED, Skills).models.get(name)]
    return next((skill for skill in candidates if skill and skill.planning == planning), None)
