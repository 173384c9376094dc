"""From a server's name to LangChain's client for it."""

import re
from collections.abc import Mapping

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from pydantic import JsonValue

from ...errors import InputError
from ..names import ServerName
from .compatible import ChatCompatible
from .failures import without_keys

_RETRIES = 2  # by the provider's own client, which backs off and obeys Retry-After


def make_client(name: ServerName, timeout: float, options: Mapping[str, JsonValue]) -> BaseChatModel:
    """`options` are the user's own arguments for the client's constructor."""
    arguments = {"timeout": timeout, "max_retries": _RETRIES} | _without_nulls(options)
    if name.explicit_url or name.openai_protocol:
        arguments["base_url"] = name.url
    try:
        if name.openai_protocol:
            return _openai_client(name, arguments)
        return _provider_client(name, arguments)
    except ImportError as error:
        named = re.search(r"pip install (?:-U )?([\w-]+)", str(error))
        package = named[1] if named else f"langchain-{name.provider.replace('_', '-')}"
        raise InputError(f"{name} needs its provider's package. Run `pip install {package}`.") from None
    except (TypeError, ValueError) as error:
        raise InputError(f"Cannot use the model {name}: {without_keys(error, 300)}") from None


def _provider_client(name: ServerName, arguments: dict) -> BaseChatModel:
    if name.key_variable:
        arguments["api_key"] = name.key or "unused"
    return init_chat_model(name.model, model_provider=name.provider, **arguments)


def _openai_client(name: ServerName, arguments: dict) -> BaseChatModel:
    """Options that the client does not know go into the request's body as they are."""
    if not name.key and name.hosted_by_openai:
        raise InputError(f"{name} needs a key. Set {name.key_variable}, or name your own server: openai:NAME@URL.")
    fields = field_names(ChatCompatible)
    known = {option: value for option, value in arguments.items() if option in fields}
    body = {option: value for option, value in arguments.items() if option not in fields}
    known["extra_body"] = known.get("extra_body", {}) | body
    return ChatCompatible.model_validate({"model": name.model, "api_key": name.key or "unused", **known})


def field_names(kind: type[BaseChatModel]) -> dict[str, str]:
    """The class's fields, by their names and by their aliases."""
    aliases = {field.alias: name for name, field in kind.model_fields.items() if field.alias}
    return aliases | {name: name for name in kind.model_fields}


def _without_nulls(options: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
    return {option: value for option, value in options.items() if value is not None}
