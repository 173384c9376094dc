"""Prompts are files. A line `--- system`, `--- user` or `--- assistant` starts a message."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal, cast

from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from ...tools.base import defused
from ...tools.errors import InputError
from ...tools.formats.files import read_text
from ...tools.models.base import Message
from ...tools.text import digest

Speaker = Literal["system", "user", "assistant"]

FOLDER = Path(__file__).parents[1] / "prompts"
RETIRED = frozenset({"ask", "assess", "axis", "decide", "refine", "source"})  # a user's folder may still hold them
_TURN = re.compile(r"^--- *(system|user|assistant) *$", re.MULTILINE)
_ENVIRONMENT = SandboxedEnvironment(
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: defused(value) if isinstance(value, str) else value,
)


class Prompts:
    def __init__(self, overrides: Mapping[str, str]) -> None:
        self._sources = {**built_in(), **overrides}

    @property
    def digest(self) -> str:
        return digest(self._sources)

    def render(self, name: str, /, **values: object) -> tuple[Message, ...]:
        """A file is split into messages before any text goes in, so no text can start a message of its own."""
        shared = {"standard": self._sources["standard"].strip()}  # what counts as the same invention
        try:
            return tuple((role, turn.render(shared | values).strip()) for role, turn in _compiled(self._sources[name]))
        except Exception as error:  # a template is a program, which can fail in any way
            if self._sources[name] == built_in()[name] and not isinstance(error, TemplateError):
                raise
            raise InputError(f"The prompt {name}.txt is faulty: {error}. It may use: {', '.join(values)}.") from None


@cache
def built_in() -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.txt"))}


def read_overrides(folder: Path | None) -> dict[str, str]:
    if folder is None:
        return {}
    found = {path.stem: read_text(path, 2**20) for path in sorted(folder.glob("*.txt"))}
    if not found:
        raise InputError(f"{folder} holds no .txt prompts. Copy the ones to change from {FOLDER}.")
    for name, source in found.items():
        if name not in built_in() and name not in RETIRED:
            raise InputError(f"{folder / name}.txt replaces no prompt. The names are: {', '.join(built_in())}.")
        try:
            _compiled(source)
        except TemplateError as error:
            raise InputError(f"The prompt {folder / name}.txt is faulty: {error}. Correct it.") from None
    return found


@cache
def _compiled(source: str) -> list[tuple[Speaker, Template]]:
    lead, *parts = _TURN.split(source)
    turns = list(zip(parts[::2], parts[1::2], strict=True))
    if lead.strip() or not turns:
        turns.insert(0, ("user", lead))
    return [(cast(Speaker, speaker), _ENVIRONMENT.from_string(text)) for speaker, text in turns]
