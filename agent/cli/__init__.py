"""The command line. Commands parse, call the library and print."""

import gc
import os
import sys

from ..terminal.signals import INTERRUPTED, terminating_like_ctrl_c

# Most objects come from imports and stay, but the collector's default of 700 has it inspect them again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        with terminating_like_ctrl_c():
            from .root import run  # here, so that Ctrl-C while it loads prints no traceback

            status = run()
    except KeyboardInterrupt:
        status = INTERRUPTED
    if status == INTERRUPTED:  # an orderly exit would wait for the threads that wait for a slow server
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
