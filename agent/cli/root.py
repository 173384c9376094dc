"""`tellapart` itself. A command's module is imported only when that command is named, so `--help` is instant."""

import os
import sqlite3
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import NamedTuple

import click

from ...tools.errors import InputError, TellapartError
from ..terminal.encoding import check_decoded, prepare_streams
from ..terminal.signals import INTERRUPTED
from .flags import Flags, GroupedHelp, settings_options


class Entry(NamedTuple):
    module: str  # which has the command under its own name
    summary: str


SECTIONS = {
    "Judge": {
        "judge": Entry(".commands.judge", "Judge whether two texts, or many pairs, describe the same invention."),
        "chart": Entry(".commands.chart", "Chart claims against a reference, limitation by limitation."),
        "screen": Entry(".commands.screen", "Screen a draft against many patents."),
        "resume": Entry(".commands.resume", "Finish a run that was interrupted or failed."),
    },
    "Look back": {
        "runs": Entry(".commands.runs", "List and search past runs."),
        "trace": Entry(".commands.trace", "Show how a run reached its verdict."),
        "replay": Entry(".commands.replay", "Repeat a run, or ask what if."),
        "bundle": Entry(".commands.bundle", "Carry runs to another machine."),
        "forget": Entry(".commands.forget", "Remove runs, and all that was cached for them."),
    },
    "Patents and papers": {
        "patents": Entry(".patents", "Import patents, show them and find similar ones."),
        "search": Entry(".commands.search", "Show what the agent's retrieval finds for a query."),
    },
    "Measure and learn": {
        "pairs": Entry(".pairs", "Build and inspect sets of labelled pairs."),
        "sweep": Entry(".evaluate", "Run strategies and models over a set of pairs."),
        "report": Entry(".evaluate", "Score a sweep."),
        "study": Entry(".evaluate", "Run a ready-made experiment."),
        "calibrate": Entry(".commands.calibrate", "Fit the probabilities to labelled pairs."),
        "learn": Entry(".learn", "Learn from past runs."),
        "memory": Entry(".learn", "Show the queries and answers that are remembered."),
        "bench": Entry(".bench", "Measure speed and retrieval on this machine."),
    },
    "Set up": {
        "models": Entry(".commands.models", "Download the models."),
        "doctor": Entry(".commands.doctor", "Check the installation, and list the settings."),
    },
}
_ENTRIES = {name: entry for section in SECTIONS.values() for name, entry in section.items()}


class LazyGroup(GroupedHelp, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_ENTRIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _ENTRIES:
            command = getattr(import_module(_ENTRIES[cmd_name].module, __package__), cmd_name)
            import_module(".guard", __package__).guard(command)
            return command
        close = get_close_matches(cmd_name, _ENTRIES, 1)
        if close and not ctx.resilient_parsing:
            ctx.fail(f"No such command {cmd_name!r}. Did you mean {close[0]!r}?")
        return None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, entries in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(9), entry.summary) for name, entry in entries.items()])
        super().format_options(ctx, formatter)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """They are listed already, from their summaries."""


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="tellapart")
@settings_options()
@click.pass_context
def cli(context: click.Context, settings: Flags) -> None:
    """Decide whether two patent texts describe the same invention, and show the work.

    With no command, this opens the REPL. Try `tellapart judge --example --model small`.
    """
    if context.invoked_subcommand is None:
        context.exit(import_module("..repl", __package__).run_repl(settings))
    elif settings:
        raise click.UsageError(f"Put the options after the command: tellapart {context.invoked_subcommand} --option.")


def run() -> int:
    """Carry out the command line, and give its exit status. An error that is meant for the user is one line."""
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    prepare_streams()
    try:
        for argument in sys.argv[1:]:
            check_decoded(argument)
        status = cli.main(prog_name="tellapart", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "tellapart"
        return _complain(f"{error.format_message()} See `{command} --help`.", 2)
    except TellapartError as error:
        return _complain(str(error), 2 if isinstance(error, InputError) else 1)
    except click.Abort:
        return INTERRUPTED
    except (OSError, sqlite3.DatabaseError) as error:
        return _complain(f"{error}. Check the permissions and the free space there.", 1)
    return status if isinstance(status, int) else 0


def _complain(message: str, status: int) -> int:
    """The message may quote a user's text, so it is stripped of escape codes."""
    line = " ".join(message.split())
    click.echo(f"Error: {''.join(filter(str.isprintable, line))}", err=True)
    return status
