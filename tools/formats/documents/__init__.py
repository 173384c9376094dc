"""The text of a PDF, HTML, Word, Markdown or plain-text file."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError, one_line
from ...text import clean, squeeze
from ..files import check_readable, read_text
from .pdf import PDFIUM, load_pdf, unhyphenate
from .webpage import parse_page, visible_text
from .word import word_paragraphs

__all__ = ["PDFIUM", "SUFFIXES", "WEB_SUFFIXES", "Document", "read_document", "reading", "require_text", "unhyphenate"]

MAX_BYTES = 100 * 2**20
WEB_SUFFIXES = (".html", ".htm")
SUFFIXES = (".pdf", *WEB_SUFFIXES, ".docx", ".txt", ".text", ".md", ".markdown")

_MARKDOWN_TITLE = re.compile(r"\s*#+ +(.+)")


@dataclass(frozen=True)
class Document:
    title: str
    text: str


def read_document(path: Path) -> Document:
    """Raises InputError for a file that cannot be read or holds no text. Without a title, it has the file's name."""
    with reading(path):
        document = _read(path)
    text = clean(document.text).strip()
    require_text(path, text)
    return Document(squeeze(document.title) or path.stem, text)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Check the file's size, and turn whatever a library raises about its content into an InputError."""
    check_readable(path, MAX_BYTES)
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Cannot read {path} ({one_line(error, 80)}). Save it again, or as plain text.") from None


def require_text(path: Path, text: str) -> None:
    if text.strip():
        return
    is_pdf = path.suffix.lower() == ".pdf"
    remedy = "If it is a scan, run OCR on it first." if is_pdf else "Check that it is the right file."
    raise InputError(f"{path} holds no text. {remedy}")


def _read(path: Path) -> Document:
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        title, text = load_pdf(path)
        return Document(title, text)
    if suffix in WEB_SUFFIXES:
        page = parse_page(path)
        return Document(page.title.get_text() if page.title else "", visible_text(page))
    if suffix == ".docx":
        return Document("", "\n\n".join(word_paragraphs(path)))
    if suffix in (".doc", ".rtf", ".odt"):
        raise InputError(f"Cannot read {path}: {suffix} files are not supported. Save it as .docx, PDF or plain text.")
    text = read_text(path)
    heading = _MARKDOWN_TITLE.match(text)
    return Document(heading[1] if heading else "", text)
