"""What each action was worth in each situation, as learned from sweeps. The planner is shown it, and still chooses."""

from collections.abc import Sequence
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
    return read_record(path, Experience) if (path := experience_path(home)).exists() else Experience()


def best_action(lessons: Sequence[Lesson]) -> Action | None:
    """The action that paid best; or to judge, where something was tried often enough and nothing paid."""
    if paying := [lesson for lesson in lessons if lesson.paid]:
        return max(paying, key=lambda lesson: lesson.net).action
    return "judge" if {lesson.paid for lesson in lessons} == {False} else None
