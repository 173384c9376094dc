"""The REPL: `tellapart` with no command."""

import os
import sys
import threading
from typing import Any

from rich.text import Text

from ...graphs.schema.settings import Settings
from ...tools.errors import TellapartError
from ..terminal.console import ProgressLog, console, text
from .commands import dispatch, names
from .prompt import Reader
from .session import Session

WELCOME = (
    ("tellapart", "bold"),
    " decides whether two patent texts describe the same invention.\n\n",
    ("  /example", "cyan"),
    "   try a bundled pair, then ",
    ("/run", "cyan"),
    "\n",
    ("  /a", "cyan"),
    ", ",
    ("/b", "cyan"),
    "     set a text: paste it, or give a file or a patent number\n",
    ("  /help", "cyan"),
    "      all commands; ",
    ("/quit", "cyan"),
    " or Ctrl-D leaves\n",
)


def run_repl(given: dict[str, Any]) -> int:
    """Piped input runs as a script, and the exit status then says whether any line failed."""
    out, settings = console(), Settings.load(**given)
    ProgressLog(out).install()
    reader = Reader(out, settings.home, names())
    session, status = Session(settings, out, reader, source_named="source" in given), 0
    if reader.interactive:
        out.print(Text.assemble(*WELCOME))
        session.mention_paused()
    while True:
        try:
            line = reader.read(session.prompt, session.toolbar, session.warm_up)
            if line.strip() and not dispatch(session, line.strip()):
                break
        except EOFError:
            break
        except KeyboardInterrupt:
            if not reader.interactive:
                return 130
        except (TellapartError, OSError) as error:
            out.print(text((f"Error: {error}", "red")))
            status = 0 if reader.interactive else 2
    if reader.interactive and threading.active_count() > 1:  # do not wait for a model to load or a server to reply
        sys.stdout.flush()
        os._exit(status)
    return 0 if reader.interactive else status or int(session.failed)
