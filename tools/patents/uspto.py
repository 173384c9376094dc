"""The USPTO's weekly XML files (2005 on), in which many documents follow one another."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ..formats.dates import read_date
from ..errors import InputError
from ..formats.files import encoding_of
from ..text import squeeze
from .numbers import patent_id
from .record import Patent

MAX_DOCUMENT = 64 * 2**20  # characters
_START = re.compile(r"<us-patent-(?:grant|application)[\s>]")
_END = re.compile(r"</us-patent-(?:grant|application)\s*>")


def is_xml(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(200).replace(b"\0", b"")  # so that UTF-16 matches too
    return bool(re.match(rb"[\xef\xbb\xbf\xff\xfe\s]*<(?:\?xml|!DOCTYPE us-|us-patent)", head))


def read_uspto(path: Path, problems: list[str]) -> Iterator[tuple[int, Patent]]:
    """The DOCTYPE is never read, so no entity is ever expanded or fetched."""
    number = 0
    for number, document in enumerate(_documents(path), 1):
        try:
            known = re.sub(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)\w+;", " ", document)
            yield number, _patent(etree.fromstring(known, etree.XMLParser(resolve_entities=False, no_network=True)))
        except (etree.XMLSyntaxError, ValueError):
            problems.append(f"Document {number} is damaged, has no number, or is over {MAX_DOCUMENT // 2**20} MB.")
    if not number:
        raise InputError(f"{path.name} is XML, but holds no USPTO grant or application of 2005 or later. Export a CSV.")


def _documents(path: Path) -> Iterator[str]:
    """A document that is cut off or too long comes as an empty one, so that it is counted and reported."""
    pending = ""
    with path.open(encoding=encoding_of(path), errors="replace") as file:
        while block := file.read(2**22):
            *whole, pending = re.split(f"(?={_START.pattern})", pending + block)
            yield from (_trimmed(part) for part in whole if _START.match(part))
            if len(pending) > MAX_DOCUMENT:
                if _START.match(pending):
                    yield ""
                pending = pending[-40:]
    if _START.match(pending):
        yield _trimmed(pending)


def _trimmed(part: str) -> str:
    return part[: end.end()] if (end := _END.search(part)) else ""


def _patent(root: Any) -> Patent:
    def text(node: Any) -> str:
        if node is None:
            return ""
        for block in node.iter("p", "claim-text", "heading"):
            block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
        return squeeze("".join(node.itertext()))

    def field(name: str) -> str:
        return text(root.find(f".//publication-reference/document-id/{name}"))

    if not (name := patent_id(field("country") + field("doc-number"))):
        raise ValueError
    parts = ("section", "class", "subclass", "main-group")
    symbols = [
        "".join(text(node.find(part)) for part in parts) + f"/{text(node.find('subgroup'))}"
        for node in root.iterfind(".//classifications-cpc//classification-cpc")
    ]
    return Patent(
        name,
        title=text(root.find(".//invention-title")),
        abstract=text(root.find("abstract")),
        description=text(root.find("description")),
        date=read_date(field("date")) or "",
        assignee=text(root.find(".//assignee//orgname")),
        cpc=dict(enumerate(symbols)),
        claims={number: text(claim) for number, claim in enumerate(root.iterfind("claims/claim"), 1)},
    )
