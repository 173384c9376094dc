"""Progress: a bar with the time left on a terminal, and a line now and then elsewhere."""

import time
from typing import Self

from rich import progress as bars
from rich.console import Console

from .console import text

_LINE_EVERY = 10  # seconds


class Progress:
    def __init__(self, title: str, out: Console) -> None:
        self._title = title
        self._out = out
        self._printed = 0.0
        self._bar = bars.Progress(
            bars.TextColumn(title, markup=False),
            bars.BarColumn(20),
            bars.MofNCompleteColumn(),
            bars.TimeRemainingColumn(),
            bars.TextColumn("{task.description}", markup=False),
            console=out,
            disable=not out.is_terminal,
            speed_estimate_period=900,
            redirect_stdout=False,
        )

    def __enter__(self) -> Self:
        self._bar.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.__exit__(None, None, None)

    def update(self, done: int, total: int, note: str = "") -> None:
        if not self._bar.tasks:
            self._bar.add_task(note, total=total, completed=done)
        (task,) = self._bar.tasks
        is_new_phase = total != task.total or done < task.completed
        if is_new_phase:
            self._bar.reset(task.id, total=total, completed=done)
        self._bar.update(task.id, completed=done, description=note)
        if self._bar.disable and (done == total or time.monotonic() - self._printed > _LINE_EVERY):
            self._print(f"{done:,}/{total:,}", task.time_remaining or 0, note)

    def _print(self, count: str, seconds_left: float, note: str) -> None:
        self._printed = time.monotonic()
        wait = f", about {seconds_left / 60:.0f} min left" if seconds_left > 60 else ""
        self._out.print(text((f"{self._title} {count}{wait}. {note}", "dim")), soft_wrap=True)
