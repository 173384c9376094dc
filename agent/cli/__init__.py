"""The command line. Commands parse, call the library and print. They import late, so that `--help` is instant."""

import os
import sqlite3
import sys
from typing import Any

import click

from ...tools.errors import InputError, TellapartError
from . import bench, chart, evaluate, judge, learn, pairs, patents, runs, system
from .options import settings_options


@click.group(
    invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="tellapart")
@settings_options()
@click.pass_context
def cli(context: click.Context, settings: dict[str, Any]) -> None:
    """Decide whether two patent texts describe the same invention, and show the work.

    With no command, this opens the REPL. Try `tellapart judge --example --model starter`.
    """
    if context.invoked_subcommand is None:
        from ..repl import run_repl

        context.exit(run_repl(settings))
    elif settings:
        raise click.UsageError(f"Put the options after the command: tellapart {context.invoked_subcommand} --option.")


for _module in (judge, chart, runs, patents, pairs, evaluate, learn, bench, system):
    for _command in _module.COMMANDS:
        cli.add_command(_command)


def main() -> None:
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", dict)(errors="replace")
    try:
        status = cli.main(prog_name="tellapart", standalone_mode=False)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "tellapart"
        if isinstance(error, click.exceptions.NoArgsIsHelpError):
            error.show()
            sys.exit(2)
        status = _complain(f"{error.format_message()} See `{command} --help`.", 2)
    except TellapartError as error:
        status = _complain(str(error), 2 if isinstance(error, InputError) else 1)
    except click.Abort:
        status = 130
    except (OSError, sqlite3.DatabaseError) as error:
        status = _complain(f"{error}. Check the permissions and the free space there.", 1)
    if status == 130:  # an orderly exit would wait for the threads that wait for a slow server
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status if isinstance(status, int) else 0)


def _complain(message: str, status: int) -> int:
    from ...tools.text import squeeze

    click.echo(f"Error: {squeeze(message)}", err=True)
    return status
