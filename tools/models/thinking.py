"""Keeping a model's thinking apart from its answer, where both come as one text."""

import re
from collections.abc import Sequence

from .base import OnText

_TAGS = {  # how thinking opens, and how it closes
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "[THINK]": "[/THINK]",
    "<|channel|>analysis<|message|>": "<|channel|>final<|message|>",
}
_OPENING = re.compile("|".join(map(re.escape, _TAGS)))
_CLOSING = re.compile("|".join(map(re.escape, _TAGS.values())))


def split_thinking(text: str) -> tuple[str, str]:
    """The thinking and the answer. The opening tag may have been in the prompt, and the closing one may never come."""
    *thoughts, rest = _CLOSING.split(text)
    answer, *unfinished = _OPENING.split(rest)
    thinking = "\n".join(_OPENING.sub("", thought).strip() for thought in [*thoughts, *unfinished])
    return thinking.strip(), answer.strip()


class AnswerStream:
    """Passes on the answer in a growing text. Thinking is left out, and so is all that follows one of `stops`."""

    def __init__(self, on_text: OnText, stops: Sequence[str] = ()) -> None:
        self._on_text = on_text
        self._stops = stops
        self._shown = ""

    def update(self, text: str) -> None:
        """Take the whole text so far."""
        _, answer = split_thinking(text)
        for stop in self._stops:
            answer = answer.partition(stop)[0]
        self.finish(self._without_half_a_tag(answer).rstrip())

    def finish(self, answer: str) -> None:
        """Pass on what is left of the answer."""
        if not answer.startswith(self._shown):  # a closing tag has revealed that what was shown was thinking
            self._shown = ""
        if fresh := answer.removeprefix(self._shown):
            self._on_text(fresh)
        self._shown = answer

    def _without_half_a_tag(self, answer: str) -> str:
        tags = [*_TAGS, *_TAGS.values(), *self._stops]
        halves = [tag[:length] for tag in tags for length in range(1, len(tag)) if answer.endswith(tag[:length])]
        return answer.removesuffix(max(halves, key=len, default=""))
