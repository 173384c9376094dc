"""One reply of a llama.cpp model, as it is written token by token."""

import numpy as np

from ..base import OnText, Reply, Request
from ..calls import CUT_OFF, CallSyntax, bad_call, new_call_id
from ..thinking import AnswerStream, split_thinking
from .engine import Engine
from .grammar import call_grammar, reply_grammar
from .sampler import Sampler


def opening(request: Request, syntax: CallSyntax) -> str:
    """The start of a call, where nothing else may come: put in the prompt, it costs no steps of decoding."""
    return syntax.opening if request.tools and not request.may_talk else ""


class Generation:
    def __init__(
        self, engine: Engine, request: Request, prompt_tokens: int, syntax: CallSyntax, on_text: OnText | None
    ) -> None:
        self._engine = engine
        self._request = request
        self._prompt_tokens = prompt_tokens
        self._syntax = syntax
        grammar = call_grammar(request, syntax) if request.tools else reply_grammar(request)
        self._sampler = Sampler(engine, request.temperature, request.seed, grammar)
        self._stream = AnswerStream(on_text, [syntax.opening] if request.tools else []) if on_text else None
        self._pieces: list[bytes] = []
        self._ended = False

    @property
    def position(self) -> int:
        """Of its latest token."""
        return self._prompt_tokens + len(self._pieces) - 1

    def step(self, logits: np.ndarray) -> int | None:
        """Add a token. Gives it back if the reply goes on after it."""
        token = self._sampler.sample(logits)
        self._ended = self._engine.is_end(token)
        if self._ended:
            return None
        self._pieces.append(self._engine.piece(token, control=bool(self._request.tools)))
        if self._stream:
            self._stream.update(self._text())
        return token if len(self._pieces) < self._request.max_tokens else None

    def finish(self) -> Reply:
        thinking, text = split_thinking(self._text())
        calls = []
        if self._request.tools:
            text, calls = self._syntax.read(text, new_call_id(self._request))
        if not self._ended:
            calls = [bad_call(call["id"], call["name"], CUT_OFF) if call["problem"] else call for call in calls]
        if self._stream:
            self._stream.finish(text)
        written = len(self._pieces)
        return Reply(text, self._prompt_tokens, written, cut_off=not self._ended, calls=calls, thinking=thinking)

    def _text(self) -> str:
        start = opening(self._request, self._syntax) or self._request.prefill
        return start + b"".join(self._pieces).decode(errors="ignore")
