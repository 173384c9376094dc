"""Running and steering. A paused run takes a change as it goes on, and a finished one is forked."""

from ....graphs.runs.replay import WhatIf
from ....graphs.schema.records import SteerKind
from ....tools.errors import InputError
from ....tools.text import clean
from ...workflows.inputs import Given
from ..session import Session
from .looking_back import trace


def run(session: Session, _: str) -> None:
    session.drive(session.runner or session.start())


def step(session: Session, _: str) -> None:
    session.drive(session.runner or session.start(), one_node=True)


def resume(session: Session, name: str) -> None:
    runner = session.workspace.reopen(name or _latest_paused(session), session.narrator)
    started = runner.run.started
    session.runner = None
    if started.settings["offline"] and not session.settings.offline:
        session.change(offline=True, chroma_url=None, langsmith=False)
        session.note("That run was offline, so the REPL is now too.", "yellow")
    private = not started.settings["source"]
    session.set_texts({"a": Given(started.a, confidential=private), "b": Given(started.b, confidential=private)})
    if result := session.workspace.finished(started.run):
        session.results = [result]
    else:
        session.runner = runner
    trace(session, "")


def judge(session: Session, _: str) -> None:
    runner = session.runner or session.start()
    runner.steer("judge")
    session.drive(runner)


def ask(session: Session, question: str) -> None:
    if not session.runner and not session.results:
        session.runner = session.start()
    question = clean(question)
    _steer(session, WhatIf(question=question), "ask", content=question)


def correct(session: Session, value: str) -> None:
    parts = clean(value).split(maxsplit=1)
    if len(parts) < 2:
        raise InputError("Write it as /correct d2 differs, or /correct q1 The right answer.")
    target, content = parts
    _steer(session, WhatIf(answers={target: content}), "correct", target, content)


def reject(session: Session, name: str) -> None:
    _steer(session, WhatIf(without=[name]), "reject" if name.startswith("p") else "drop", name)


def _steer(session: Session, what_if: WhatIf, kind: SteerKind, target: str = "", content: str = "") -> None:
    if session.runner:
        session.runner.steer(kind, target, content)
        session.note("Noted. /run or /step goes on.")
    else:
        session.drive(session.workspace.replay(session.last.run, what_if, session.narrator))


def _latest_paused(session: Session) -> str:
    paused = session.workspace.store.find(status="paused", limit=1)
    if not paused:
        raise InputError("No run is paused. /runs lists them all.")
    return paused[0]["run"]
