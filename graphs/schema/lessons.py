"""What each action was worth in each situation, as learned from sweeps. The planner is shown it, and still chooses."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ...tools.formats.files import read_record
from .records import Action


class Lesson(BaseModel):
    """`gain` is how much further toward the truth p_same went than by judging at once, and `tokens` what that cost."""

    checker: bool
    situation: str
    action: Action
    runs: int
    gain: float
    tokens: int
    net: float  # the gain, less the price of the tokens
    net_low: float | None
    net_high: float | None
    paid: bool | None  # None: too few runs to tell


class Experience(BaseModel):
    format: Literal[1] = 1
    planners: dict[str, list[Lesson]] = {}  # by the model's identity


def experience_path(home: Path) -> Path:
    return home / "experience.json"


def load_experience(home: Path) -> Experience:
    path = experience_path(home)
    return read_record(path, Experience) if path.exists() else Experience()
