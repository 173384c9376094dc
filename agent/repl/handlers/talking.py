"""Plain words after a verdict: the agent may look things up, and its reply streams."""

from rich.console import Console
from rich.live import Live

from ....graphs.schema import events as ev
from ...terminal.console import labelled, text
from ...terminal.results import citation_line
from ..session import Session


class Draft:
    """A reply as it is written. It gives way to the final one, whose citations code has verified."""

    def __init__(self, out: Console) -> None:
        self._out = out
        self._written = ""
        self._live: Live | None = None

    def add(self, piece: str) -> None:
        if self._live is None:
            self._live = Live(console=self._out, transient=True, auto_refresh=False)
            self._live.start()
        self._written += piece
        self._live.update(text(self._written), refresh=True)

    def clear(self) -> None:
        if self._live:
            self._live.stop()
        self._live = None
        self._written = ""


def talk(session: Session, message: str) -> None:
    draft = Draft(session.out)

    def narrate(event: ev.Event) -> None:
        draft.clear()
        is_replying = isinstance(event, ev.Decided) and event.action == "reply"
        if not is_replying and not isinstance(event, ev.Started | ev.Said):
            session.narrator(event)

    session.narrator.restart_clock()
    try:
        said = session.chat.ask(message, narrate, draft.add if session.out.is_terminal else None, session.approval)
    finally:
        draft.clear()
    session.out.print(text(said.text))
    for citation in said.citations:
        session.out.print(labelled("", citation_line(citation), 1))
    if not said.citations:
        session.note("No passage is cited for that.")
