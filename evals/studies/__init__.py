"""The paper's experiments. To add one, declare a Study in a module of its own and list it here."""

from collections.abc import Mapping

import pandas as pd

from ...tools.errors import InputError
from . import agency, answers, axes, cot, cross_model, difficulty, follow_on, knowledge, merging, placebo, probe, scale
from .base import Study

_MODULES = (difficulty, scale, placebo, knowledge, cot, cross_model, merging, answers, axes, follow_on, probe, agency)
STUDIES: dict[str, Study] = {module.STUDY.name: module.STUDY for module in _MODULES}


def find(name: str) -> Study:
    if name not in STUDIES:
        raise InputError(f"No study is named {name!r}. Choose one of: {', '.join(STUDIES)}.")
    return STUDIES[name]


def catalogue(pairs: str, given: Mapping[str, object]) -> pd.DataFrame:
    """Each study with its cost on these pairs and models."""
    lines = []
    loaded = None
    for study in STUDIES.values():
        setup = study.set_up(pairs, given)
        loaded = loaded or setup.pairs  # the file is read once
        setup.pairs = loaded
        cost = study.estimate(setup)
        lines.append(
            {
                "study": study.name,
                "paper": study.paper,
                "calls": cost.calls,
                "minutes": max(round(cost.seconds / 60), 1),
                "what": study.question,
            }
        )
    return pd.DataFrame(lines)
