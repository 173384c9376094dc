"""A LangChain chat model, usually on a server."""

import math
import os
import random
import re
import threading
import time
from collections.abc import Sequence
from concurrent.futures import wait
from functools import cache
from typing import Any

from langchain_core.runnables.config import ContextThreadPoolExecutor

from ..errors import InputError, ModelError, one_line
from ..text import clean, words
from .base import Message, Reply, Request, strip_thinking
from .names import ServerName

_TRIES = 4
_LONGEST_WAIT = 30.0
_TOP_LOGPROBS = 20
_KEYS = re.compile(r"\b(?:sk|hf)[-_][\w*-]{6,}")


class ChatModel:
    def __init__(self, name: ServerName, context: int, timeout: float, concurrency: int) -> None:
        self.context = context
        self._name = name
        self._slots = threading.BoundedSemaphore(concurrency)
        self._client = _connect(name, timeout)

    def count_tokens(self, messages: Sequence[Message]) -> int:
        """An estimate on the safe side: a server's tokenizer is unknown to us."""
        return sum(len(text.encode()) * 2 // 7 + 6 for _, text in messages)

    def complete(self, requests: Sequence[Request]) -> list[Reply]:
        for request in requests:
            if (needed := self.count_tokens(request.messages) + request.max_tokens) > self.context:
                raise InputError(
                    f"A prompt needs about {needed:,} tokens and --context is {self.context:,}. "
                    "Shorten the texts, or raise --context to the server's window."
                )
        pool = ContextThreadPoolExecutor(max(1, len(requests)))  # a plain thread would forget that tracing is off
        try:
            futures = [pool.submit(self._complete, request) for request in requests]
            while wait(futures, 0.5).not_done:  # a wait without end can miss Ctrl-C
                pass
            return [future.result() for future in futures]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C does not wait for a slow server

    def perplexity(self, text: str) -> float:
        """From the completions route with `echo`, as vLLM serves it."""
        try:
            options = {"model": self._name.model, "prompt": text, "echo": True, "logprobs": 1, "max_tokens": 1}
            logprobs = self._client.root_client.completions.create(**options).choices[0].logprobs.token_logprobs[1:-1]
            return math.exp(-sum(logprobs) / len(logprobs))
        except Exception:
            raise ModelError(
                f"{self._name} gives no log-probabilities for a prompt, which perplexity needs. "
                f"Use a GGUF file or vLLM."
            ) from None

    def _complete(self, request: Request) -> Reply:
        message = self._invoke(request)
        usage = message.usage_metadata or {}
        # Words are a floor for tokens in any tokenizer, so a count far below them means that the server cut the prompt.
        floor = sum(len(text.split()) for _, text in request.messages)
        if 0 < usage.get("input_tokens", 0) < 0.7 * floor:
            raise ModelError(
                f"{self._name} read only {usage['input_tokens']:,} tokens of a {floor:,}-word prompt, so its answer "
                "is not trusted. Raise the server's context window (for Ollama, OLLAMA_CONTEXT_LENGTH)."
            )
        cut_off = message.response_metadata.get("finish_reason") == "length"
        text = strip_thinking(clean(message.text))
        if not text and not cut_off:  # with thinking off, some servers file the answer as reasoning
            text = clean(message.additional_kwargs.get("reasoning_content", "")).strip()
        logprobs = _option_logprobs(message.response_metadata.get("logprobs"), request.options)
        if not text and not logprobs:
            raise ModelError(f"{self._name} gave an empty reply. If it is a thinking model, switch its thinking off.")
        prompt_tokens = usage.get("input_tokens") or self.count_tokens(request.messages)
        return Reply(text, prompt_tokens, usage.get("output_tokens") or len(text.split()), logprobs, cut_off)

    def _invoke(self, request: Request) -> Any:
        attempt = 0
        while True:
            attempt += 1
            try:
                with self._slots:
                    return self._send(request)
            except Exception as error:
                status = getattr(error, "status_code", None)
                busy = status is not None and (status in (408, 409, 429) or status >= 500)
                if attempt >= (_TRIES if busy else 2 if "Connection" in type(error).__name__ else 1):
                    raise ModelError(
                        f"{self._name} failed: {_without_keys(error).rstrip('.')}. "
                        "Check that the server is running, and its address, model name and key."
                    ) from None
                time.sleep(_pause(error, attempt))

    def _send(self, request: Request) -> Any:
        limit = 8 if request.options else request.max_tokens
        if not self._name.openai_protocol:
            return self._client(request.temperature, limit).invoke(list(request.messages))
        extras: dict[str, Any] = {}
        if request.options:
            extras |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        if self._name.provider == "ollama":
            body = {"max_tokens": limit, "reasoning_effort": "none"}
        elif self._name.hosted_by_openai:
            body = {}
        else:
            body = {"max_tokens": limit, "chat_template_kwargs": {"enable_thinking": False}}
        if request.schema:  # in the body, or the client would raise on a reply that it cannot parse
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": request.schema},
            }
        return self._client.invoke(
            list(request.messages),
            temperature=request.temperature,
            seed=request.seed,
            max_tokens=limit,
            extra_body=body,
            **extras,
        )


def _connect(name: ServerName, timeout: float) -> Any:
    if not name.openai_protocol:
        return _other_provider(name, timeout)
    from langchain_openai import ChatOpenAI

    class KeepsReasoning(ChatOpenAI):
        def _create_chat_result(self, response: Any, generation_info: dict | None = None) -> Any:
            result = super()._create_chat_result(response, generation_info)
            raw = response["choices"][0]["message"] if isinstance(response, dict) else dict(response.choices[0].message)
            if isinstance(reasoning := raw.get("reasoning_content") or raw.get("reasoning"), str):
                result.generations[0].message.additional_kwargs["reasoning_content"] = reasoning
            return result

    # OpenAI's key goes only where OpenAI's own client would send it, never to an address after an @.
    key = os.environ.get("TELLAPART_API_KEY" if name.explicit_url or name.provider == "ollama" else "OPENAI_API_KEY")
    if not key and name.hosted_by_openai:
        raise InputError(f"{name} needs a key. Set OPENAI_API_KEY, or name your own server: openai:NAME@URL.")
    options: dict[str, Any] = {"api_key": key or "unused", "base_url": name.url, "timeout": timeout, "max_retries": 0}
    return KeepsReasoning(model=name.model, use_responses_api=False, **options)


def _other_provider(name: ServerName, timeout: float) -> Any:
    """Providers disagree on per-call arguments, so each temperature and length gets a client of its own."""
    from langchain.chat_models import init_chat_model

    address: dict[str, Any] = {"base_url": name.url} if name.url else {}

    @cache
    def client(temperature: float, max_tokens: int) -> Any:
        return init_chat_model(
            name.model,
            model_provider=name.provider,
            temperature=temperature,
            max_tokens=max_tokens,
            timeout=timeout,
            **address,
        )

    try:
        client(0.0, 8)
    except (ImportError, ValueError) as error:
        raise InputError(f"Cannot use the model {name}: {one_line(error, 200)}") from None
    return client


def _option_logprobs(logprobs: Any, options: Sequence[str]) -> dict[str, float] | None:
    """Read the first token that is a word. An option outside the top list gets the list's lowest value."""
    for position in (logprobs or {}).get("content") or []:
        if words(position["token"]) and (top := position.get("top_logprobs")):
            mass = dict.fromkeys(options, 0.0)
            for entry in top:
                start = "".join(words(entry["token"]))
                matches = [option for option in options if start and option.startswith(start)]
                if len(matches) == 1 and (len(start) > 1 or start == matches[0]):
                    mass[matches[0]] += math.exp(entry["logprob"])
            lowest = max(min(entry["logprob"] for entry in top), -30.0)
            return {o: math.log(p) if p else lowest for o, p in mass.items()} if any(mass.values()) else None
    return None


def _without_keys(error: Exception) -> str:
    """Some servers quote the key that they refuse."""
    message = str(error) or type(error).__name__
    for key in (value for name, value in os.environ.items() if name.endswith("_API_KEY") and len(value) > 3):
        message = message.replace(key, "[key]")
    return one_line(Exception(_KEYS.sub("[key]", message)), 160)


def _pause(error: Exception, attempt: int) -> float:
    told = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    return min(float(told) if told.isdigit() else 0.25 * 2**attempt * random.uniform(0.75, 1.25), _LONGEST_WAIT)
