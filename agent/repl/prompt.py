"""Reading lines: from a terminal with history and completion, or from a pipe."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.styles import Style
from rich.console import Console

from ..terminal.console import clip, text

_STRATEGIES = "agent agent-pure research checker baseline questions self-talk science placebo cot cot-few-shot"
CHOICES = {
    "/strategy": _STRATEGIES.split(),
    "/model": ["default", "starter", "starter-135m", "ollama:", "openai:"],
    "/source": ["arxiv", "arxiv,scholar", "scholar", "none"],
    "/approve": ["on", "off"],
    "/offline": ["on", "off"],
}
_TAKE_PATHS = ("/a", "/b", "/corpus", "/trace", "/memo")
_CARRY_TEXT = ("/a", "/b", "/ask", "/correct", "/runs")


class _History(FileHistory):
    """Commands are kept on disk. A patent's text is not, so `forget` leaves nothing of it behind."""

    def store_string(self, string: str) -> None:
        if string.startswith("/") and string.split()[0] not in _CARRY_TEXT:
            with suppress(OSError):
                Path(str(self.filename)).parent.mkdir(parents=True, exist_ok=True)
                super().store_string(string)


class _Completer(Completer):
    def __init__(self, commands: dict[str, str]) -> None:
        self._commands = commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        name, space, rest = document.text_before_cursor.partition(" ")
        if not space and name.startswith("/"):
            found = [command for command in self._commands if command.startswith(name)]
            yield from (Completion(command, -len(name), display_meta=self._commands[command]) for command in found)
        elif name in _TAKE_PATHS and len(rest) < 200 and complete_event.completion_requested:
            yield from PathCompleter(expanduser=True).get_completions(Document(rest), complete_event)
        else:
            choices: Sequence[str] = CHOICES.get(name, ())
            yield from (Completion(choice, -len(rest)) for choice in choices if choice.startswith(rest))


class Reader:
    def __init__(self, out: Console, home: Path, commands: dict[str, str]) -> None:
        self._out = out
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        if self.interactive:
            self._session: Any = PromptSession(
                history=_History(home / "history"),
                completer=_Completer(commands),
                style=Style.from_dict({"prompt": "bold", "bottom-toolbar": "noreverse ansibrightblack"}),
                reserve_space_for_menu=4,
            )
        elif reconfigure := getattr(sys.stdin, "reconfigure", None):
            reconfigure(encoding="utf-8-sig", errors="replace")

    def read(
        self,
        prompt: str,
        toolbar: Callable[[], str] | None = None,
        shown: Callable[[], None] | None = None,
        default: str = "",
    ) -> str:
        """`shown` is called once the prompt is on the screen. Raises EOFError at the end of the input."""
        if self.interactive:
            self._session.bottom_toolbar = toolbar

            def soon() -> None:
                if shown:
                    self._session.app.loop.call_later(0.2, shown)

            return self._session.prompt([("class:prompt", prompt)], default=default, pre_run=soon)
        if not (line := sys.stdin.readline()):
            raise EOFError
        self._out.print(text((prompt, "bold"), clip(line, 100)))
        return line.rstrip("\r\n")
