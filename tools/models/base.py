"""What the graph asks of a language model, whichever backend serves it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Message = tuple[Literal["system", "user", "assistant"], str]

_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Request:
    """One completion. With `options`, the reply is how likely each is as the first word, and nothing is sampled."""

    messages: tuple[Message, ...]
    max_tokens: int = 1
    temperature: float = 0.0
    seed: int = 0
    options: tuple[str, ...] = ()
    schema: dict[str, Any] | None = None  # the reply is JSON of this shape; every backend is told
    grammar: str | None = None  # GBNF; only llama.cpp in process enforces it, so readers must stay tolerant
    prefill: str = ""  # the reply starts with this; a server is not bound to it


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int
    output_tokens: int
    logprobs: dict[str, float] | None = None  # by option; None when the backend gives none
    cut_off: bool = False


class LanguageModel(Protocol):
    context: int

    def count_tokens(self, messages: Sequence[Message]) -> int: ...

    def perplexity(self, text: str) -> float:
        """Raises ModelError where the backend gives no log-probabilities for a prompt."""
        ...

    def complete(self, requests: Sequence[Request]) -> list[Reply]:
        """Answer a batch, in order. The same batch gives the same replies, whatever was asked before it."""
        ...


def strip_thinking(text: str) -> str:
    return _THINKING.sub("", text).strip()
