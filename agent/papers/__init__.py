"""Papers to send to a client. Each is composed once, and written as a Word file, a workbook or a page."""

from pathlib import Path

from ...tools.errors import InputError
from ...tools.formats.files import replacing, write_text
from ...tools.formats.html import render_page
from .paper import Paper

SUFFIXES = (".docx", ".xlsx", ".html", ".htm")

_TEMPLATE = Path(__file__).with_name("templates") / "paper.html"


def check_paper_path(path: Path, *also: str) -> None:
    """`also` are the other endings that the caller can write."""
    if path.suffix.lower() not in (*SUFFIXES, *also) or path.is_dir():
        *others, last = (".docx", ".xlsx", ".html", *also)
        raise InputError(f"Cannot write {path}. Give a file name that ends in {', '.join(others)} or {last}.")


def write_paper(path: Path, paper: Paper) -> None:
    """The writers are slow to import, so only the one that is needed is."""
    check_paper_path(path)
    if path.suffix.lower() == ".docx":
        from .word import document_of

        with replacing(path) as partial:
            document_of(paper).save(str(partial))
    elif path.suffix.lower() == ".xlsx":
        from .workbook import workbook_of

        with replacing(path) as partial:
            workbook_of(paper).save(partial)
    else:
        write_text(path, render_page(_TEMPLATE, paper=paper))
