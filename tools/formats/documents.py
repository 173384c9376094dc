"""The text of a PDF, HTML, Word, Markdown or plain-text file. The only module that imports langchain-community."""

import logging
import re
import threading
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError, one_line
from .files import check_readable, encoding_of, read_text
from ..text import clean, squeeze

MAX_BYTES = 100 * 2**20
SUFFIXES = (".pdf", ".html", ".htm", ".docx", ".txt", ".text", ".md", ".markdown")
PDFIUM = threading.Lock()  # PDFium is not thread-safe, even on different files

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HYPHENATION = re.compile("[\x02\ufffe\xad]\\s*")
_BLOCKS = ["p", "div", "li", "tr", "br", "section", "h1", "h2", "h3", "h4", "h5", "h6"]


@dataclass(frozen=True)
class Document:
    title: str
    text: str


def read_document(path: Path) -> Document:
    """Raises InputError for a file that cannot be read or holds no text."""
    check_readable(path, MAX_BYTES)
    suffix, title = path.suffix.lower(), ""
    try:
        if suffix == ".pdf":
            with PDFIUM:
                pages = _loader("PyPDFium2Loader")(str(path)).load()
            text = "\n\n".join(unhyphenate(page.page_content) for page in pages)
            title = pages[0].metadata.get("title", "") if pages else ""
        elif suffix in (".html", ".htm"):
            title, text = _html(path)
        elif suffix == ".docx":
            text = "\n\n".join(_paragraphs(path))
        else:
            text = read_text(path)
            title = heading[1] if (heading := re.match(r"\s*#+ +(.+)", text)) else ""
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Cannot read {path} ({one_line(error, 80)}). Save it again, or as plain text.") from None
    if not (text := clean(text).strip()):
        remedy = "If it is a scan, run OCR on it first." if suffix == ".pdf" else "Check that it is the right file."
        raise InputError(f"{path} holds no text. {remedy}")
    return Document(squeeze(title) or path.stem, text)


def unhyphenate(text: str) -> str:
    """Join the words that PDFium marks as broken over two lines."""
    return _HYPHENATION.sub("", text)


def _loader(name: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        logging.getLogger("langchain_community").setLevel(logging.ERROR)
        from langchain_community import document_loaders

        return getattr(document_loaders, name)


def _html(path: Path) -> tuple[str, str]:
    """A separator between all text nodes would cut sentences at every link, so only blocks get one."""
    from bs4.builder._lxml import LXMLTreeBuilder

    class Blocks(LXMLTreeBuilder):
        def feed(self, markup: Any) -> None:
            super().feed(re.sub(rf"<(?=/?(?:{'|'.join(_BLOCKS)}|title)\b)", "\n\n<", markup, flags=re.I))

    options = {"open_encoding": encoding_of(path), "bs_kwargs": {"builder": Blocks}, "get_text_separator": ""}
    (page,) = _loader("BSHTMLLoader")(str(path), **options).load()
    paragraphs = map(squeeze, re.split(r"\n\s*\n", page.page_content))
    return page.metadata.get("title", ""), "\n\n".join(filter(None, paragraphs))


def _paragraphs(path: Path) -> Iterator[str]:
    """A Word file's paragraphs, with tracked changes accepted and automatic list numbers written out."""
    from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

    with zipfile.ZipFile(path) as archive:
        if archive.getinfo("word/document.xml").file_size > MAX_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_BYTES // 2**20} MB. Split it.")
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        root = etree.fromstring(archive.read("word/document.xml"), parser)
    numbers: dict[str, int] = {}
    spelled = {f"{_WORD}tab": " ", f"{_WORD}br": "\n", f"{_WORD}noBreakHyphen": "-"}
    for paragraph in root.iter(f"{_WORD}p"):
        text = "".join(spelled.get(node.tag) or node.text or "" for node in paragraph.iter(f"{_WORD}t", *spelled))
        listed = paragraph.find(f"{_WORD}pPr/{_WORD}numPr/{_WORD}numId")
        depth = paragraph.find(f"{_WORD}pPr/{_WORD}numPr/{_WORD}ilvl")
        if text.strip() and listed is not None and (depth is None or depth.get(f"{_WORD}val") == "0"):
            name = listed.get(f"{_WORD}val")
            numbers[name] = numbers.get(name, 0) + 1
            text = f"{numbers[name]}. {text}"
        if text.strip():
            yield text
