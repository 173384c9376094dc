"""From what a user typed to a patent text: the text itself, a file, or the number of an imported patent."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ...tools.formats.documents import SUFFIXES, read_document
from ...tools.errors import InputError
from ...tools.patents.drafts import Part, part_of
from ...tools.patents.numbers import patent_id
from ...tools.patents.store import PatentStore

_LOOKS_LIKE_PATH = re.compile(
    rf"(?:[~.]{{0,2}}[/\\]|[A-Za-z]:\\)\S.*|\S+\.[a-z]{{2,5}}|\S+/\S+|"
    rf".{{1,80}}(?:{'|'.join(map(re.escape, SUFFIXES))})",
    re.I,
)
_DRAFTS = (".pdf", ".docx")


@dataclass(frozen=True)
class Given:
    text: str
    origin: str = ""  # to tell the user what was read; empty for typed text
    confidential: bool = False
    patent: str | None = None


def resolve(value: str, home: Path, part: Part = "abstract", claim: int | None = None) -> Given:
    name = value.strip()
    if os.path.exists(path := os.path.expanduser(name.strip("'\""))) and name:  # noqa: PTH110, PTH111 (never raises)
        text, used = part_of(read_document(Path(path)).text, part, claim)
        return Given(text, f"{Path(path).name}: {used}", path.lower().endswith(_DRAFTS))
    if number := patent_id(name):
        used = "its first independent claim" if part == "claims" else f"the {part}"
        return Given(PatentStore(home).require(number).text(part), f"{number}: {used}", patent=number)
    if _LOOKS_LIKE_PATH.fullmatch(name):
        raise InputError(f"There is no file at {name}. Check the path, or give the patent's text in quotes.")
    return Given(value)


def approved(reply: str, query: str, *, blank: bool = True) -> str:
    """The query to send, or an empty one for none. `blank` is whether an empty reply means yes."""
    answer = reply.strip().lower()
    if not answer:
        return query if blank else ""
    if answer in ("y", "yes"):
        return query
    return "" if answer in ("n", "no") else reply
