"""The options that several commands share, and the few things that every command does."""

import functools
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...tools.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console

    from ..workspace import Workspace

FILE = click.Path(path_type=Path, readable=False)  # we check files ourselves, with a remedy
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
text_option = click.option(
    "--text",
    "part",
    type=click.Choice(["abstract", "claims", "description"]),
    default="abstract",
    help="Which part of a patent or an application to use. `claims` is the first independent claim.",
)
claim_option = click.option("--claim", type=int, metavar="N", help="Use this claim of the first text, with its parents.")
column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=NAME",
    callback=lambda _context, _option, items: assignments(items) or None,
    help="Say which column holds a field. Repeatable.",
)

_VALUES = {
    "model": "starter, a .gguf file, hf:owner/repo/file.gguf, openai:NAME[@URL], ollama:NAME.",
    "planner": "Another model for deciding what to do next.",
    "questioner": "Another model for questions and queries.",
    "answerer": "Another model for passages and answers.",
    "judge-model": "Another model for the verdict.",
    "strategy": "agent (default), agent-pure, research, checker, or one of the paper's arms.",
    "k": "Paper's arms: question-answer pairs for each patent, 1 to 6.",
    "framing": "Paper's arms: ask `same` or `different`.",
    "temperature": "For sampled text.",
    "seed": "Seeds all sampling.",
    "prompts": "A folder of prompts that replace ours by name.",
    "context": "The context window, in tokens.",
    "max-steps": "Budget of actions.",
    "max-questions": "Budget of questions.",
    "max-searches": "Budget of searches.",
    "max-tokens": "Budget of tokens.",
    "max-seconds": "Budget of seconds.",
    "source": "arxiv (default), scholar, both with a comma, a plug-in, or none.",
    "before": "Use only what was published before this date.",
    "embedder": "minilm (default), specter2, paecter, a repository or a folder.",
    "chroma-url": "Use a Chroma server.",
    "threads": "CPU threads for local models.",
}
_SPECIAL: dict[str, dict[str, Any]] = {
    "corpus": {"multiple": True, "metavar": "PATH", "help": "Local papers: JSON Lines, or a folder. Repeatable."},
    "offline": {"is_flag": True, "help": "Local sources and caches only. Nothing leaves this machine."},
    "no-rule": {"is_flag": True, "help": "Let the model decide even what the rule would."},
    "no-memory": {"is_flag": True, "help": "Neither reuse nor remember queries and answers."},
    "approve": {"is_flag": True, "help": "Ask before each outgoing query."},
    "set": {"multiple": True, "metavar": "NAME=VALUE", "help": "Any other setting; see `doctor --settings`."},
}
RETRIEVAL = ("source", "before", "embedder", "chroma-url", "threads", "corpus", "offline", "set")


def settings_options(*only: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Add the settings' flags, or some of them. The command gets those that were given as `settings`."""
    options: Any = {name: {"metavar": "VALUE", "help": text} for name, text in _VALUES.items()} | _SPECIAL
    names = [name for name in options if not only or name in only]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def collect(*args: Any, **values: Any) -> Any:
            keys = [name.replace("-", "_") for name in names]
            given = {key: value for key in keys if (value := values.pop(key)) not in (None, False, ())}
            given |= {"rule": False} if given.pop("no_rule", None) else {}
            given |= {"memory": False} if given.pop("no_memory", None) else {}
            given |= {"approve_queries": True} if given.pop("approve", None) else {}
            given |= {name.replace("-", "_"): value for name, value in assignments(given.pop("set", ())).items()}
            return command(*args, settings=given, **values)

        for name in reversed(names):
            collect = click.option(f"--{name}", **options[name])(collect)
        return collect

    return decorate


def assignments(items: Any) -> dict[str, str]:
    for item in items:
        if "=" not in item:
            raise InputError(f"{item!r} has no equals sign. Write it as NAME=VALUE.")
    return {name.strip(): value for name, _, value in (item.partition("=") for item in items)}


@functools.cache
def errors() -> "Console":
    """The console for progress, on which the library's notes appear too."""
    from ..terminal.console import ProgressLog, console

    ProgressLog(out := console(stderr=True)).install(logging.INFO)
    return out


def say(message: str, style: str = "dim") -> None:
    from ..terminal.console import text

    errors().print(text((message, style)), soft_wrap=True)


def show(*things: Any) -> None:
    from ..terminal.console import console

    for thing in things:
        console().print(thing)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, allow_nan=False))


def load_settings(given: dict[str, Any]) -> Any:
    from ...graphs.schema.settings import Settings

    errors()
    return Settings.load(**given)


def open_workspace(given: dict[str, Any], sweep: Path | None = None) -> "Workspace":
    """With `sweep`, runs are read from that sweep's folder."""
    from ...tools.storage.runs import RunStore

    settings = load_settings(given)
    from ..workspace import Workspace

    if sweep and not (sweep / "runs.sqlite").is_file():
        raise InputError(f"{sweep} holds no sweep. Name the folder that was given to `sweep --out`.")
    return Workspace(settings, store=RunStore(sweep / "runs.sqlite") if sweep else None)


@contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """Gives update(done, total, note): a bar with the time left on a terminal, and a line now and then elsewhere."""
    import time

    from rich import progress as bars

    columns = (
        bars.TextColumn(title, markup=False),
        bars.BarColumn(20),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
    )
    note_column, printed = bars.TextColumn("{task.description}", markup=False), 0.0
    with bars.Progress(
        *columns,
        note_column,
        console=errors(),
        disable=not errors().is_terminal,
        speed_estimate_period=900,
        redirect_stdout=False,
    ) as bar:
        tasks: list[Any] = []

        def update(done: int, total: int, note: str = "") -> None:
            nonlocal printed
            if not tasks or total != bar.tasks[0].total or done < bar.tasks[0].completed:  # a new phase
                tasks.extend([] if tasks else [bar.add_task(note)])
                bar.reset(tasks[0], total=total, completed=done)
            bar.update(tasks[0], completed=done, total=total, description=note)
            if bar.disable and (time.monotonic() - printed > 10 or done == total):
                printed, left = time.monotonic(), bar.tasks[0].time_remaining
                wait = f", about {left / 60:.0f} min left" if left and left > 60 else ""
                say(f"{title} {done:,}/{total:,}{wait}. {note}")

        yield update
