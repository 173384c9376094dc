"""Taking the names of the user's folders out of runs that are passed on, since one may name a client or a deal."""

import json
from pathlib import PurePath

from ...tools.literature.catalogue import CORPUS, is_local
from ..schema.events import Started
from ..schema.settings import MODEL_SETTINGS

_MESSAGES = ("error", "notes", "warnings")  # fields whose sentences may quote a path


class FolderHider:
    """Gives each path a stand-in such as /elsewhere/1/notes.

    The last part stays, because prompts quote it. The stand-in is absolute, as the settings require. No other text is
    touched, since a replay finds its cached calls by their content.
    """

    def __init__(self) -> None:
        self._stand_ins: dict[str, str] = {}

    def note_paths(self, started: Started) -> None:
        """Call it for each run, before hiding anything of that run."""
        for path in _paths_of(started):
            self._stand_in(path)

    def hide(self, stored: str) -> str:
        """`stored` is an event or a cached value, as JSON."""
        return json.dumps(self._hidden(json.loads(stored), in_message=False))

    def _hidden(self, value: object, *, in_message: bool) -> object:
        if isinstance(value, str):
            return self._hidden_message(value) if in_message else self._hidden_name(value)
        if isinstance(value, list):
            return [self._hidden(item, in_message=in_message) for item in value]
        if isinstance(value, dict):
            is_warning = value.get("kind") == "warned"
            return {
                self._hidden_name(field): self._hidden(item, in_message=is_warning or field in _MESSAGES)
                for field, item in value.items()
            }
        return value

    def _hidden_name(self, name: str) -> str:
        path = name.removeprefix(CORPUS)
        if is_local(name) and PurePath(path).is_absolute():  # even another run's, if a passage was recalled from it
            return CORPUS + self._stand_in(path)
        return self._stand_ins.get(name, name)

    def _hidden_message(self, message: str) -> str:
        for path in sorted(self._stand_ins, key=len, reverse=True):  # a file before the folder that holds it
            message = message.replace(path, self._stand_ins[path])
        return message

    def _stand_in(self, path: str) -> str:
        return self._stand_ins.setdefault(path, f"/elsewhere/{len(self._stand_ins) + 1}/{PurePath(path).name}")


def _paths_of(started: Started) -> list[str]:
    """An encoder's folder is not among them: its path is part of the cache's keys."""
    settings = started.settings
    corpora = settings["corpus"]
    files = [file for document in started.documents.values() for file in document.get("files", [])]
    named = [settings.get(name) for name in ("prompts", *MODEL_SETTINGS)]
    candidates = [*(corpora if isinstance(corpora, list) else []), *files, *named]
    names = [name for name in candidates if isinstance(name, str)]
    return [name for name in names if name.startswith("~") or PurePath(name).is_absolute()]
