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
        return [_lines(page.get_textpage(), page.get_width()) for page in pdf]


def _lines(page: pypdfium2.PdfTextPage, width: float) -> list[str]:
    text = "".join(chr(raw.FPDFText_GetUnicode(page, index) or ord(" ")) for index in range(page.count_chars()))
    words = list(_upright_words(page, text))
    if 2 * len(words) < len(text.split()):  # the page lies on its side
        return unhyphenate(text).splitlines()
    return reading_order(words, width)


def _upright_words(page: pypdfium2.PdfTextPage, text: str) -> Iterator[Word]:
    """PDFium may put no space between two words that lie far apart, so each letter's place is checked."""
    for found in _WORD.finditer(text):
        if _SLANT < raw.FPDFText_GetCharAngle(page, found.start()) < math.tau - _SLANT:
            continue
        word, *letters = (_letter(page, text, index) for index in range(*found.span()))
        for letter in letters:
            if abs(letter.left - word.right) < word.height and abs(letter.level - word.level) < word.height / 2:
                word = Word(word.text + letter.text, word.left, letter.right, word.bottom, word.top)
            else:
                yield word
                word = letter
        yield word


def _letter(page: pypdfium2.PdfTextPage, text: str, index: int) -> Word:
    left, bottom, right, top = page.get_charbox(index, loose=True)
    return Word("-" if text[index] in _HYPHENS else text[index], left, right, bottom, top)
