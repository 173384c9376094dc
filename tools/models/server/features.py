"""What we ask of a server beyond the messages: only what its model supports, and less after each refusal."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import JsonValue

from ..base import Json, Request, ToolSpec
from ..schemas import without_long_limits
from .clients import field_names
from .failures import status_of

_EFFORTS = ("none", "minimal", "low")
_NAMED_IN_REFUSALS = {  # a feature that is not here is named as we name it
    "max_tokens": r"max_tokens|max_?output_?tokens",
    "logprobs": r"logprobs",
    "top_logprobs": r"top_logprobs",
    "reasoning_effort": r"effort|think(?:ing)?[ _]?(?:level|value|config)|support thinking",
    "response_format": r"response_?format|json_?schema|output_config\.format|response_?(?:mime|schema)",
    "stream_usage": r"stream_options",
    "stream": r"\bstream\b",
    "tools": r"not support (?:tool(?!.choice)|function)|tools?\W* (?:calling )?(?:is|are) not supp|tool.call.parser",
    "tool_choice": r"tool[_ ]choice|function_?calling_?config",
}


@dataclass(frozen=True)
class Features:
    """By name. Each can be refused, and the request works without it."""

    values: Json

    def refused_by(self, error: Exception) -> str | None:
        """The feature that an error names first, if it is a refusal."""
        status = status_of(error)
        if status == 404 and "use_responses_api" in self.values:
            return "use_responses_api"
        if isinstance(error, NotImplementedError):
            return "tools" if "tools" in self.values else None
        if status not in (400, 403, 422) and not (status is None and isinstance(error, TypeError | ValueError)):
            return None
        mentions = {name: re.search(_NAMED_IN_REFUSALS.get(name, name), str(error), re.I) for name in self.values}
        positions = {name: mention.start() for name, mention in mentions.items() if mention}
        return min(positions, key=positions.__getitem__, default=None)


class Dialect:
    """One client's way to ask for features. Those named in `fixed` are the user's business, and are left alone."""

    def __init__(self, client: BaseChatModel, fixed: Collection[str], *, ollama: bool = False) -> None:
        self._client = client
        self._profile = client.profile or {}
        self._fields = field_names(type(client))
        self._fixed = {self._fields.get(name, name) for name in fixed}
        self._ollama = ollama
        self._openai_protocol = isinstance(client, BaseChatOpenAI)
        self.unknown_host = self._openai_protocol and not self._profile and not _goes_to_openai(client)

    def expects_thinking(self, request: Request) -> bool:
        """By the model's profile. It may think before it uses a tool; otherwise it is asked to think the least."""
        return bool(self._profile.get("reasoning_output")) and (bool(request.tools) or self._lowest_effort() != "none")

    def features(self, request: Request, limit: int, refused: Collection[str], *, stream: bool) -> Features:
        wanted = self._sampling(request) | self._limit(limit) | self._thinking(request) | self._shape(request)
        if request.tools and type(self._client).__name__ == "ChatAnthropic":  # the others cache a prompt unasked
            wanted["cache_control"] = {"type": "ephemeral"}
        if stream:
            wanted |= {"stream": True, "stream_usage": True} if self._openai_protocol else {"stream": True}
        values = {name: value for name, value in wanted.items() if name not in refused and not self._is_fixed(name)}
        if "logprobs" not in values:
            values.pop("top_logprobs", None)
        if "tools" not in values:
            values.pop("tool_choice", None)
        return Features(values)

    def bind(self, request: Request, features: Features) -> Runnable[LanguageModelInput, AIMessage]:
        values = dict(features.values)
        values.pop("stream", None)
        tools = list(map(self._function, request.tools)) if values.pop("tools", None) else []
        forced = values.pop("tool_choice", None)
        per_call = () if self._openai_protocol else ("response_format", "cache_control")
        arguments = {name: values.pop(name) for name in per_call if name in values}
        changes = self._openai_fields(values) if self._openai_protocol else self._provider_fields(values)
        client = self._client.model_copy(update=changes) if changes else self._client
        if not tools:
            return client.bind(**arguments)
        with_tools = client.bind_tools(tools, tool_choice="any") if forced else client.bind_tools(tools)
        return with_tools.bind(**arguments)

    def _function(self, tool: ToolSpec) -> Json:
        parameters = self._schema(tool["parameters"])
        function: Json = {"name": tool["name"], "description": tool["description"], "parameters": parameters}
        return {"type": "function", "function": function}

    def _schema(self, schema: Json) -> Json:
        """An unknown host may be llama-server, which drops its whole grammar over one long limit."""
        return without_long_limits(schema) if self.unknown_host else schema

    def _is_fixed(self, name: str) -> bool:
        name = "max_tokens" if name == "max_completion_tokens" else name
        return self._fields.get(name, name) in self._fixed

    def _sampling(self, request: Request) -> Json:
        if self._openai_protocol and self.expects_thinking(request):  # OpenAI takes none of these while it reasons
            return {}
        wanted: Json = {"seed": request.seed % 2**31}
        if self._profile.get("temperature", True):
            wanted["temperature"] = request.temperature
        if request.options and self._openai_protocol:
            wanted |= {"logprobs": True, "top_logprobs": 20}
        return wanted

    def _limit(self, limit: int) -> Json:
        limit = min(limit, self._profile.get("max_output_tokens") or limit)
        if self.unknown_host:  # some read only the old name and some only the new one
            return {"max_tokens": limit, "max_completion_tokens": limit}
        return {"max_completion_tokens" if self._openai_protocol else "max_tokens": limit}

    def _thinking(self, request: Request) -> Json:
        if request.tools:  # OpenAI's reasoning models keep their thinking between calls only on this route
            return {"use_responses_api": True} if self._openai_protocol and self.expects_thinking(request) else {}
        if effort := self._lowest_effort():
            return {"reasoning_effort": effort}
        return {"chat_template_kwargs": {"enable_thinking": False}} if self.unknown_host else {}

    def _lowest_effort(self) -> str | None:
        levels: Sequence[str] = ["none"] if self._ollama else self._profile.get("reasoning_effort_levels", [])
        return next((effort for effort in _EFFORTS if effort in levels), None)

    def _shape(self, request: Request) -> Json:
        if request.tools:
            can_force = self._profile.get("tool_choice", not self._profile)
            forced: Json = {"tool_choice": True} if can_force and not request.may_talk else {}
            return {"tools": True} | forced if self._profile.get("tool_calling", True) else {}
        if request.schema and self._profile.get("structured_output", self._openai_protocol):
            schema: Json = {"name": "reply", "schema": self._schema(request.schema)}
            return {"response_format": {"type": "json_schema", "json_schema": schema}}
        return {}

    def _provider_fields(self, values: Json) -> Json:
        return {self._fields[name]: value for name, value in values.items() if name in self._fields}

    def _openai_fields(self, values: Json) -> dict[str, object]:
        """Some go straight into the body: the client would rename one, and raise on a reply that breaks the schema."""
        body: dict[str, JsonValue] = dict(getattr(self._client, "extra_body", None) or {})
        changes: dict[str, object] = {"extra_body": body}
        for name, value in values.items():
            if name in ("max_tokens", "chat_template_kwargs", "response_format"):
                body.setdefault(name, value)
            else:
                changes[self._fields[name]] = value
        if "logprobs" in values:
            changes.setdefault("top_logprobs", 5)  # the most that some hosts allow
        if "use_responses_api" in values:
            changes |= {"store": False, "include": ["reasoning.encrypted_content"]}
        elif self.unknown_host and "use_responses_api" not in self._fixed:
            changes["use_responses_api"] = False
        return changes


def _goes_to_openai(client: BaseChatModel) -> bool:
    return "//api.openai.com/" in (getattr(client, "openai_api_base", None) or "//api.openai.com/")
