"""What a run records of where its texts came from."""

from collections.abc import Mapping
from pathlib import Path

from ...graphs.schema.records import Document
from ...tools.checker.types import Side
from .inputs import Given


def documents_of(texts: Mapping[Side, Given], table: Path | None = None) -> dict[Side, Document]:
    """`table` is the file of pairs that held the texts, if any. Typed text has no document."""
    documents: dict[Side, Document] = {side: _document(given, table) for side, given in texts.items()}
    return {side: document for side, document in documents.items() if document}


def files_of(given: Given, table: Path | None = None) -> list[str]:
    """A run records them so that no later command writes over one."""
    own_file = given.source.path if given.source else None
    return [str(path.resolve()) for path in (own_file, table) if path]


def _document(given: Given, table: Path | None) -> Document:
    document = Document()
    source = given.source
    if files := files_of(given, table):
        document["files"] = files
    if source is None or not source.name:
        return document
    reference = source.reference
    document["number"] = given.patent or reference.number or source.name
    document["part"] = given.origin.removeprefix(f"{source.name}: ")
    if given.note:
        document["note"] = given.note
    if reference.title:
        document["title"] = reference.title
    if reference.date:
        document["date"] = reference.date
    if reference.description:
        document["description"] = "\n\n".join(passage.text for passage in reference.description)
    return document
