"""A paper as a Word file, on A4."""

from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Cm, Pt, RGBColor
from docx.styles.style import ParagraphStyle
from docx.table import Table as WordTable
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from ...tools.text import clean
from .paper import COLOURS, INK, RULE, SOFT, Cell, Paper, Section, Table, Words

_FONT = "Calibri"
_A4 = (21.0, 29.7)  # centimetres
_MARGIN = 1.8
_LABEL_WIDTH = 2.8
_WHITE = "FFFFFF"
_LONGEST_TITLE = 255  # that a file's properties can hold


def document_of(paper: Paper) -> Document:
    document = docx.Document()
    _set_properties(document, paper)
    _set_styles(document)
    _set_page(document, paper.is_wide)
    document.add_heading(clean(paper.title), 0)
    _add_facts(document, paper)
    notice = document.add_paragraph()
    notice.paragraph_format.space_before = Pt(6)
    notice.add_run(paper.notice).italic = True
    for section in paper.sections:
        _add_section(document, section)
    closing = document.add_paragraph()
    closing.paragraph_format.space_before = Pt(12)
    _add_words(closing, Words(paper.footer, "soft"))
    return document


def _set_properties(document: Document, paper: Paper) -> None:
    properties = document.core_properties
    properties.title = clean(paper.title)[:_LONGEST_TITLE]
    properties.author = "tellapart"
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)


def _set_styles(document: Document) -> None:
    for name, size, before, after in (("Normal", 10, 0, 4), ("Title", 20, 0, 8), ("Heading 1", 13, 14, 4)):
        style = document.styles[name]
        for fonts in style.element.xpath(".//w:rFonts"):  # a theme's font would outrank ours
            fonts.getparent().remove(fonts)
        assert isinstance(style, ParagraphStyle)
        style.font.name = _FONT
        style.font.size = Pt(size)
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
        style.paragraph_format.line_spacing = 1
        if name != "Normal":
            style.font.color.rgb = RGBColor.from_string(INK)


def _set_page(document: Document, is_wide: bool) -> None:
    page = document.sections[0]
    page.orientation = WD_ORIENT.LANDSCAPE if is_wide else WD_ORIENT.PORTRAIT
    page.page_width, page.page_height = map(Cm, sorted(_A4, reverse=is_wide))
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(_MARGIN)
    page.footer_distance = Cm(0.9)
    footer = page.footer.paragraphs[0]
    footer.style = "Normal"
    footer.paragraph_format.tab_stops.add_tab_stop(Cm(_text_width(document)), WD_TAB_ALIGNMENT.RIGHT)
    _add_words(footer, Words("A screening aid, not a legal opinion\t", "soft"))
    footer._p.append(_element("w:fldSimple", instr="PAGE"))


def _text_width(document: Document) -> float:
    is_wide = document.sections[0].orientation == WD_ORIENT.LANDSCAPE
    return (max(_A4) if is_wide else min(_A4)) - 2 * _MARGIN


def _add_facts(document: Document, paper: Paper) -> None:
    table = _new_table(document, [_LABEL_WIDTH, _text_width(document) - _LABEL_WIDTH])
    for label, cell in paper.facts:
        first, second = table.add_row().cells
        _fill(first, Cell([[Words(label, "soft")]]))
        _fill(second, cell)


def _add_section(document: Document, section: Section) -> None:
    document.add_heading(clean(section.heading), 1)
    if section.lead:
        document.add_paragraph(clean(section.lead)).paragraph_format.keep_with_next = bool(section.table)
    if section.table:
        _add_table(document, section.table.for_reading())
    for item in section.items:
        document.add_paragraph(clean(item), "List Bullet")


def _add_table(document: Document, table: Table) -> None:
    grid = _new_table(document, [share * _text_width(document) for share in table.shares])
    borders = _element("w:tblBorders")
    for edge in ("top", "left", "bottom", "right", "insideH", "insideV"):
        borders.append(_element(f"w:{edge}", val="single", sz="4", color=RULE))
    grid._tbl.tblPr.insert_element_before(borders, "w:tblLayout", "w:tblLook")

    heading = grid.add_row()
    heading._tr.get_or_add_trPr().append(_element("w:tblHeader"))  # it is repeated on every page
    for place, column in zip(heading.cells, table.columns, strict=True):
        _fill(place, Cell([[Words(column.heading, "strong")]]), _WHITE)
        _shade(place, INK)
        place.paragraphs[0].paragraph_format.keep_with_next = True
    for cells in table.rows:
        row = grid.add_row()
        row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
        for place, cell in zip(row.cells, cells, strict=True):
            _fill(place, cell)
            if cell.tone in COLOURS:
                _shade(place, COLOURS[cell.tone][1])


def _new_table(document: Document, widths: list[float]) -> WordTable:
    table = document.add_table(0, len(widths))
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Cm(width)
    return table


def _fill(place: _Cell, cell: Cell, colour: str | None = None) -> None:
    colour = COLOURS[cell.tone][0] if cell.tone in COLOURS else colour
    for number, pieces in enumerate(cell.paragraphs):
        paragraph = place.add_paragraph() if number else place.paragraphs[0]
        paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(2)
        for words in pieces:
            _add_words(paragraph, words, colour)


def _add_words(paragraph: Paragraph, words: Words, colour: str | None = None) -> None:
    run = paragraph.add_run(clean(words.text))
    run.bold = words.style == "strong" or None
    if colour := SOFT if words.style == "soft" else colour:
        run.font.color.rgb = RGBColor.from_string(colour)


def _shade(place: _Cell, colour: str) -> None:
    place._tc.get_or_add_tcPr().append(_element("w:shd", val="clear", color="auto", fill=colour))


def _element(tag: str, **attributes: str) -> BaseOxmlElement:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
