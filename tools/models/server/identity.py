"""What stands for a user's own chat model in cache keys."""

import re

from langchain_core.language_models import BaseChatModel
from pydantic import JsonValue

from ...text import digest
from ..names import SECRET

_NAME_FIELDS = ("model_name", "model", "model_id", "deployment_name")
_PLUMBING = re.compile(r"timeout|retries|verbose|stream|^cache$|^tags$|^metadata$|^profile$|headers|proxy")
_CREDENTIALS_IN_ADDRESS = re.compile(r"(?<=://)[^/\s]*@|\?\S*")


def identity(chat_model: BaseChatModel) -> str:
    """Its class, its model's name, and a digest of the settings that shape its replies. No key goes into it."""
    kind = type(chat_model)
    names = [getattr(chat_model, field, None) for field in _NAME_FIELDS]
    name = next((name for name in names if isinstance(name, str)), "")
    settings = {field: _plain(value) for field, value in chat_model if not _PLUMBING.search(field)}
    return f"{kind.__name__}:{name}#{digest(kind.__module__, _plain(settings))[:12]}"


def _plain(value: object) -> JsonValue:
    """Only what JSON can say: no clients, callbacks or secrets."""
    if isinstance(value, dict):
        kept = {str(key): _plain(item) for key, item in value.items() if not SECRET.search(str(key))}
        return {key: item for key, item in kept.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, str):
        return _CREDENTIALS_IN_ADDRESS.sub("", value) if "://" in value else value
    return value if isinstance(value, int | float) else None
