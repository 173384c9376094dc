"""What a `--model` value means."""

import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from ..errors import InputError
from .weights import is_local

SECRET = re.compile(r"api[-_]?key|secret|password|credential|authorization|(?:^|[-_])(?:key|token)$", re.IGNORECASE)
_OPENAI = "https://api.openai.com/v1"
_SERVER = re.compile(r"(?P<provider>[a-z][a-z0-9_]+):(?P<model>(?!//)\S+?)(?:@(?P<url>https?://\S+))?")


@dataclass(frozen=True)
class ServerName:
    provider: str
    model: str
    explicit_url: str | None = None

    def __str__(self) -> str:
        return f"{self.provider}:{self.model}" + (f"@{self.explicit_url}" if self.explicit_url else "")

    @property
    def openai_protocol(self) -> bool:
        return self.provider in ("openai", "ollama")

    @property
    def hosted_by_openai(self) -> bool:
        return self.url == _OPENAI

    @property
    def url(self) -> str | None:
        if self.provider == "ollama":
            host = self.explicit_url or os.environ.get("OLLAMA_HOST") or "127.0.0.1"
            host = host if "://" in host else f"http://{host}" + ("" if ":" in host else ":11434")
            return host.rstrip("/").removesuffix("/v1") + "/v1"
        if self.provider == "openai":
            url = (self.explicit_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI).rstrip("/")
            return url if urlsplit(url).path else f"{url}/v1"
        return self.explicit_url


def server_name(name: str) -> ServerName | None:
    """The server that `name` means, or None for a local model."""
    found = _SERVER.fullmatch(name)
    if is_local(name) and not (found and found["provider"] != "hf"):
        return None
    if not found:
        raise InputError(
            f"No model is named {name!r}. Use small, starter, starter-135m, a .gguf file, hf:owner/repo/file.gguf, "
            "openai:NAME, openai:NAME@URL, ollama:NAME or another LangChain provider:NAME."
        )
    if "@" in found["model"] and found["provider"] in ("openai", "ollama"):
        raise InputError(f"The address in {name!r} must start with http:// or https://.")
    if found["url"]:
        try:
            address = urlsplit(found["url"])
            _ = address.port
        except ValueError as error:
            raise InputError(f"The address in {name!r} is not valid: {error}.") from None
        if address.username or address.query:
            raise InputError("A model's address is logged, so it may hold no key. Put that in TELLAPART_API_KEY.")
    return ServerName(found["provider"], found["model"], found["url"])
