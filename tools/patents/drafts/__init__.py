"""Reading a whole application or patent from a file or a text."""

from dataclasses import replace
from pathlib import Path

from ...formats.documents import WEB_SUFFIXES, read_document, reading, require_text
from ...formats.documents.pdf import printed_pages
from ...formats.documents.webpage import parse_page
from ...text import clean, squeeze
from ..claims import ClaimSet
from ..claims.lists import accept_deletions
from ..google import google_patent
from ..passages import PAGE_BREAK, passages_of
from ..references import Part, Reference
from .front_page import split_front_page
from .printed import compounds_in, running_text, without_page_numbers
from .sections import find_sections

__all__ = ["Part", "read_draft", "read_draft_text"]


def read_draft(path: Path) -> Reference:
    """Raises InputError for a file that cannot be read or holds no text."""
    suffix = path.suffix.lower()
    if suffix == ".pdf":
        with reading(path):
            pages = [[clean(line) for line in page] for page in printed_pages(path)]
        require_text(path, "".join(line for page in pages for line in page))
        return _of_pages(pages, printed=True)
    if suffix in WEB_SUFFIXES:
        with reading(path):
            patent = google_patent(parse_page(path))
        if patent:
            reference = patent.reference()
            text = "\n\n".join(passage.text for passage in reference.passages())
            require_text(path, text)
            return replace(reference, text=text)
    return read_draft_text(read_document(path).text)


def read_draft_text(text: str) -> Reference:
    return _of_pages([clean(text).split("\n")], printed=False)


def _of_pages(pages: list[list[str]], *, printed: bool) -> Reference:
    """A text that is not `printed` comes as one page. It may still be a printed patent, saved as text."""
    compounds = compounds_in(pages)
    front, rest = split_front_page(pages, compounds)
    if printed or front.abstract:
        text = running_text(rest, front.number, compounds)
    else:
        text = "\n".join(without_page_numbers(rest[0]))
    text = accept_deletions(text)
    sections = find_sections(text)
    return Reference(
        number=front.number,
        title=front.title or sections.title,
        date=front.date,
        published=front.published,
        abstract=front.abstract or squeeze(sections.abstract),
        description=passages_of(sections.description, paged=printed),
        claims=ClaimSet.read(sections.claims.replace(PAGE_BREAK, "")),
        text=f"{front.abstract}\n\n{text}".replace(PAGE_BREAK, "").strip(),
        has_headings=sections.has_headings or bool(front.abstract),
    )
