"""A GGUF model in this process, on llama.cpp."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...errors import InputError, PromptTooLong
from ..base import FAIR_SHARE, OnText, Reply, Request
from .engine import Engine, Step, Tokens, shared_length
from .generation import Generation, opening
from .template import NO_THOUGHTS, ChatTemplate

_SHORTEST_PREAMBLE = 32
_PERPLEXITY_TOKENS = 512


class LlamaModel:
    """It never thinks, as that would take minutes on a CPU, and it makes at most one call a turn.

    A conversation is always computed turn by turn, and its state is kept. So a later turn costs only what its prompt
    adds, and gives the very reply that it would give from a cold start. Changing the tools changes the whole prompt.
    """

    def __init__(self, path: Path, context: int, threads: int) -> None:
        self.engine = Engine(path, context, threads)
        self.context = self.engine.context
        source = self.engine.chat_template()
        if not source:
            raise InputError(f"{path} has no chat template. Use the instruction-tuned version of that model.")
        special = self.engine.special_tokens()
        bos = self.engine.name(self.engine.bos)
        eos = self.engine.name(self.engine.eos)
        self._template = ChatTemplate(source, bos, eos, special)
        self._lock = threading.Lock()
        self._thoughts = NO_THOUGHTS if "<think>" in special and self._thinks_unasked() else ""

    def count_tokens(self, request: Request) -> int:
        return len(self.prompt_tokens(request))

    def prompt_tokens(self, request: Request) -> Tokens:
        start = opening(request, self._template.call_syntax) or self._template.defuse(request.prefill)
        return self._tokenize(self._template.render(request) + self._thoughts + start)

    def complete(self, requests: Sequence[Request], on_text: OnText | None = None) -> list[Reply]:
        prompts = [self.prompt_tokens(request) for request in requests]
        listener = on_text if len(requests) == 1 else None
        replies = []
        with self._lock:
            for wave in self._waves(requests, prompts):
                replies += self._run([requests[i] for i in wave], [prompts[i] for i in wave], listener)
        return replies

    def perplexity(self, text: str) -> float:
        """Of the first 512 tokens, after the first."""
        tokens = self._tokenize(self._template.defuse(text))[: min(_PERPLEXITY_TOKENS, self.context)]
        with self._lock:
            rows = self.engine.read(tokens[:-1])
        losses = [-_log_softmax(row)[token] for row, token in zip(rows, tokens[1:], strict=True)]
        return float(np.exp(np.mean(losses))) if losses else 1.0

    def _tokenize(self, text: str) -> Tokens:
        tokens = self.engine.tokenize(text)
        if self.engine.needs_bos and tokens[:1] != (self.engine.bos,):
            return (self.engine.bos, *tokens)
        return tokens

    def _thinks_unasked(self) -> bool:
        """Whether it opens a thought by itself, though its template neither opens nor closes one."""
        prompt = self._template.render(Request((("user", "Is ice cold?"),)))
        if prompt.rstrip().endswith("</think>"):
            return False
        (logits,) = self.engine.start([self._tokenize(prompt)])
        return self.engine.name(int(logits.argmax())) == "<think>"

    def _waves(self, requests: Sequence[Request], prompts: Sequence[Tokens]) -> Iterator[list[int]]:
        """Runs of requests that fit the context together, counting a shared prefix once."""
        wave: list[int] = []
        used = 0
        for i, (request, prompt) in enumerate(zip(requests, prompts, strict=True)):
            whole = len(prompt) + request.max_tokens
            if whole > self.context:
                raise PromptTooLong(
                    f"A prompt needs {whole:,} tokens and the model's context holds {self.context:,}. "
                    "Shorten the texts, or raise --context if the model allows it."
                )
            shared = max((shared_length([prompt, prompts[j]]) for j in wave), default=0)
            used += whole - shared
            if wave and (used > self.context or len(wave) == self.engine.width):
                yield wave
                wave = []
                used = whole
            wave.append(i)
        if wave:
            yield wave

    def _run(self, requests: Sequence[Request], prompts: Sequence[Tokens], on_text: OnText | None) -> list[Reply]:
        self.engine.reserve(sum(map(len, prompts)) + sum(request.max_tokens for request in requests))
        logits = self.engine.start(prompts, self._stages(requests[0], prompts))
        syntax = self._template.call_syntax
        generations = {
            i: Generation(self.engine, request, len(prompts[i]), syntax, on_text)
            for i, request in enumerate(requests)
            if not request.options
        }
        self._generate(generations, {i: logits[i] for i in generations})
        return [
            self._score(request, len(prompts[i]), logits[i]) if request.options else generations[i].finish()
            for i, request in enumerate(requests)
        ]

    def _stages(self, request: Request, prompts: Sequence[Tokens]) -> list[Tokens]:
        """The start of all the prompts, cut where later prompts are likely to go on: the preamble, then each turn."""
        texts = [self._template.preamble(request)]
        if request.tools or request.exchanges:
            texts += self._template.histories(request)
        before_last_token = [prompt[:-1] for prompt in prompts]
        stages = []
        start = 0
        for text in texts:
            end = shared_length([self._tokenize(text), *before_last_token])
            if end > start and end >= _SHORTEST_PREAMBLE:
                stages.append(prompts[0][start:end])
                start = end
        return stages

    def _generate(self, generations: dict[int, Generation], logits: dict[int, np.ndarray]) -> None:
        """Advance all the sequences together, until each has ended."""
        while logits:
            steps = []
            for sequence, row in logits.items():
                token = generations[sequence].step(row)
                if token is not None:
                    steps.append(Step(sequence, generations[sequence].position, token))
            logits = dict(zip([step.sequence for step in steps], self.engine.advance(steps), strict=True))

    def _score(self, request: Request, prompt_tokens: int, logits: np.ndarray) -> Reply:
        """Each option's log-probability as the first token, in lower case or capitalised."""
        logprobs = _log_softmax(logits)
        lead = " " if request.prefill else ""
        scores = {}
        for option in request.options:
            firsts = {self.engine.tokenize(lead + spelling)[0] for spelling in (option, option.capitalize())}
            scores[option] = float(np.logaddexp.reduce(logprobs[sorted(firsts)]))
        if np.exp(list(scores.values())).sum() < FAIR_SHARE:
            return Reply("", prompt_tokens, 1)
        return Reply(max(scores, key=scores.__getitem__), prompt_tokens, 1, scores)


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    shifted = logits.astype(float) - logits.max()
    return shifted - np.log(np.exp(shifted).sum())
