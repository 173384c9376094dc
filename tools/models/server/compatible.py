"""LangChain's OpenAI client, for the many servers that add a model's thinking to that protocol."""

from typing import Any

from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI
from openai import BaseModel

THINKING_FIELDS = ("reasoning_content", "reasoning")


class ChatCompatible(ChatOpenAI):
    """Keeps the thinking that ChatOpenAI drops, and hands it back under the name by which it came.

    These three methods are the hooks that LangChain's own provider packages override for the same purpose.
    """

    def _create_chat_result(self, response: dict | BaseModel, generation_info: dict | None = None) -> ChatResult:
        result = super()._create_chat_result(response, generation_info)
        body = response if isinstance(response, dict) else response.model_dump(warnings=False)
        for generation, choice in zip(result.generations, body["choices"], strict=True):
            generation.message.additional_kwargs.update(_thinking(choice["message"]))
        return result

    def _convert_chunk_to_generation_chunk(
        self, chunk: dict, default_chunk_class: type, base_generation_info: dict | None
    ) -> ChatGenerationChunk | None:
        generation = super()._convert_chunk_to_generation_chunk(chunk, default_chunk_class, base_generation_info)
        if generation and chunk.get("choices"):
            generation.message.additional_kwargs.update(_thinking(chunk["choices"][0].get("delta") or {}))
        return generation

    def _get_request_payload(self, input_: LanguageModelInput, *, stop: list[str] | None = None, **kwargs: Any) -> dict:
        payload = super()._get_request_payload(input_, stop=stop, **kwargs)
        for sent, message in zip(payload.get("messages", ()), input_, strict=False):
            if isinstance(message, BaseMessage) and sent.get("tool_calls"):
                sent.update(_thinking(message.additional_kwargs))
        return payload


def _thinking(message: dict) -> dict[str, str]:
    return {field: message[field] for field in THINKING_FIELDS if isinstance(message.get(field), str)}
