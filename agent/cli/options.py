"""The options that several commands share, and the few things that every command does."""

import functools
import json
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console, RenderableType

from ...graphs.schema.settings import Settings
from ...tools.errors import InputError
from ...tools.storage.runs import RunStore
from ..terminal.console import ProgressLog, console, text
from ..terminal.progress import Progress
from .flags import RETRIEVAL as RETRIEVAL
from .flags import Callback
from .flags import Flags as Flags
from .flags import GroupedHelp as GroupedHelp
from .flags import assignments as assignments
from .flags import settings_options as settings_options

FILE = click.Path(path_type=Path, readable=False)  # we check files ourselves, with a remedy
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
sweep_option = click.option("--sweep", type=FILE, metavar="DIR", help="Look for the run in this sweep's folder.")
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Spread the work over this Dask cluster, such as tcp://host:8786."
)
text_option = click.option(
    "--text",
    "part",
    type=click.Choice(["abstract", "claims", "description"]),
    default="abstract",
    metavar="PART",
    help="What to read of a patent or a draft: abstract (default), claims (the first independent one) or description.",
)
claim_option = click.option(
    "--claim", type=int, metavar="N", help="Use this claim of the first text, with the claims that it depends on."
)


def column_option(example: str) -> Callable[[Callback], Callback]:
    return click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=NAME",
        callback=lambda _context, _option, items: assignments(items) or None,
        help=f"Name the table's column that holds a field, as in {example}. Repeatable.",
    )


def count_option(*names: str, help: str, least: int = 1, default: int | None = None) -> Callable[[Callback], Callback]:
    """An option that takes a whole number."""
    return click.option(*names, type=click.IntRange(least), default=default, show_default=True, metavar="N", help=help)


@functools.cache
def errors() -> Console:
    """The console for progress, on which the library's notes appear too."""
    out = console(stderr=True)
    ProgressLog(out).install(logging.INFO)
    return out


def say(message: str, style: str = "dim") -> None:
    errors().print(text((message, style)), soft_wrap=True)


def show(*things: RenderableType) -> None:
    for thing in things:
        console().print(thing)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))


@contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """Gives update(done, total, note)."""
    with Progress(title, errors()) as bar:
        yield bar.update


def load_settings(given: Mapping[str, object]) -> Settings:
    errors()
    return Settings.load(**given)


def keep_private(settings: Mapping[str, object]) -> Flags:
    """A draft goes to no outside source unless the command itself names one."""
    if "source" not in settings:
        say("A draft is confidential, so nothing outside is searched. Name a --source to allow it.")
    return {"source": "none", **settings}


def sweep_store(folder: Path) -> RunStore:
    if not (folder / "runs.sqlite").is_file():
        raise InputError(f"{folder} holds no sweep. Name the folder that was given to `sweep --out`.")
    return RunStore(folder / "runs.sqlite")


def open_workspace(given: Mapping[str, object], sweep: Path | None = None):  # noqa: ANN201 (imported below)
    """With `sweep`, runs are read from that sweep's folder."""
    settings = load_settings(given)
    store = sweep_store(sweep) if sweep else None
    from ..workspace import Workspace  # LangGraph takes a second to import, and many commands need no graph

    return Workspace(settings, store=store)
