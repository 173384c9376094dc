"""Reading lines: from a terminal with history and completion, or from a pipe."""

import asyncio
import io
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.styles import Style
from rich.console import Console

from ...graphs.schema.settings import Settings
from ..terminal.console import clip, text
from .commands import COMMANDS

PROMPT = "tellapart> "

_STRATEGIES = "agent agent-pure research checker baseline questions self-talk science placebo cot cot-few-shot"
CHOICES = {
    "/strategy": _STRATEGIES.split(),
    "/model": ["default", "small", "starter", "starter-135m", "ollama:", "openai:"],
    "/source": ["arxiv", "arxiv,scholar", "scholar", "none"],
    "/text": ["abstract", "claims", "description"],
    "/approve": ["on", "off"],
    "/offline": ["on", "off"],
}
_FINDINGS = ["same", "differs", "a-narrower", "b-narrower"]
_TAKE_PATHS = ("/a", "/b", "/corpus", "/trace", "/memo", "/chart")
_CARRY_TEXT = ("/a", "/b", "/ask", "/correct", "/chart", "/runs")
_LONGEST_PATH = 200
_TIME_TO_DRAW = 0.1  # seconds


def status_line(settings: Settings, sides_set: Collection[str]) -> str:
    texts = " ".join(f"{side.upper()} {'✓' if side in sides_set else '-'}" for side in "ab")
    sources = "offline" if settings.offline else ",".join(settings.source) or "no source"
    return f"{texts} · {settings.strategy} · {settings.model or 'default model'} · {sources}"


class CommandHistory(FileHistory):
    """Commands are kept on disk. A patent's text is not, so `forget` leaves nothing of it behind."""

    def store_string(self, string: str) -> None:
        name = next(iter(string.split()), "")
        if name in COMMANDS and name not in _CARRY_TEXT:
            with suppress(OSError):
                Path(str(self.filename)).parent.mkdir(parents=True, exist_ok=True)
                super().store_string(string)


class _Completer(Completer):
    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        name, space, rest = document.text_before_cursor.partition(" ")
        if not space and name.startswith("/"):
            for command in COMMANDS.values():
                if command.name.startswith(name):
                    yield Completion(command.name, -len(name), display_meta=command.summary)
        elif name in _TAKE_PATHS and len(rest) < _LONGEST_PATH and complete_event.completion_requested:
            yield from PathCompleter(expanduser=True).get_completions(Document(rest), complete_event)
        elif name == "/correct" and " " in rest and not rest.startswith("q"):
            yield from _among(_FINDINGS, rest.partition(" ")[2])
        else:
            yield from _among(CHOICES.get(name, []), rest)


def _among(choices: list[str], typed: str) -> list[Completion]:
    return [Completion(choice, -len(typed)) for choice in choices if choice.startswith(typed)]


class Reader:
    def __init__(self, out: Console, home: Path) -> None:
        self._out = out
        self.interactive = sys.stdin.isatty() and sys.stdout.isatty()
        if self.interactive:
            self._session = PromptSession[str](
                history=CommandHistory(home / "history"),
                completer=_Completer(),
                style=Style.from_dict({"prompt": "bold", "bottom-toolbar": "noreverse ansibrightblack"}),
                reserve_space_for_menu=4,
            )
        elif isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")

    def read(
        self,
        prompt: str,
        toolbar: Callable[[], str] | None = None,
        on_shown: Callable[[], None] = lambda: None,
        default: str = "",
    ) -> str:
        """`on_shown` is called once the prompt is on the screen. Raises EOFError at the end of the input."""
        if not self.interactive:
            return self._read_piped(prompt)

        def call_soon() -> None:
            asyncio.get_running_loop().call_later(_TIME_TO_DRAW, on_shown)

        self._session.bottom_toolbar = toolbar
        return self._session.prompt([("class:prompt", prompt)], default=default, pre_run=call_soon)

    def _read_piped(self, prompt: str) -> str:
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        self._out.print(text((prompt, "bold"), clip(line, 100)))
        return line.rstrip("\r\n")
