"""A hosted OpenAI-compatible service that refuses what it does not know, as Groq, Cerebras and Azure do."""

from .base import Host, Refusal, chat_answer, check_calls_are_answered, refuse_unknown

_FIELDS = (
    "model messages stream stream_options temperature seed max_tokens max_completion_tokens tools tool_choice "
    "logprobs top_logprobs response_format"
)


class StrictHost(Host):
    model = "llama-3.3-70b-versatile"

    def accept(self, seen):
        body = seen.body
        refuse_unknown(body, _FIELDS, "property '{}' is unsupported")
        for message in body["messages"]:
            refuse_unknown(message, "role content name tool_calls tool_call_id", "messages: '{}' is unsupported")
        if "max_tokens" in body and "max_completion_tokens" in body:
            raise Refusal("Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported.")
        if "logprobs" in body:
            raise Refusal("`logprobs` is not supported with this model")
        if "response_format" in body:
            raise Refusal("This model does not support response format `json_schema`.")
        check_calls_are_answered(body["messages"])
        limit = body.get("max_completion_tokens") or body.get("max_tokens")
        return chat_answer(body, self.chat_turn(body, limit, thinks=False))
