"""What a `--model` value means."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..errors import InputError
from .base import Json
from .weights import is_local

SECRET = re.compile(r"api[-_]?key|secret|password|credential|authorization|(?:^|[-_])(?:key|token)$", re.IGNORECASE)
_REDIRECTING = re.compile(r"url|api_base|proxy|endpoint|client|model_provider|configurable")
_SERVER = re.compile(r"(?P<provider>[a-z][a-z0-9_]+):(?P<model>(?!//)\S+?)(?:@(?P<url>https?://\S+))?")
_OPENAI = "https://api.openai.com/v1"
_OLLAMA_PORT = 11434
_EVERY_INTERFACE = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}  # fit to listen on, but not to call

# Where a provider's own client sends its requests: the variables that it reads, and then its default.
_ADDRESSES = {
    "anthropic": (("ANTHROPIC_API_URL", "ANTHROPIC_BASE_URL"), "https://api.anthropic.com"),
    "azure_openai": (("AZURE_OPENAI_ENDPOINT",), None),
    "deepseek": (("DEEPSEEK_API_BASE",), "https://api.deepseek.com"),
    "google_genai": (("GOOGLE_GEMINI_BASE_URL",), "https://generativelanguage.googleapis.com"),
    "groq": (("GROQ_API_BASE", "GROQ_BASE_URL"), "https://api.groq.com"),
    "mistralai": (("MISTRAL_BASE_URL",), "https://api.mistral.ai"),
    "openai": (("OPENAI_BASE_URL",), _OPENAI),
}


@dataclass(frozen=True)
class ServerName:
    provider: str
    model: str
    explicit_url: str | None = None

    def __str__(self) -> str:
        address = f"@{self.explicit_url}" if self.explicit_url else ""
        return f"{self.provider}:{self.model}{address}"

    @property
    def openai_protocol(self) -> bool:
        return self.provider in ("openai", "ollama")

    @property
    def hosted_by_openai(self) -> bool:
        return self.url == _OPENAI

    @property
    def url(self) -> str | None:
        """None for a provider whose address we do not know, unless it is given after an @."""
        if self.provider == "ollama":
            return _ollama_url(self.explicit_url or os.environ.get("OLLAMA_HOST", ""))
        variables, default = _ADDRESSES.get(self.provider, ((), None))
        url = self.explicit_url or next(filter(None, map(os.environ.get, variables)), default)
        if url and self.provider == "openai":
            url = url.rstrip("/")
            return url if urlsplit(url).path else f"{url}/v1"
        return url

    @property
    def key_variable(self) -> str | None:
        """None where the provider's client finds its own key, which thus never goes to an address after an @."""
        if self.explicit_url or self.provider == "ollama":
            return "TELLAPART_API_KEY"
        return "OPENAI_API_KEY" if self.provider == "openai" else None

    @property
    def key(self) -> str | None:
        return os.environ.get(self.key_variable) if self.key_variable else None


def server_name(name: str) -> ServerName | None:
    """The server that `name` means, or None for a local model."""
    found = _SERVER.fullmatch(name)
    names_a_provider = found and found["provider"] != "hf"
    if is_local(name) and not names_a_provider:
        return None
    if not found:
        raise InputError(
            f"No model is named {name!r}. Use small, starter, starter-135m, a .gguf file, hf:owner/repo/file.gguf, "
            "openai:NAME, openai:NAME@URL, ollama:NAME or another LangChain provider:NAME."
        )
    if "@" in found["model"] and found["provider"] in ("openai", "ollama"):
        raise InputError(f"The address in {name!r} must start with http:// or https://.")
    if found["url"]:
        _check_address(found["url"], name)
    return ServerName(found["provider"], found["model"], found["url"])


def check_options(options: Json) -> Json:
    """Model options are stored with each run and travel in bundles, so they may hold no key and no address."""
    for option, value in options.items():
        if SECRET.search(option):
            raise InputError(f"Model options are logged, so {option} cannot be one. Put a key in TELLAPART_API_KEY.")
        if _REDIRECTING.search(option):
            raise InputError(f"{option} cannot be a model option. Name a server's address as provider:NAME@URL.")
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                check_options(item)
    return options


def _check_address(url: str, name: str) -> None:
    try:
        address = urlsplit(url)
        _ = address.port
    except ValueError as error:
        raise InputError(f"The address in {name!r} is not valid: {error}.") from None
    if "@" in address.netloc or address.query:
        raise InputError("A model's address is logged, so it may hold no key. Put that in TELLAPART_API_KEY.")


def _ollama_url(host: str) -> str:
    """As Ollama reads OLLAMA_HOST, in which the scheme, the host and the port are all optional."""
    has_scheme = "://" in host
    try:
        parts = urlsplit(host if has_scheme else f"http://{host}")
        port = parts.port or (None if has_scheme else _OLLAMA_PORT)
    except ValueError as error:
        raise InputError(f"OLLAMA_HOST is not an address: {error}. Write it as host:port.") from None
    name = _EVERY_INTERFACE.get(parts.hostname) or str(parts.hostname)
    address = f"[{name}]" if ":" in name else name
    if port:
        address = f"{address}:{port}"
    return f"{parts.scheme}://{address}{parts.path.rstrip('/').removesuffix('/v1')}/v1"
