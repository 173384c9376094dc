"""Setting and showing the two texts."""

from typing import get_args

from ....tools.checker.types import OTHER, SIDES, Side
from ....tools.errors import InputError
from ....tools.patents.references import Part
from ....tools.text import clean, counted, words
from ...terminal.console import clip, labelled, text
from ...terminal.encoding import check_decoded
from ...workflows import examples
from ...workflows.inputs import Given, resolve
from ..session import Session


def set_text(side: Side, session: Session, value: str) -> None:
    given = resolve(value or _pasted(session), session.settings.home, session.part)
    if not words(clean(given.text)):
        raise InputError(f"Text {side.upper()} is empty. Give a patent's abstract or a claim.")
    session.set_texts({**session.texts, side: given})
    what = f"{given.origin or clip(given.text, 50)} ({counted(len(given.text.split()), 'word')})"
    following = "Now /run, or /step." if OTHER[side] in session.texts else f"Now set {OTHER[side].upper()}."
    session.note(f"{side.upper()} is set: {what}. {following}")


def example(session: Session, _: str) -> None:
    session.set_texts({"a": Given(examples.A), "b": Given(examples.B)}, is_example=True)
    show(session, "")
    session.note(f"{examples.NOTICE} Now /run, or /step.")


def choose_part(session: Session, value: str) -> None:
    part = next((part for part in get_args(Part) if part == value), None)
    if part is None:
        raise InputError("Write it as /text abstract, /text claims or /text description.")
    session.part = part
    session.note(f"/a and /b now take the {part} of a patent or a draft.")


def show(session: Session, _: str) -> None:
    for side in SIDES:
        content = session.texts[side].text if side in session.texts else "not set"
        session.out.print(labelled(text((side.upper(), "bold")), text(content), 1))


def _pasted(session: Session) -> str:
    session.note("Paste the text, then an empty line.")
    lines = []
    while line := session.reader.read("... "):
        lines.append(line)
    pasted = "\n".join(lines)
    check_decoded(pasted)
    return pasted
