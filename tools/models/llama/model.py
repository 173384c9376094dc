"""A GGUF model in this process, on llama.cpp."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...errors import InputError
from ..base import Message, Reply, Request, strip_thinking
from .engine import Engine, Tokens, lib, shared_length
from .sampler import Sampler
from .template import ChatTemplate

_SHORTEST_PREAMBLE = 32


class LlamaModel:
    def __init__(self, path: Path, context: int, threads: int) -> None:
        self.engine = engine = Engine(path, context, threads)
        self.context = engine.context
        if not (source := engine.chat_template()):
            raise InputError(f"{path} has no chat template. Use the instruction-tuned version of that model.")
        self._bos = lib.llama_vocab_bos(engine.vocab)
        eos = engine.name(lib.llama_vocab_eos(engine.vocab))
        self._template = ChatTemplate(source, engine.name(self._bos), eos, engine.special_tokens())
        self._lock = threading.Lock()

    def count_tokens(self, messages: Sequence[Message]) -> int:
        return len(self._tokenize(self._template.render(messages)))

    def prompt_tokens(self, request: Request) -> Tokens:
        return self._tokenize(self._template.render(request.messages) + self._template.defuse(request.prefill))

    def complete(self, requests: Sequence[Request]) -> list[Reply]:
        prompts = [self.prompt_tokens(request) for request in requests]
        replies = []
        with self._lock:
            for wave in self._waves(requests, prompts):
                replies += self._run([requests[i] for i in wave], [prompts[i] for i in wave])
        return replies

    def perplexity(self, text: str) -> float:
        """Of the first 512 tokens, after the first."""
        tokens = self._tokenize(self._template.defuse(text))[: min(512, self.context)]
        with self._lock:
            rows = self.engine.read(tokens[:-1])
        losses = [
            np.log(np.exp(row - row.max()).sum()) + row.max() - row[t] for row, t in zip(rows, tokens[1:], strict=True)
        ]
        return float(np.exp(np.mean(losses))) if losses else 1.0

    def _tokenize(self, text: str) -> Tokens:
        tokens = self.engine.tokenize(text)
        lacks_bos = lib.llama_vocab_get_add_bos(self.engine.vocab) and tokens[:1] != (self._bos,)
        return (self._bos, *tokens) if lacks_bos else tokens

    def _waves(self, requests: Sequence[Request], prompts: Sequence[Tokens]) -> Iterator[list[int]]:
        """Runs of requests that fit the context together, counting a shared prefix once."""
        wave: list[int] = []
        used = 0
        for i, (request, prompt) in enumerate(zip(requests, prompts, strict=True)):
            whole = len(prompt) + request.max_tokens
            if whole > self.context:
                raise InputError(
                    f"A prompt needs {whole:,} tokens and the model's context holds {self.context:,}. "
                    "Shorten the texts, or raise --context if the model allows it."
                )
            extra = whole - max((shared_length([prompt, prompts[j]]) for j in wave), default=0)
            if wave and (used + extra > self.context or len(wave) == self.engine.width):
                yield wave
                wave, used, extra = [], 0, whole
            wave.append(i)
            used += extra
        if wave:
            yield wave

    def _run(self, requests: Sequence[Request], prompts: Sequence[Tokens]) -> list[Reply]:
        preamble = self._tokenize(self._template.preamble(requests[0].messages))
        preamble = preamble[: shared_length([preamble, *(prompt[:-1] for prompt in prompts)])]
        logits = dict(enumerate(self.engine.start(prompts, preamble if len(preamble) >= _SHORTEST_PREAMBLE else ())))
        replies = {i: self._score(r, len(prompts[i]), logits.pop(i)) for i, r in enumerate(requests) if r.options}
        samplers = {i: Sampler(self.engine, requests[i]) for i in logits}
        outputs: dict[int, list[int]] = {i: [] for i in logits}
        while logits:
            steps = []
            for i, row in logits.items():
                token = samplers[i].sample(row)
                ended = lib.llama_vocab_is_eog(self.engine.vocab, token)
                if not ended:
                    outputs[i].append(token)
                if ended or len(outputs[i]) == requests[i].max_tokens:
                    text = requests[i].prefill + b"".join(map(self.engine.piece, outputs[i])).decode(errors="ignore")
                    replies[i] = Reply(strip_thinking(text), len(prompts[i]), len(outputs[i]), cut_off=not ended)
                else:
                    steps.append((i, len(prompts[i]) + len(outputs[i]) - 1, token))
            logits = dict(zip((step[0] for step in steps), self.engine.advance(steps), strict=True))
        return [replies[i] for i in range(len(requests))]

    def _score(self, request: Request, prompt_tokens: int, logits: np.ndarray) -> Reply:
        """Each option's log-probability as the first token, in lower case or capitalised."""
        logprobs = logits.astype(float) - np.logaddexp.reduce(logits.astype(float))
        lead = " " if request.prefill else ""
        scores = {}
        for option in request.options:
            firsts = {self.engine.tokenize(lead + spelling)[0] for spelling in (option, option.capitalize())}
            scores[option] = float(np.logaddexp.reduce(logprobs[sorted(firsts)]))
        return Reply(max(scores, key=scores.__getitem__), prompt_tokens, 1, scores)
