"""The terminal. Users' text is never read as markup, and never carries an escape code."""

import logging

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from ...tools.text import squeeze

VERDICT_STYLES = {"same": "bold green", "different": "bold blue", "undecided": "bold yellow", None: "bold red"}
FINDING_STYLES = {
    "same": "green",
    "differs": "blue",
    "a_narrower": "blue",
    "b_narrower": "blue",
    "silent": "dim",
    "unclear": "yellow",
}


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def text(*parts: str | tuple[str, str]) -> Text:
    """Pieces of text, each a string or a (string, style), on one line."""
    line = Text()
    for part in parts:
        content, style = part if isinstance(part, tuple) else (part, "")
        if content.strip():
            before = " " if content.startswith(" ") else ""
            after = " " if content.endswith(" ") else ""
            content = before + squeeze(content) + after
        line.append(content, style)
    return line


def clip(content: str, width: int) -> str:
    content = squeeze(content)
    return content if len(content) <= width else content[: width - 1].rstrip() + "…"


def labelled(label: Text | str, body: RenderableType, width: int = 10) -> Table:
    """A label, and beside it a body that wraps under itself."""
    row = Table.grid(padding=(0, 1))
    row.add_column(width=width, no_wrap=True)
    row.add_column(overflow="fold")
    row.add_row(label, body)
    return row


def table(*headings: str) -> Table:
    made = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        made.add_column(heading, overflow="fold")
    return made


class ProgressLog(logging.Handler):
    """Shows what the library says during long steps."""

    def __init__(self, out: Console) -> None:
        super().__init__()
        self.out = out

    def emit(self, record: logging.LogRecord) -> None:
        if record.threadName == "warm-up":  # it would land in the middle of the REPL's prompt
            return
        self.out.print(text((record.getMessage(), "yellow" if record.levelno >= logging.WARNING else "dim")))

    def install(self, level: int = logging.INFO) -> None:
        log = logging.getLogger("tellapart")
        log.handlers = [self]
        log.propagate = False
        log.setLevel(level)
