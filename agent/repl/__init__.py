"""The REPL: `tellapart` with no command. The prompt appears at once, and the rest loads while the user types."""

import os
import sys
import threading
from collections.abc import Mapping

from ...graphs.schema.settings import Settings
from ...tools.errors import TellapartError
from ..terminal.console import ProgressLog, console, text
from ..terminal.encoding import check_decoded
from ..terminal.signals import INTERRUPTED, Terminated
from .commands import WELCOME, help_table, parse
from .loading import Loader
from .prompt import Reader


def run_repl(given: Mapping[str, object]) -> int:
    """Piped input runs as a script, and the exit status then says whether any line failed."""
    out = console()
    ProgressLog(out).install()
    settings = Settings.load(**given)
    reader = Reader(out, settings.home)
    loader = Loader(settings, out, reader, source_named="source" in given)
    if reader.interactive:
        out.print(WELCOME)
        loader.mention_paused()

    slipped = False
    while True:
        try:
            line = reader.read(loader.prompt(), loader.toolbar, on_shown=loader.start)
            check_decoded(line)
            name, argument = parse(line)
            if name == "/quit":
                break
            if name == "/help":
                out.print(help_table())
            elif name or argument:
                loader.shell().carry_out(name, argument)
        except EOFError:
            break
        except Terminated:
            return INTERRUPTED
        except KeyboardInterrupt:
            if not reader.interactive:
                return INTERRUPTED
        except (TellapartError, OSError) as error:
            out.print(text((f"Error: {error}", "red")))
            slipped = True

    if reader.interactive:
        _leave_at_once_if_busy()
        return 0
    if slipped:
        return 2
    return 1 if loader.has_failed() else 0


def _leave_at_once_if_busy() -> None:
    """An orderly exit would wait for a model to load, or for a server to reply."""
    if threading.active_count() > 1:
        sys.stdout.flush()
        os._exit(0)
