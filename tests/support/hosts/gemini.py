"""The Gemini API, with a model whose thinking counts against its limit and whose calls are signed."""

from ..loopback import event_stream, json_answer
from .base import Host, Refusal, refuse_unknown

_FIELDS = "contents systemInstruction generationConfig tools toolConfig safetySettings"
_CONFIG = "temperature seed candidateCount maxOutputTokens thinkingConfig responseMimeType responseJsonSchema"
_UNKNOWN = 'Invalid JSON payload received. Unknown name "{}": Cannot find field.'
_SIGNATURE = "c2lnbmVk"


class Gemini(Host):
    provider = "google_genai"
    model = "gemini-3.5-flash"

    def accept(self, seen):
        body = seen.body
        config = body.get("generationConfig", {})
        refuse_unknown(body, _FIELDS, _UNKNOWN)
        refuse_unknown(config, _CONFIG, _UNKNOWN)
        seed = config.get("seed", 0)
        if seed >= 2**31:
            raise Refusal("Invalid value at 'generation_config.seed' (TYPE_INT32)")
        for content in body["contents"]:
            calls = [part for part in content["parts"] if "functionCall" in part]
            if calls and calls[0].get("thoughtSignature") != _SIGNATURE:
                raise Refusal("Function call is missing a thought_signature in functionCall parts.")
        response = _response(self.turn(_conversation(body), config.get("maxOutputTokens"), thinks=True, seed=seed))
        return event_stream([response]) if "streamGenerateContent" in seen.path else json_answer(response)


def _conversation(body):
    messages = [("system", part["text"]) for part in body.get("systemInstruction", {}).get("parts", [])]
    for content in body["contents"]:
        parts = content["parts"]
        results = [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        messages += [("tool", str(result.get("output", result))) for result in results]
        text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
        if content["role"] == "model":
            messages.append(("assistant", text))
        elif text:
            messages.append(("user", text))
    return messages


def _response(turn):
    parts = [{"text": turn.thinking, "thought": True}]
    if turn.text:
        parts.append({"text": turn.text})
    calls = [{"functionCall": {"name": call["name"], "args": call["arguments"]}} for call in turn.calls]
    if calls:
        calls[0]["thoughtSignature"] = _SIGNATURE
    content = {"role": "model", "parts": parts + calls}
    return {
        "candidates": [{"content": content, "finishReason": "MAX_TOKENS" if turn.cut_off else "STOP"}],
        "modelVersion": Gemini.model,
        "usageMetadata": {
            "promptTokenCount": turn.prompt_tokens,
            "candidatesTokenCount": turn.output_tokens,
            "totalTokenCount": turn.prompt_tokens + turn.output_tokens,
        },
    }
