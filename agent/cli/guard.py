"""Every command's output paths are checked against its other arguments before it starts."""

from collections.abc import Iterator
from pathlib import Path

import click

from ...graphs.schema.settings import Settings
from ..outputs import SWEEP_FILES, check_output, check_sweep_folder
from .flags import Callback

_OUTPUT_FLAGS = {"--out", "--html", "--memo"}
_SWEEPING = ("sweep", "study")  # their --out is a folder


class Guarded:
    """Takes the place of a command's callback."""

    def __init__(self, command: click.Command, callback: Callback) -> None:
        self._callback = callback
        self._is_sweep = command.name in _SWEEPING
        self._outputs = {option.name for option in command.params if _OUTPUT_FLAGS.intersection(option.opts)}

    def __call__(self, **values: object) -> int | None:
        outputs = [path for name, value in values.items() if name in self._outputs for path in _paths(value)]
        inputs = [path for name, value in values.items() if name not in self._outputs for path in _paths(value)]
        for path in outputs:
            self._check(path, inputs)
        return self._callback(**values)

    def _check(self, path: Path, inputs: list[Path]) -> None:
        home = Settings.load().home
        if self._is_sweep:
            check_sweep_folder(path, inputs, home)
        else:
            of_sweeps = [folder / name for folder in inputs for name in SWEEP_FILES]
            check_output(path, inputs + of_sweeps, home)


def guard(command: click.Command) -> None:
    if isinstance(command, click.Group):
        for child in command.commands.values():
            guard(child)
    elif command.callback and not isinstance(command.callback, Guarded):
        command.callback = Guarded(command, command.callback)


def _paths(value: object) -> Iterator[Path]:
    """Any text may turn out to name a file."""
    if isinstance(value, tuple):
        for item in value:
            yield from _paths(item)
    elif isinstance(value, str | Path):
        yield Path(value)
