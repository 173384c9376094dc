"""A LangChain chat model as a LanguageModel."""

import json
import logging
import math
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add

from langchain_core.exceptions import ContextOverflowError
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, message_chunk_to_message
from langchain_core.messages.tool import invalid_tool_call
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langchain_openai.chat_models.base import BaseChatOpenAI
from openai import OpenAIError
from pydantic import JsonValue, ValidationError

from ...errors import ModelError, PromptTooLong
from ..base import OnText, Reply, Request
from ..calls import CUT_OFF, PLAIN, new_call_id, plain_schema, read_plain, spelled_out
from ..names import ServerName
from ..thinking import AnswerStream, split_thinking
from .clients import make_client
from .failures import explain
from .features import Dialect, Features
from .identity import identity
from .prompts import fewest_tokens, most_tokens, to_messages, with_schema_in_words
from .replies import to_reply

log = logging.getLogger(__name__)

THINKING_ROOM = 8192  # tokens, on top of those of the answer
_FEWEST_TOKENS = 16  # that OpenAI allows, and enough to get past "**" to an option
_PROBE = Request((("user", "Is ice cold? Answer in one word."),), max_tokens=1024)
_LEAST_SHARE_READ = 0.7


@dataclass
class _Habits:
    """What has been learned of a model from its replies."""

    refused: set[str] = field(default_factory=set)
    thinks: bool | None = None
    thinks_in_its_text: bool = False  # perhaps with no opening tag, so that a stream would pass it on


class ChatModel:
    def __init__(self, name: str, client: BaseChatModel, dialect: Dialect, context: int, concurrency: int) -> None:
        self.context = context
        self._name = name
        self._client = client
        self._dialect = dialect
        self._slots = threading.BoundedSemaphore(concurrency)
        self._with_tools = _Habits()  # kept apart, as a model is free to think only when it has tools
        self._without_tools = _Habits()
        self._probing = threading.Lock()

    @property
    def refused(self) -> set[str]:
        """The features that the server has turned down so far."""
        return self._with_tools.refused | self._without_tools.refused

    def count_tokens(self, request: Request) -> int:
        return most_tokens(request)

    def complete(self, requests: Sequence[Request], on_text: OnText | None = None) -> list[Reply]:
        for request in requests:
            self._check_fit(request)
        if len(requests) == 1 and on_text:  # on the caller's thread, where its listener expects to be called
            return [self._complete(requests[0], AnswerStream(on_text, [PLAIN.opening] if requests[0].tools else []))]
        # Not Runnable.batch, which makes Ctrl-C wait for every request in flight.
        pool = ContextThreadPoolExecutor(max(1, len(requests)))  # a plain thread would forget that tracing is off
        try:
            futures = [pool.submit(self._complete, request, None) for request in requests]
            while wait(futures, 0.5).not_done:  # a wait without end can miss Ctrl-C
                pass
            return [future.result() for future in futures]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def perplexity(self, text: str) -> float:
        """From the completions route with `echo`, as vLLM serves it."""
        unable = ModelError(
            f"{self._name} gives no log-probabilities for a prompt, which perplexity needs. Use a GGUF file or vLLM."
        )
        if not isinstance(self._client, BaseChatOpenAI):
            raise unable
        try:
            completions = self._client.root_client.completions
            echo = completions.create(model=self._client.model_name, prompt=text, echo=True, logprobs=1, max_tokens=1)
            logprobs = echo.choices[0].logprobs.token_logprobs[1:-1]
            return math.exp(-sum(logprobs) / len(logprobs))
        except (OpenAIError, ArithmeticError, AttributeError, LookupError, TypeError):
            raise unable from None

    def _check_fit(self, request: Request) -> None:
        needed = self.count_tokens(request) + request.max_tokens
        if needed > self.context:
            raise PromptTooLong(
                f"A prompt needs about {needed:,} tokens and --context is {self.context:,}. "
                "Shorten the texts, or raise --context to the server's window."
            )

    def _habits(self, request: Request) -> _Habits:
        return self._with_tools if request.tools else self._without_tools

    def _complete(self, request: Request, stream: AnswerStream | None) -> Reply:
        habits = self._habits(request)
        room = bool(habits.thinks) or self._dialect.expects_thinking(request)
        reply = self._ask(request, room, stream)
        if reply.cut_off and not room and self._thinks(habits, reply):
            reply = self._ask(request, True, stream)
        if self._dialect.unknown_host and _lacks_a_call(request, reply):
            reply = self._insist_on_a_call(request, reply)
        if not (reply.text or reply.logprobs or request.tools):
            reply = self._in_place_of_silence(reply, may_think=room or bool(habits.thinks))
        if stream:
            stream.finish(reply.text)
        return reply

    def _thinks(self, habits: _Habits, cut_off: Reply) -> bool:
        """Whether thinking used up the room. It can come with no opening tag, so a short question settles that."""
        with self._probing:
            if cut_off.thinking or not (cut_off.text or cut_off.calls or cut_off.logprobs):
                habits.thinks = True
            elif habits.thinks is None and not (cut_off.calls or cut_off.logprobs):
                habits.thinks = bool(self._ask(_PROBE, False, None).thinking)
            return bool(habits.thinks)

    def _insist_on_a_call(self, request: Request, talk: Reply) -> Reply:
        """Ollama ignores `tool_choice`, and llama-server lets a model talk first. But both hold it to a schema."""
        under_schema = replace(spelled_out(request), schema=plain_schema(request.tools))
        second = self._ask(under_schema, bool(self._with_tools.thinks), None)
        if talk.prompt_tokens < _LEAST_SHARE_READ * second.prompt_tokens:
            self._with_tools.refused.add("tools")  # its chat template drops them, so the model never saw them
        _, calls = read_plain(second.text, new_call_id(request))
        spent = replace(
            talk,
            prompt_tokens=talk.prompt_tokens + second.prompt_tokens,
            output_tokens=talk.output_tokens + second.output_tokens,
        )
        return replace(spent, text="", calls=calls, cut_off=second.cut_off, native=None) if calls else spent

    def _in_place_of_silence(self, reply: Reply, *, may_think: bool) -> Reply:
        if reply.cut_off:
            raise ModelError(
                f"{self._name} used all its room for thinking, and gave no answer. Give it more with "
                """--set 'model_options={"max_tokens": 32000}', or name a model that thinks less, """
                "such as ollama:qwen3:4b-instruct."
            )
        if may_think or not reply.thinking:
            raise ModelError(f"{self._name} gave an empty reply. `tellapart doctor` tests what the model can do.")
        return replace(reply, text=reply.thinking, thinking="")  # with thinking off, some servers file the answer there

    def _ask(self, request: Request, room: bool, stream: AnswerStream | None) -> Reply:
        """Ask again without each feature that is refused. What was refused is remembered once that has worked."""
        habits = self._habits(request)
        limit = max(request.max_tokens, _FEWEST_TOKENS) + (THINKING_ROOM if room else 0)
        stream = None if habits.thinks_in_its_text else stream
        refused = set(habits.refused)
        while True:
            features = self._dialect.features(request, limit, refused, stream=stream is not None)
            try:
                with self._slots:
                    message = self._send(request, features, stream)
            except Exception as error:  # each provider's client has exceptions of its own
                feature = None if isinstance(error, ContextOverflowError) else features.refused_by(error)
                if feature is None:
                    raise explain(self._name, error) from None
                log.debug("%s refused %s", self._name, feature)
                refused.add(feature)
            else:
                habits.refused |= refused
                habits.thinks_in_its_text |= bool(split_thinking(message.text)[0])
                self._check_read_whole(request, message)
                return to_reply(message, request)

    def _send(self, request: Request, features: Features, stream: AnswerStream | None) -> AIMessage:
        runnable = self._dialect.bind(request, features)
        if "tools" not in features.values:
            request = spelled_out(request)
        if request.schema and "response_format" not in features.values:
            request = with_schema_in_words(request)
        messages = to_messages(request)
        try:
            if stream and "stream" in features.values:
                return _gathered(runnable.stream(messages), stream)
            return runnable.invoke(messages)
        except ValidationError as error:
            problem = error.errors()[0]
            if problem["loc"][:1] != ("tool_calls",):
                raise
            # LangChain builds no message at all if a call's arguments are JSON, but not an object.
            return AIMessage("", invalid_tool_calls=[invalid_tool_call(args=json.dumps(problem["input"]))])

    def _check_read_whole(self, request: Request, message: AIMessage) -> None:
        read = (message.usage_metadata or {}).get("input_tokens", 0)
        sent = fewest_tokens(request)
        if 0 < read < _LEAST_SHARE_READ * sent:
            raise ModelError(
                f"{self._name} read only {read:,} tokens of a prompt of about {sent:,}, so its answer is not trusted. "
                "Raise the server's context window (for Ollama, OLLAMA_CONTEXT_LENGTH)."
            )


def _lacks_a_call(request: Request, reply: Reply) -> bool:
    whole_calls = [call for call in reply.calls if call["problem"] != CUT_OFF]
    return bool(request.tools) and not request.may_talk and not whole_calls


def _gathered(chunks: Iterable[AIMessage], stream: AnswerStream) -> AIMessage:
    seen = []
    text = ""
    for chunk in chunks:
        seen.append(chunk)
        text += chunk.text
        stream.update(text)
    return AIMessage.model_validate(message_chunk_to_message(reduce(add, seen)))


def connect(
    name: ServerName, context: int, timeout: float, concurrency: int, options: Mapping[str, JsonValue] | None = None
) -> ChatModel:
    """`options` go to the provider's client and replace our own choices. One that is None is never sent."""
    options = options or {}
    client = make_client(name, timeout, options)
    dialect = Dialect(client, options.keys(), ollama=name.provider == "ollama")
    return ChatModel(str(name), client, dialect, context, concurrency)


def wrap(chat_model: BaseChatModel, context: int, concurrency: int) -> ChatModel:
    """A user's own chat model. Whatever they set on it stays as they set it."""
    given = {name for name in chat_model.model_fields_set if getattr(chat_model, name, None) is not None}
    return ChatModel(identity(chat_model), chat_model, Dialect(chat_model, given), context, concurrency)
