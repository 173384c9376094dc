"""The REPL's commands, as /help and the completions list them. `shell` carries them out."""

from difflib import get_close_matches
from typing import NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from ...tools.errors import InputError
from ..terminal.console import table, text


class Command(NamedTuple):
    usage: str  # an argument in brackets is optional
    summary: str

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    @property
    def needs_argument(self) -> bool:
        return " " in self.usage and "[" not in self.usage


GROUPS = {
    "Texts": [
        Command("/a [TEXT]", "Set A: a text, a file or a patent number"),
        Command("/b [TEXT]", "Set B"),
        Command("/example", "Set a bundled pair"),
        Command("/text PART", "Take the abstract, claims or description from now on"),
        Command("/show", "Show the texts"),
    ],
    "Running": [
        Command("/run", "Run to the verdict, or carry on. Ctrl-C pauses"),
        Command("/step", "Run one node"),
        Command("/resume [RUN]", "Pick up a paused run, or open a finished one"),
        Command("/chart [WHAT]", "Chart A's claims, or claim N, against B. Then: 1.2 missing WHY, or a FILE"),
    ],
    "Steering": [
        Command("/correct ID ANSWER", "Overrule a point (d2 same|differs|a-narrower|b-narrower) or an answer (q1 ...)"),
        Command("/reject ID", "Leave out a passage (p2), a question (q1), or what was found on a point (d1)"),
        Command("/ask QUESTION", "Add a question of your own to the run"),
        Command("/judge", "Give the verdict now"),
        Command("/approve on|off", "Approve or edit each outgoing query"),
    ],
    "Settings": [
        Command("/strategy NAME", "Change the strategy"),
        Command("/model NAME", "Change the model, as to small or ollama:NAME"),
        Command("/source NAMES", "arxiv, arxiv,scholar or none"),
        Command("/corpus PATH", "Search these local papers too"),
        Command("/offline on|off", "Let nothing leave this machine"),
        Command("/set NAME VALUE", "Change any setting, such as planning"),
    ],
    "Looking back": [
        Command("/trace [FILE]", "Draw the run, or write it as a page"),
        Command("/memo FILE", "Write a memo: .docx, .xlsx or .html"),
        Command("/influence", "How far each piece of evidence moved the verdict"),
        Command("/compare [RUN]", "Where the last run parted from the one before, or from RUN"),
        Command("/runs [WORDS]", "List or search past runs"),
    ],
    "Other": [Command("/help", "This list"), Command("/quit", "Leave")],
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
WELCOME = Text.from_markup(
    "[bold]tellapart[/] decides whether two patent texts describe the same invention.\n\n"
    "  [cyan]/example[/]   try a bundled pair, then [cyan]/run[/]\n"
    "  [cyan]/a[/], [cyan]/b[/]     set a text: paste it, or give a file or a patent number\n"
    "  [cyan]/help[/]      all commands; [cyan]/quit[/] or Ctrl-D leaves\n"
)

_ALIASES = {
    "/continue": "/run",
    "/go": "/run",
    "/exit": "/quit",
    "/q": "/quit",
    "/?": "/help",
    "exit": "/quit",
    "quit": "/quit",
    "help": "/help",
}


def parse(line: str) -> tuple[str | None, str]:
    """A command and its argument. Plain words, a path among them, have no command."""
    line = line.strip()
    if not line:
        return None, ""
    name, *rest = _ALIASES.get(line, line).split(maxsplit=1)
    if command := COMMANDS.get(name):
        if command.needs_argument and not rest:
            raise InputError(f"Write it as {command.usage}.")
        return name, "".join(rest)
    if name.startswith("/") and name.count("/") == 1 and "." not in name:
        close = get_close_matches(name, COMMANDS, 1)
        remedy = f"Did you mean {close[0]}?" if close else "/help lists them."
        raise InputError(f"There is no command {name}. {remedy}")
    return None, line


def help_table() -> RenderableType:
    listing = table("", "")
    listing.show_header = False
    for title, commands in GROUPS.items():
        listing.add_row(text((title, "bold")), "")
        for command in commands:
            listing.add_row(text((f" {command.usage}", "cyan")), text(command.summary))
    return Group(listing, text(("Plain words set A, then B. After a verdict, they talk to the agent about it.", "dim")))
