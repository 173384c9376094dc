"""Showing what runs have done."""

from pathlib import Path

from ....tools.errors import InputError
from ....tools.formats.files import write_text
from ...outputs import check_output
from ...terminal.tables import runs_table
from ...trace.memo import write_memo
from ...trace.page import trace_page
from ...trace.terminal import show_influence, show_parting, show_trace
from ..session import Session


def trace(session: Session, name: str) -> None:
    if name:
        write_text(_output(session, name), trace_page(session.events))
        session.note(f"Wrote {name}.")
    else:
        session.out.print(show_trace(session.events))


def memo(session: Session, name: str) -> None:
    write_memo(_output(session, name), session.events)
    session.note(f"Wrote {name}.")


def influence(session: Session, _: str) -> None:
    run = session.last.run
    session.out.print(show_influence(session.workspace.influence(run), session.workspace.events(run)))


def compare(session: Session, name: str) -> None:
    if not name and len(session.results) < 2:
        raise InputError("There is only one run on these texts. Change /strategy, /model or /source, and /run again.")
    earlier = session.workspace.events(name or session.results[-2].run)
    latest = session.workspace.events(session.last.run)
    session.out.print(show_parting(earlier, latest))


def runs(session: Session, terms: str) -> None:
    session.out.print(runs_table(session.workspace.store.find(terms.split(), limit=10)))


def _output(session: Session, name: str) -> Path:
    path = Path(name).expanduser()
    inputs = [given.source.path for given in session.texts.values() if given.source]
    check_output(path, inputs, session.settings.home)
    return path
