"""Importing the graph and loading the models in the background, while the user types."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress
from importlib import import_module
from typing import Protocol

from rich.console import Console

from ...graphs.schema.settings import Settings
from ...tools.errors import TellapartError
from ...tools.storage.runs import RunStore
from ..terminal.console import text
from .prompt import PROMPT, Reader, status_line


class Shell(Protocol):
    """What the loop needs of `shell.Shell`, which takes seconds to import."""

    def prompt(self) -> str: ...
    def toolbar(self) -> str: ...
    def carry_out(self, name: str | None, argument: str) -> None: ...
    def has_failed(self) -> bool: ...
    def warm_up(self) -> None: ...


class Loader:
    """Stands in for the shell until that is needed."""

    def __init__(self, settings: Settings, out: Console, reader: Reader, *, source_named: bool) -> None:
        self._settings = settings
        self._out = out
        self._reader = reader
        self._source_named = source_named
        self._shell: Shell | None = None
        self._making = threading.Lock()
        self._thread = threading.Thread(target=self._warm_up, name="warm-up", daemon=True)

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def shell(self) -> Shell:
        if self._shell:
            return self._shell
        with self._out.status("Loading ..."):
            return self._made()

    def prompt(self) -> str:
        return self._shell.prompt() if self._shell else PROMPT

    def toolbar(self) -> str:
        return self._shell.toolbar() if self._shell else status_line(self._settings, ())

    def has_failed(self) -> bool:
        return self._shell is not None and self._shell.has_failed()

    def mention_paused(self) -> None:
        with suppress(TellapartError), closing(RunStore(self._settings.home / "runs.sqlite")) as store:
            for run in store.find(status="paused", limit=1):
                self._out.print(text((f"Run {run['run']} is paused. /resume picks it up.", "yellow")))

    def _made(self) -> Shell:
        with self._making:
            if self._shell is None:
                make: Callable[..., Shell] = import_module(".shell", __package__).Shell
                self._shell = make(self._settings, self._out, self._reader, source_named=self._source_named)
            return self._shell

    def _warm_up(self) -> None:
        with suppress(TellapartError):  # the first command reports it
            self._made().warm_up()
