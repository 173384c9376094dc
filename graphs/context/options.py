"""Having a model choose among named options, corrected for the biases of small models.

A small model favours the option that comes first, so each menu is put in two opposite orders. It also favours some
words whatever the case ("yes", or what it saw last), so its leaning on a blank case is subtracted (Zhao et al., 2021,
"Calibrate Before Use"). That correction is capped: a strong model may have good reasons to lean on a blank case.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...tools.models.base import Reply, Request
from ...tools.text import words
from ..schema.records import Role

if TYPE_CHECKING:
    from .run import RunContext

_LARGEST_CORRECTION = 1.5


@dataclass(frozen=True)
class Choice:
    probabilities: dict[str, float]

    @property
    def best(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


def score_options(
    run: "RunContext",
    role: Role,
    prompt: str,
    options: Sequence[str],
    cases: Sequence[Mapping[str, Any]],
    about: Sequence[str | None] = (),
) -> list[Choice | None]:
    """One choice a case, or None where no reply named an option. The blank case has None for every value."""

    def requests(case: Mapping[str, Any]) -> list[Request]:
        menus = (list(options), list(options)[::-1])
        return [Request(run.prompts.render(prompt, options=menu, **case), options=tuple(options)) for menu in menus]

    subjects = [subject for subject in about for _ in range(2)]
    replies = run.ask(role, prompt, [request for case in cases for request in requests(case)], subjects)
    if not all(reply.logprobs for reply in replies):
        return [_from_text(replies[i : i + 2], options) for i in range(0, len(replies), 2)]
    blank = run.ask(role, f"{prompt} (blank case)", requests(dict.fromkeys(cases[0])))
    leaning = _centred(blank, options) if all(reply.logprobs for reply in blank) else np.zeros(len(options))
    correction = leaning.clip(-_LARGEST_CORRECTION, _LARGEST_CORRECTION)
    scores = [_centred(replies[i : i + 2], options) - correction for i in range(0, len(replies), 2)]
    return [_choice(options, np.exp(score - score.max())) for score in scores]


def _centred(replies: Sequence[Reply], options: Sequence[str]) -> np.ndarray:
    mean = np.mean([[(reply.logprobs or {})[option] for option in options] for reply in replies], axis=0)
    return mean - mean.mean()


def _from_text(replies: Sequence[Reply], options: Sequence[str]) -> Choice | None:
    named = [next((word for word in words(reply.text) if word in options), None) for reply in replies]
    counts = np.array([named.count(option) for option in options], float)
    return _choice(options, counts) if counts.any() else None


def _choice(options: Sequence[str], weights: np.ndarray) -> Choice:
    return Choice(dict(zip(options, (weights / weights.sum()).round(4).tolist(), strict=True)))
