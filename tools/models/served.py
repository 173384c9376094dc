"""What a server says of the model behind a name, so that another model there does not get the old one's replies."""

from contextlib import suppress

import requests
from pydantic import BaseModel, JsonValue, ValidationError

from ..formats.files import write_text
from ..text import digest
from .hub import models_folder
from .names import ServerName

_SECONDS = 3


class _Listed(BaseModel):
    id: str
    root: str | None = None  # vLLM: where the weights came from
    meta: dict[str, JsonValue] | None = None  # llama-server: the file's size and number of parameters
    created: float | None = None  # Ollama: when it was pulled. Others give the time of day


class _Listing(BaseModel):
    data: list[_Listed]


def served_model(server: ServerName) -> str:
    """A digest, or "" if the server says no more than the name. While it is down, what it said last stands."""
    if not server.openai_protocol or server.hosted_by_openai:
        return ""
    note = models_folder() / "served" / digest(server.url, server.model)
    try:
        reply = requests.get(f"{server.url}/models", headers=_headers(server), timeout=_SECONDS, allow_redirects=False)
    except requests.RequestException:
        reply = None
    if reply is None or reply.status_code == 429 or reply.status_code >= 500:
        return note.read_text(encoding="ascii") if note.exists() else ""
    described = _describe(server, reply.content)
    with suppress(OSError):
        if described:
            write_text(note, described)
        else:
            note.unlink()
    return described


def _headers(server: ServerName) -> dict[str, str]:
    return {"Authorization": f"Bearer {server.key}"} if server.key else {}


def _describe(server: ServerName, listing: bytes) -> str:
    try:
        models = _Listing.model_validate_json(listing).data
    except ValidationError:
        return ""
    named = [model for model in models if model.id in (server.model, f"{server.model}:latest")]
    candidates = named or models  # a server of one model answers to any name
    if len(candidates) != 1:
        return ""
    (model,) = candidates
    size = [(model.meta or {}).get(field) for field in ("size", "n_params")]
    pulled = model.created if server.provider == "ollama" else None
    if model.id == server.model and not (model.root or model.meta or pulled):
        return ""
    return digest(model.id, model.root, size, pulled)[:12]
