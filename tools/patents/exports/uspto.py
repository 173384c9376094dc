"""The USPTO's weekly XML files (2005 on), in which many documents follow one another."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

from ...errors import InputError
from ...formats.dates import read_date
from ...formats.files import encoding_of
from ...text import squeeze
from ..claims.lists import label_of
from ..numbers import read_number
from ..record import Patent, earliest

MAX_DOCUMENT = 64 * 2**20  # characters
_START = re.compile(r"<us-patent-(?:grant|application)[\s>]")
_END = re.compile(r"</us-patent-(?:grant|application)\s*>")
_UNKNOWN_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\w+);)\w+;")
_BLOCKS = ("p", "claim-text", "heading", "li", "entry", "br")
_EARLIER_PUBLICATIONS = (
    ".//related-publication/document-id/date",
    ".//pct-or-regional-publishing-data/document-id/date",
)


def is_xml(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(200).replace(b"\0", b"")  # so that UTF-16 matches too
    return bool(re.match(rb"[\xef\xbb\xbf\xff\xfe\s]*<(?:\?xml|!DOCTYPE us-|us-patent)", head))


def read_uspto(path: Path, problems: list[str]) -> Iterator[tuple[int, Patent]]:
    """The DOCTYPE is never read, so no entity is ever expanded or fetched."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_pis=True, remove_comments=True)
    number = 0
    for number, document in enumerate(_documents(path), 1):
        try:
            yield number, _patent(etree.fromstring(_UNKNOWN_ENTITY.sub(" ", document), parser))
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
    end = _END.search(part)
    return part[: end.end()] if end else ""


def _patent(root: Element) -> Patent:
    def own(name: str) -> str:
        return _text(root.find(f".//publication-reference/document-id/{name}"))

    number = read_number(own("country") + own("doc-number"))
    if number is None:
        raise ValueError("no number")
    earlier = [read_date(_text(day)) for path in _EARLIER_PUBLICATIONS for day in root.iterfind(path)]
    return Patent(
        number.id,
        title=_text(root.find(".//invention-title")),
        abstract=_text(root.find("abstract")),
        description="\n\n".join(_paragraphs(root.find("description"))),
        date=read_date(own("date")) or "",
        published=earliest(*earlier),
        assignee=_text(root.find(".//assignee//orgname")),
        cpc=dict(enumerate(map(_cpc_symbol, root.iterfind(".//classifications-cpc//classification-cpc")))),
        claims=_claims(root),
        first_publication_known=number.is_application or any(earlier),
    )


def _text(node: Element | None) -> str:
    if node is None:
        return ""
    for block in node.iter():
        if block.tag in _BLOCKS:
            block.text = f" {block.text or ''}"
            block.tail = f" {block.tail or ''}"
    return squeeze("".join(node.itertext()))


def _paragraphs(parent: Element | None) -> Iterator[str]:
    """With their numbers in front. Tables and formulas have the number 0000, and belong to the paragraph before."""
    if parent is None:
        return
    for node in parent:
        if node.tag not in ("p", "heading"):
            yield from _paragraphs(node)
        elif text := _text(node):
            number = node.get("num", "")
            if node.tag == "heading":
                yield f"## {text}"
            else:
                yield f"[{number}] {text}" if number.isdecimal() and int(number) else text


def _claims(root: Element) -> dict[int, str]:
    claims = {}
    for position, node in enumerate(root.iterfind("claims/claim"), 1):
        text = _text(node)
        label = label_of(text)
        claims[label.numbers[0] if label else position] = text
    return claims


def _cpc_symbol(node: Element) -> str:
    group = "".join(_text(node.find(part)) for part in ("section", "class", "subclass", "main-group"))
    return f"{group}/{_text(node.find('subgroup'))}"
