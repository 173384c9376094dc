"""The text of a PDF: as it is stored, or page by page in the order in which it is read."""

import logging
import math
import re
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path

import pypdfium2
from pypdfium2 import raw

from ...errors import InputError
from .columns import Word, reading_order

PDFIUM = threading.Lock()  # PDFium is not thread-safe, even on different files
MAX_PAGES = 2000

_HYPHENS = "\x02\ufffe\xad"  # what PDFium puts where a word is broken over two lines
_HYPHENATION = re.compile(f"[{_HYPHENS}]\\s*")
_WORD = re.compile(f"[^\\s{_HYPHENS}]+[{_HYPHENS}]?")
_SLANT = 0.6  # radians; italics lean less than this, and a label that runs up the page more


def load_pdf(path: Path) -> tuple[str, str]:
    """The title and the text, in the order in which the file stores it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        logging.getLogger("langchain_community").setLevel(logging.ERROR)
        from langchain_community.document_loaders import PyPDFium2Loader  # slow to import

    with PDFIUM:
        pages = PyPDFium2Loader(str(path)).load()
    title = pages[0].metadata.get("title", "") if pages else ""
    return title, "\n\n".join(unhyphenate(page.page_content) for page in pages)


def unhyphenate(text: str) -> str:
    """Join the words that PDFium marks as broken over two lines."""
    return _HYPHENATION.sub("", text)


def printed_pages(path: Path) -> list[list[str]]:
    """Each page's lines, a column at a time and without line numbers. A word that is broken ends in a hyphen."""
    with PDFIUM, pypdfium2.PdfDocument(path) as pdf:
        if len(pdf) > MAX_PAGES:
            raise InputError(f"{path} has {len(pdf):,} pages, and the limit is {MAX_PAGES:,}. Split it.")
        return [_lines(page.get_textpage()) for page in pdf]


def _lines(page: pypdfium2.PdfTextPage) -> list[str]:
    text = "".join(chr(raw.FPDFText_GetUnicode(page, index) or 0x20) for index in range(page.count_chars()))
    words = list(_upright_words(page, text))
    if 2 * len(words) < len(text.split()):  # the page lies on its side
        return unhyphenate(text).splitlines()
    return reading_order(words)


def _upright_words(page: pypdfium2.PdfTextPage, text: str) -> Iterator[Word]:
    for word in _WORD.finditer(text):
        angle = raw.FPDFText_GetCharAngle(page, word.start())
        if _SLANT < angle < math.tau - _SLANT:
            continue
        left, bottom, _, top = page.get_charbox(word.start(), loose=True)
        _, _, right, _ = page.get_charbox(word.end() - 1, loose=True)
        yield Word(_HYPHENATION.sub("-", word[0]), left, right, bottom, top)
