"""What a user types is kept whole, or refused: "5 µm" never becomes "5 m"."""

import io
import os
import re
import sys

from ...tools.errors import InputError

_UNDECODED = re.compile("[\udc80-\udcff]")  # how Python marks a byte that it could not decode


def prepare_streams() -> None:
    """An ASCII locale says nothing of what a terminal sends, so Python starts again and takes it for UTF-8."""
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def check_decoded(typed: str) -> None:
    if found := _UNDECODED.search(typed):
        before = typed[: found.start()][-20:]
        raise InputError(
            f"The character after {before!r} is not UTF-8, and would be lost. "
            "Set the terminal to UTF-8, or put the text in a file."
        )
