"""A server's failure, in words that name its cause and its remedy and never a key."""

import os
import re

from langchain_core import exceptions

from ...errors import ModelError, one_line

_KEYS = re.compile(r"\b(?:sk|hf|gsk)[-_][\w*-]{6,}|\bAIza[\w-]{10,}")
_REMEDIES: dict[type[Exception], str] = {
    exceptions.ContextOverflowError: "Lower --context to the server's window, or raise that window.",
    exceptions.ModelAuthenticationError: "Check its key. A server at an address of your own reads TELLAPART_API_KEY.",
    exceptions.ModelPermissionDeniedError: "Check that your key may use this model.",
    exceptions.ModelNotFoundError: "Check the model's name and the server's address.",
    exceptions.ModelInvalidRequestError: "The setting model_options can set or remove any field of the request.",
    exceptions.ModelRateLimitError: "Check your quota, or send fewer requests at once: TELLAPART_CONCURRENCY=1.",
    exceptions.ModelTimeoutError: "If the server is merely slow, give it longer: TELLAPART_TIMEOUT=600.",
    exceptions.ModelRefusalError: "The model declined. Name another --model.",
}
_OTHERWISE = "Check that the server is running, and its address, model name and key."


def explain(name: str, error: Exception) -> ModelError:
    remedy = next((remedy for kind, remedy in _REMEDIES.items() if isinstance(error, kind)), _OTHERWISE)
    return ModelError(f"{name} failed: {without_keys(error, 200).rstrip('.')}. {remedy}")


def status_of(error: BaseException | None) -> int | None:
    """The HTTP status behind an error, under the names that providers' clients give it."""
    if error is None:
        return None
    for attribute in ("status_code", "code"):
        if isinstance(status := getattr(error, attribute, None), int):
            return status
    return status_of(error.__cause__)


def without_keys(error: Exception, limit: int) -> str:
    """Some servers quote the key that they refuse."""
    message = str(error) or type(error).__name__
    for name, key in os.environ.items():
        if name.endswith("_API_KEY") and len(key) > 3:
            message = message.replace(key, "[key]")
    return one_line(Exception(_KEYS.sub("[key]", message)), limit)
