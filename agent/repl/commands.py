"""The REPL's commands. Each one's docstring is its line in /help."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from ...graphs.runs.replay import WhatIf
from ...tools.errors import InputError
from ...tools.formats.files import write_text
from ...tools.text import clean, counted, words
from ..terminal.console import clip, labelled, table, text
from ..workflows import examples
from ..workflows.inputs import Given, resolve
from .session import Session

Handler = Callable[[Session, str], None]


@dataclass(frozen=True)
class Command:
    usage: str
    group: str
    handler: Handler


COMMANDS: dict[str, Command] = {}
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


def command(group: str, usage: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        COMMANDS[usage.split()[0]] = Command(usage, group, handler)
        return handler

    return register


def names() -> dict[str, str]:
    return {name: found.handler.__doc__ or "" for name, found in COMMANDS.items()} | {"/quit": "Leave"}


def dispatch(session: Session, line: str) -> bool:
    """Carry out a line. False means leave."""
    name, *rest = _ALIASES.get(line, line).split(maxsplit=1)
    if name == "/quit":
        return False
    if name in COMMANDS:
        usage = COMMANDS[name].usage
        needs_argument = " " in usage and "[" not in usage
        if needs_argument and not rest:
            raise InputError(f"Write it as {usage}.")
        COMMANDS[name].handler(session, "".join(rest))
    elif name.startswith("/") and name.count("/") == 1 and "." not in name:
        close = get_close_matches(name, COMMANDS, 1)
        raise InputError(f"There is no command {name}. {f'Did you mean {close[0]}?' if close else '/help lists them.'}")
    else:
        _plain_words(session, line)
    return True


def _plain_words(session: Session, line: str) -> None:
    if unset := [side for side in "ab" if side not in session.texts]:
        return _set_text(session, unset[0], line)
    if session.runner or not session.results:
        raise InputError("There is no verdict to ask about yet. /run gets one, and /ask adds a question to a run.")
    from ..terminal.narration import citation_line

    found = session.workspace.chat(session.last.run).ask(line)
    session.out.print(text(found.text))
    if not found.citations:
        session.note("Nothing in the run backs that answer.", "yellow")
    for citation in found.citations:
        session.out.print(labelled("", citation_line(citation), 1))
    return None


def _set_text(session: Session, side: str, value: str) -> None:
    if not value:
        session.note("Paste the text, then an empty line.")
        value = "\n".join(iter(lambda: session.reader.read("... "), ""))
    given = resolve(value, session.settings.home, session.part)
    if not words(clean(given.text)):
        raise InputError(f"Text {side.upper()} is empty. Give a patent's abstract or a claim.")
    session.set_texts(session.texts | {side: given})
    following = "Now /run, or /step." if len(session.texts) == 2 else f"Now set {'B' if side == 'a' else 'A'}."
    session.note(
        f"{side.upper()} is set: {given.origin or clip(given.text, 50)} "
        f"({counted(len(given.text.split()), 'word')}). {following}"
    )


@command("Texts", "/a [TEXT]")
def _a(session: Session, value: str) -> None:
    """Set A: a text, a file or a patent number"""
    _set_text(session, "a", value)


@command("Texts", "/b [TEXT]")
def _b(session: Session, value: str) -> None:
    """Set B"""
    _set_text(session, "b", value)


@command("Texts", "/example")
def _example(session: Session, _: str) -> None:
    """Set a bundled pair"""
    session.set_texts({"a": Given(examples.A), "b": Given(examples.B)}, is_example=True)
    _show(session, "")
    session.note(f"{examples.NOTICE} Now /run, or /step.")


@command("Texts", "/text PART")
def _part(session: Session, value: str) -> None:
    """Take the abstract, claims or description from now on"""
    if value not in ("abstract", "claims", "description"):
        raise InputError("Write it as /text abstract, /text claims or /text description.")
    session.part = value
    session.note(f"/a and /b now take the {value} of a patent or a draft.")


@command("Texts", "/show")
def _show(session: Session, _: str) -> None:
    """Show the texts"""
    for side in "ab":
        content = session.texts[side].text if side in session.texts else "not set"
        session.out.print(labelled(text((side.upper(), "bold")), text(content), 1))


@command("Running", "/run")
def _run(session: Session, _: str) -> None:
    """Run to the verdict, or carry on. Ctrl-C pauses"""
    session.drive(session.runner or session.start())


@command("Running", "/step")
def _step(session: Session, _: str) -> None:
    """Run one node"""
    session.drive(session.runner or session.start(), one_node=True)


@command("Running", "/resume [RUN]")
def _resume(session: Session, name: str) -> None:
    """Pick up a paused run, or open a finished one"""
    workspace = session.workspace
    if not name:
        if not (paused := workspace.store.find(status="paused", limit=1)):
            raise InputError("No run is paused. /runs lists them all.")
        name = paused[0]["run"]
    runner = workspace.reopen(name, session.narrator)
    started, session.runner = runner.run.started, None
    if started.settings["offline"] and not session.settings.offline:
        session.change(offline=True, chroma_url=None, langsmith=False)
        session.note("That run was offline, so the REPL is now too.", "yellow")
    private = not started.settings["source"]
    session.set_texts({"a": Given(started.a, confidential=private), "b": Given(started.b, confidential=private)})
    result = workspace.finished(started.run)
    session.runner, session.results = (None, [result]) if result else (runner, [])
    _trace(session, "")


@command("Steering", "/approve on|off")
def _approve(session: Session, value: str) -> None:
    """Approve or edit each outgoing query"""
    _set(session, f"approve_queries {value}")
    if session.runner:
        session.runner.require_approval(session.settings.approve_queries)


def _steer(session: Session, kind: str, target: str = "", content: str = "") -> None:
    """A paused run takes the change as it goes on. A finished one is forked."""
    content = clean(content)
    if runner := session.runner:
        runner.steer(kind, target, content)
        session.note("Noted. /run or /step goes on.")
        return
    replay = partial(session.workspace.replay, session.last.run, listener=session.narrator)
    if kind == "ask":
        session.drive(replay(WhatIf(question=content)))
    elif kind == "correct":
        session.drive(replay(WhatIf(answers={target: content})))
    else:
        session.drive(replay(WhatIf(without=[target])))


@command("Steering", "/ask QUESTION")
def _ask(session: Session, question: str) -> None:
    """Add a question of your own"""
    if not session.runner and not session.results:
        session.runner = session.start()
    _steer(session, "ask", content=question)


@command("Steering", "/correct ID ANSWER")
def _correct(session: Session, value: str) -> None:
    """Correct the answer to a question, such as q1"""
    if len(parts := value.split(maxsplit=1)) < 2:
        raise InputError("Write it as /correct q1 The right answer.")
    _steer(session, "correct", *parts)


@command("Steering", "/reject ID")
def _reject(session: Session, name: str) -> None:
    """Reject a passage (p2), or leave out a question (q1)"""
    _steer(session, "reject" if name.startswith("p") else "drop", name)


@command("Steering", "/judge")
def _judge(session: Session, _: str) -> None:
    """Give the verdict now"""
    runner = session.runner or session.start()
    runner.steer("judge")
    session.drive(runner)


@command("Settings", "/set NAME VALUE")
def _set(session: Session, value: str) -> None:
    """Change any setting"""
    if "=" in value.split()[0]:
        value = value.replace("=", " ", 1)
    name, _, setting = value.partition(" ")
    name = name.replace("-", "_")
    session.change(**{name: setting.strip()})
    session.note(f"{name} is now {setting}." + (" /run to see it beside the last run." if session.results else ""))


def _shortcut(name: str, usage: str, meaning: str) -> None:
    def handler(session: Session, value: str) -> None:
        _set(session, f"{name} {value}")

    handler.__doc__ = meaning
    command("Settings", f"/{name} {usage}")(handler)


_shortcut("strategy", "NAME", "Change the strategy")
_shortcut("model", "NAME", "Change the model")
_shortcut("source", "NAMES", "arxiv, arxiv,scholar or none")
_shortcut("corpus", "PATH", "Search these local papers too")
_shortcut("offline", "on|off", "Let nothing leave this machine")


def _current(session: Session) -> list[Any]:
    return session.workspace.events(session.runner.run.id if session.runner else session.last.run)


@command("Looking back", "/trace [FILE]")
def _trace(session: Session, name: str) -> None:
    """Draw the run, or write it as a page"""
    from ..trace.page import trace_page
    from ..trace.terminal import show_trace

    if not name:
        return session.out.print(show_trace(_current(session)))
    write_text(Path(name).expanduser(), trace_page(_current(session)))
    return session.note(f"Wrote {name}.")


@command("Looking back", "/memo FILE")
def _memo(session: Session, name: str) -> None:
    """Write a one-page memo, .html or .docx"""
    from ..trace.memo import write_memo

    write_memo(Path(name).expanduser(), _current(session))
    session.note(f"Wrote {name}.")


@command("Looking back", "/influence")
def _influence(session: Session, _: str) -> None:
    """How far each piece of evidence moved the verdict"""
    from ..trace.terminal import show_influence

    session.out.print(show_influence(session.workspace.influence(session.last.run), session.workspace.events(session.last.run)))


@command("Looking back", "/compare [RUN]")
def _compare(session: Session, name: str) -> None:
    """Where the last run parted from the one before, or from RUN"""
    from ..trace.export import parting
    from ..trace.terminal import show_parting

    if not name and len(session.results) < 2:
        raise InputError("There is only one run on these texts. Change /strategy, /model or /source, and /run again.")
    first, second = session.workspace.events(name or session.results[-2].run), session.workspace.events(session.last.run)
    session.out.print(show_parting(parting(first, second), first, second))


@command("Looking back", "/runs [WORDS]")
def _runs(session: Session, terms: str) -> None:
    """List or search past runs"""
    from ..terminal.tables import runs_table

    session.out.print(runs_table(session.workspace.store.find(terms.split(), limit=10)))


@command("Other", "/help")
def _help(session: Session, _: str) -> None:
    """This list. /quit leaves"""
    listing, group = table("", ""), ""
    listing.show_header = False
    for found in COMMANDS.values():
        if found.group != group:
            group = found.group
            listing.add_row(text((group, "bold")), "")
        listing.add_row(text((f" {found.usage}", "cyan")), text(found.handler.__doc__))
    session.out.print(listing)
    session.note("Plain words set A, then B. After a verdict, they are a question about it.")
