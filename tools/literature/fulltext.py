"""A paper's own words, from arXiv's HTML or PDF, without references and page furniture."""

import re
from collections import Counter

import lxml.html
from lxml.html import HtmlElement

from ..errors import SourceError
from ..formats.documents import PDFIUM, unhyphenate
from ..text import clean, squeeze

MAX_PAGES = 80
MAX_CHARACTERS = 300_000
_SHORTEST = 500
_EDGE = 2  # lines at the top of a page, and at its bottom

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (*_HEADINGS, "p", "figcaption")
_FURNITURE = ("ltx_bibliography", "ltx_authors", "ltx_note", "ltx_cite", "ltx_TOC", "ltx_tabular", "ltx_ERROR")
_REFERENCES = re.compile(r"^\s*(?:[\dIVX]+\.?\s+)?(?:references|bibliography)\s*$", re.IGNORECASE | re.MULTILINE)
_APPENDIX = re.compile(r"^(?:Appendix\b.{0,60}|A\.? +[A-Z][a-z]+(?: [A-Za-z-]+){0,7})$", re.MULTILINE)
_STAMP = re.compile(r"arXiv:\S+\s+\[[\w.-]+\]\s+\d{1,2} \w{3} \d{4}")


def from_html(content: bytes) -> str:
    """Raises SourceError for anything but a whole LaTeXML article."""
    if b"ltx_document" not in content or b"</article>" not in content:
        raise SourceError("the page is not a whole paper")
    page = lxml.html.fromstring(content, parser=lxml.html.HTMLParser(encoding="utf-8"))
    articles = page.find_class("ltx_document")
    if not articles:
        raise SourceError("the page is not a paper")
    article = articles[0]
    _drop_furniture(article)
    _spell_formulas(article)
    outermost = [node for node in article.iter(*_BLOCKS) if not list(node.iterancestors(*_BLOCKS))]
    return _checked("\n\n".join(filter(None, map(_line, outermost))))


def _drop_furniture(article: HtmlElement) -> None:
    furniture = [node for name in _FURNITURE for node in article.find_class(name)]
    for node in [*article.iter("script", "style", "nav"), *furniture]:
        _drop(node, article)
    for heading in list(article.iter("h2")):  # some authors type their references as an ordinary section
        section = heading.getparent()
        if _REFERENCES.fullmatch(squeeze(heading.text_content())) and section.tag == "section":
            _drop(section, article)


def _spell_formulas(article: HtmlElement) -> None:
    for formula in list(article.iter("math")):
        spelled = formula.get("alttext", "")
        formula.clear(keep_tail=True)
        formula.text = spelled


def _line(node: HtmlElement) -> str:
    text = squeeze(node.text_content())
    return f"## {text}" if text and node.tag in _HEADINGS else text


def _drop(node: HtmlElement, article: HtmlElement) -> None:
    if node is not article and node.getparent() is not None:
        node.drop_tree()


def from_pdf(content: bytes) -> str:
    import pypdfium2

    if b"%PDF" not in content[:1024]:
        raise SourceError("a web page came in place of the PDF")
    try:
        with PDFIUM, pypdfium2.PdfDocument(content) as pdf:
            pages = [pdf[number].get_textpage().get_text_range() for number in range(min(len(pdf), MAX_PAGES))]
    except pypdfium2.PdfiumError:
        raise SourceError("the PDF is damaged") from None
    text = "\n".join(_without_furniture([clean(unhyphenate(page)) for page in pages]))
    return _checked(squeeze(_without_references(text)))


def _without_references(text: str) -> str:
    headings = list(_REFERENCES.finditer(text))
    if not headings:
        return text
    body = text[: headings[-1].start()]
    appendix = _APPENDIX.search(text, headings[-1].end())
    return body + text[appendix.start() :] if appendix else body


def _without_furniture(pages: list[str]) -> list[str]:
    """Drop arXiv's margin stamp, page numbers, and lines that recur at the top or bottom of pages."""
    sheets = [_lines(_STAMP.sub("", page)) for page in pages]
    at_edges = Counter()
    for lines in sheets:
        at_edges.update({_shape(line) for line in lines[:_EDGE] + lines[-_EDGE:]})
    running = {shape for shape, count in at_edges.items() if count >= max(2, len(pages) / 4)}
    running.add("")  # the shape of a page number
    kept = []
    for lines in sheets:
        inside = range(_EDGE, len(lines) - _EDGE)
        kept += [line for i, line in enumerate(lines) if i in inside or _shape(line) not in running]
    return kept


def _lines(page: str) -> list[str]:
    return [line.strip() for line in page.splitlines() if line.strip()]


def _shape(line: str) -> str:
    return re.sub(r"\d+", "", line).strip()


def _checked(text: str) -> str:
    if len(text) < _SHORTEST:
        raise SourceError("it holds almost no text")
    return text[:MAX_CHARACTERS]
