"""What the graph asks of a language model, whichever backend serves it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Literal, Protocol

from pydantic import JsonValue
from typing_extensions import TypedDict

Message = tuple[Literal["system", "user", "assistant"], str]
Json = dict[str, JsonValue]
OnText = Callable[[str], None]

FAIR_SHARE = 0.01  # options that hold less of the probability were not what the model was about to say
_KEYED_ONLY_WHEN_SET = ("tools", "exchanges", "may_talk")


class ToolSpec(TypedDict):
    """A tool as a model is told of it. `parameters` is a JSON schema."""

    name: str
    description: str
    parameters: Json


class Call(TypedDict):
    """A model's call of a tool. If its arguments could not be read, they are empty and `problem` says why."""

    id: str
    name: str
    arguments: Json
    problem: str | None


class Exchange(TypedDict):
    """One turn of a model's, and what came back to it."""

    text: str
    calls: list[Call]
    native: Json | None  # the backend's own form of the turn, which it is given back untouched
    replies: list[str]  # one for each call; after a turn with no call, the user's next message


@dataclass(frozen=True)
class Request:
    """One completion. With `options`, the reply is how likely each is as the first word, and nothing is sampled."""

    messages: tuple[Message, ...]
    max_tokens: int = 1  # of the answer; a backend adds room for thinking
    temperature: float = 0.0
    seed: int = 0
    options: tuple[str, ...] = ()
    schema: Json | None = None  # the reply is JSON of this shape; every backend is told
    grammar: str | None = None  # GBNF; only llama.cpp in process enforces it, so readers must stay tolerant
    prefill: str = ""  # the reply starts with this; a server is not bound to it
    tools: tuple[ToolSpec, ...] = ()
    exchanges: tuple[Exchange, ...] = ()  # the conversation since `messages`
    may_talk: bool = False  # with tools: plain words are a reply too

    def key(self) -> Json:
        """What stands for it in the cache, and in bundles of every format."""
        return {name: value for name, value in asdict(self).items() if value or name not in _KEYED_ONLY_WHEN_SET}


@dataclass(frozen=True)
class Reply:
    text: str
    prompt_tokens: int
    output_tokens: int
    logprobs: dict[str, float] | None = (
        None  # by option; None when the backend gives none, or too little to the options
    )
    cut_off: bool = False
    calls: list[Call] = field(default_factory=list)
    thinking: str = ""
    native: Json | None = None


class LanguageModel(Protocol):
    context: int

    def count_tokens(self, request: Request) -> int:
        """Of its whole prompt: the messages, the tools and the exchanges."""
        ...

    def perplexity(self, text: str) -> float:
        """Raises ModelError where the backend gives no log-probabilities for a prompt."""
        ...

    def complete(self, requests: Sequence[Request], on_text: OnText | None = None) -> list[Reply]:
        """Answer a batch, in order. The same batch gives the same replies, whatever was asked before it.

        `on_text` is given the words of a lone request's answer as they come, but no thinking and no tool call.
        """
        ...
