"""Carrying out a line: each command's handler, and what plain words mean."""

from collections.abc import Callable
from functools import partial

from rich.console import Console

from ...graphs.schema.settings import Settings
from ...tools.checker.types import SIDES, Side
from ...tools.errors import InputError
from .handlers import charting, looking_back, running, settings, talking, texts
from .prompt import PROMPT, Reader, status_line
from .session import Session

HANDLERS: dict[str, Callable[[Session, str], None]] = {
    "/a": partial(texts.set_text, "a"),
    "/b": partial(texts.set_text, "b"),
    "/example": texts.example,
    "/text": texts.choose_part,
    "/show": texts.show,
    "/run": running.run,
    "/step": running.step,
    "/resume": running.resume,
    "/correct": running.correct,
    "/reject": running.reject,
    "/ask": running.ask,
    "/judge": running.judge,
    "/approve": settings.approve,
    "/strategy": partial(settings.change, "strategy"),
    "/model": partial(settings.change, "model"),
    "/source": partial(settings.change, "source"),
    "/corpus": partial(settings.change, "corpus"),
    "/offline": partial(settings.change, "offline"),
    "/set": settings.change_any,
    "/trace": looking_back.trace,
    "/chart": charting.chart,
    "/memo": looking_back.memo,
    "/influence": looking_back.influence,
    "/compare": looking_back.compare,
    "/runs": looking_back.runs,
}


class Shell:
    def __init__(self, settings: Settings, out: Console, reader: Reader, *, source_named: bool) -> None:
        self._session = Session(settings, out, reader, source_named=source_named)

    def prompt(self) -> str:
        return "paused> " if self._session.runner else PROMPT

    def toolbar(self) -> str:
        return status_line(self._session.settings, self._session.texts)

    def has_failed(self) -> bool:
        return self._session.failed

    def warm_up(self) -> None:
        self._session.warm_up()

    def carry_out(self, name: str | None, argument: str) -> None:
        """Plain words set A, then B. After a verdict they go to the agent."""
        session = self._session
        unset: list[Side] = [side for side in SIDES if side not in session.texts]
        if name:
            HANDLERS[name](session, argument)
        elif unset:
            texts.set_text(unset[0], session, argument)
        elif session.results and not session.runner:
            talking.talk(session, argument)
        else:
            raise InputError("There is no verdict to ask about yet. /run gets one, and /ask adds a question to a run.")
