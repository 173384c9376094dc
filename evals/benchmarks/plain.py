"""The baseline of speed: the paper's recipe as one would first write it, on llama-cpp-python's own chat call."""

from collections.abc import Sequence
from random import Random
from typing import cast

from llama_cpp import ChatCompletionRequestMessage, CreateChatCompletionResponse, Llama

from ...graphs.schema.settings import Settings
from ...tools.errors import InputError
from .base import local_file, threads_of

CHUNK_CHARACTERS = 2500
_OVERLAP = 200
_PASSAGES = 3  # for each answer
_QUESTIONS = 3  # at each level
_LEVELS = ("the basic terms", "how the ideas work together")
_VOTES = 3


class PlainModel:
    """One request at a time, with the library's defaults."""

    def __init__(self, settings: Settings) -> None:
        threads = threads_of(settings)
        self._llama = Llama(
            str(local_file(settings)),
            n_ctx=settings.context,
            n_threads=threads,
            n_threads_batch=threads,
            seed=0,
            verbose=False,
        )
        self.calls = 0
        self.prompt_tokens = 0
        self.output_tokens = 0

    def say(self, prompt: str, max_tokens: int) -> str:
        return self._chat([("user", prompt)], max_tokens)

    def write_exactly(self, messages: Sequence[tuple[str, str]], tokens: int) -> None:
        self._chat(messages, max(tokens, 1), logit_bias={self._llama.token_eos(): -100})

    def _chat(
        self, messages: Sequence[tuple[str, str]], max_tokens: int, logit_bias: dict[int, float] | None = None
    ) -> str:
        turns = [cast(ChatCompletionRequestMessage, {"role": role, "content": text}) for role, text in messages]
        reply = self._llama.create_chat_completion(turns, max_tokens=max_tokens, temperature=0.7, logit_bias=logit_bias)
        reply = cast(CreateChatCompletionResponse, reply)
        self.calls += 1
        self.prompt_tokens += reply["usage"]["prompt_tokens"]
        self.output_tokens += reply["usage"]["completion_tokens"]
        return reply["choices"][0]["message"]["content"] or ""


class PlainRecipe:
    """Passages are picked at random, so the recipe pays nothing for its searches or its index."""

    def __init__(self, model: PlainModel, papers: Sequence[str]) -> None:
        self._model = model
        self._random = Random(0)
        self._chunks = [
            paper[start : start + CHUNK_CHARACTERS]
            for paper in papers
            for start in range(0, len(paper) - CHUNK_CHARACTERS, CHUNK_CHARACTERS - _OVERLAP)
        ]
        if len(self._chunks) < _PASSAGES:
            raise InputError("The plain recipe reads whole papers. Name a --corpus of full texts, or none.")

    def judge(self, a: str, b: str) -> list[str]:
        prompt = (
            f"Patent 1: {self._studied(a)}\n\nPatent 2: {self._studied(b)}\n\n"
            "Are they the same patent? Reply with a label (1 yes, 0 no) and a confidence from 0 to 10."
        )
        return [self._model.say(prompt, 24) for _ in range(_VOTES)]

    def _studied(self, patent: str) -> str:
        notes = [patent]
        for level in _LEVELS:
            for question in self._questions(patent, level):
                passages = "\n\n".join(self._random.sample(self._chunks, _PASSAGES))
                answer = self._model.say(f"{passages}\n\nAnswer briefly, using the passages: {question}", 80)
                notes.append(f"Q: {question}\nA: {answer}")
        return "\n".join(notes)

    def _questions(self, patent: str, level: str) -> list[str]:
        reply = self._model.say(f"Patent: {patent}\n\nWrite three background questions on {level}, one per line.", 96)
        written = [line for line in reply.splitlines() if line.strip()] or [patent[:100]]
        return (written * _QUESTIONS)[:_QUESTIONS]
